"""The two axes of a plot along the sequence, and its legend."""

from __future__ import annotations

from textwrap import fill
from typing import Any, NamedTuple

import numpy as np

from ..errors import FlexError
from ..profiles.profile import Profile
from ..profiles.quantities import Quantity
from ..structure.groups import runs
from . import NEUTRAL, plain, tidy

_SECONDARY = (("helix", "#9a6fb0", 7), ("sheet", "#3a9a7a", 4))
_MOST_CHAIN_LABELS = 12
_LONGEST_GAP = 200  # residues; a jump in the numbering takes no more room than this
_TICKS_PER_INCH = 1.6


class Range(NamedTuple):
    """The ends that a user has set for an axis or a colour bar."""

    low: float | None = None
    high: float | None = None

    def over(self, low: float, high: float) -> tuple[float, float]:
        """These ends, with the given ones where none is set."""
        low = low if self.low is None else self.low
        high = high if self.high is None else self.high
        if low >= high:
            raise FlexError(f"the range from {low:g} to {high:g} is empty; set both its ends")
        return low, high


def positions(profile: Profile) -> np.ndarray:
    """Where residues lie on the axis: by their numbers, with chains one after another."""
    numbers = profile.ids.numbers()
    steps = np.clip(np.diff(numbers, prepend=numbers[0] - 1), 1, _LONGEST_GAP)
    steps[[rows[0] for rows in profile.ids.chains()[1:]]] = max(3, len(profile) // 50)
    return numbers[0] - 1 + np.cumsum(steps)


def fit_values(axes: Any, quantity: Quantity, values: np.ndarray, wanted: Range) -> None:
    """Label the upright axis, and fit it to some values, which may include NaN."""
    known = values[np.isfinite(values)]
    least, most = (known.min(), known.max()) if len(known) else quantity.limits or (0, 1)
    margin = 0.05 * ((most - least) or abs(most) or 1)
    low, high = least - margin, most + margin
    if quantity.is_difference:
        # Noise must look small, so the axis is never narrower than the colours' range.
        high = max(-low, high, quantity.limits[1] if quantity.limits else 0)
        low = -high
        axes.axhline(0, color=NEUTRAL, lw=0.6)
    elif least >= quantity.bounds[0]:
        low = max(low, quantity.bounds[0])
    axes.set(ylim=wanted.over(low, high), ylabel=fill(plain(quantity.label), 16))
    axes.locator_params(axis="y", nbins=6, steps=[1, 2, 5, 10])


def draw_secondary(axes: Any, x: np.ndarray, secondary: np.ndarray, segment: np.ndarray) -> None:
    """Bars for helices and strands, in a strip above the values."""
    low, high = axes.get_ylim()
    slack = 1e-6 * (high - low)
    axes.set_yticks([tick for tick in axes.get_yticks() if low - slack <= tick <= high + slack])
    axes.set_ylim(low, high + 0.1 * (high - low))
    for state, (name, colour, width) in enumerate(_SECONDARY):
        spans = [(x[i] - 0.5, x[j] + 0.5) for i, j in runs(secondary == state, segment) if j > i]
        if spans:
            style = {"transform": axes.get_xaxis_transform(), "color": colour, "lw": width}
            axes.hlines(np.full(len(spans), 0.96), *np.transpose(spans), label=name, **style)


def inches_across(axes: Any) -> float:
    """The width of axes."""
    return axes.figure.get_figwidth() * axes.get_position().width


def label_residues(axes: Any, x: np.ndarray, residues: Profile) -> None:
    """Tick round residue numbers, and name the chains."""
    chains, numbers = residues.ids.chains(), residues.ids.numbers()
    apart = np.ptp(axes.get_xlim()) / (_TICKS_PER_INCH * inches_across(axes))
    longest = max(np.ptp(x[rows]) + 1 for rows in chains)
    round_steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    step = next(step for step in round_steps if step >= min(apart, longest / 4))
    is_round = numbers % step == 0
    is_sparse = len(x) < sum(np.ptp(x[rows]) for rows in chains) / 2  # as with methyl groups
    candidates = range(len(x)) if is_sparse or is_round.sum() < 2 else np.flatnonzero(is_round)
    ticks: list[int] = []
    for row in candidates:
        if not ticks or abs(x[row] - x[ticks[-1]]) >= 0.6 * apart:
            ticks.append(int(row))
    axes.set_xticks(x[ticks], [plain(resi) for resi in residues.ids.resi[ticks]])
    axes.set_xlabel("residue")
    if 1 < len(chains) <= _MOST_CHAIN_LABELS:
        _name_chains(axes, x, residues, [rows[0] for rows in chains])


def _name_chains(axes: Any, x: np.ndarray, residues: Profile, starts: list[int]) -> None:
    has_several_objects = len(set(residues.ids.object)) > 1
    style = {"transform": axes.get_xaxis_transform(), "fontsize": 8, "color": NEUTRAL}
    for row in starts:
        name = residues.ids.chain_name(row)
        if has_several_objects:
            name = f"{residues.ids.object[row]} {name}"
        axes.axvline(x[row] - 1, color=NEUTRAL, lw=0.5)
        axes.text(x[row], 0.02, f" {plain(name)}", **style)


def finish(axes: Any) -> None:
    """Tidy the axes, and put the legend above them."""
    tidy(axes)
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncol=6 if inches_across(axes) > 5 else 3,
        fontsize=7,
        frameon=False,
        borderaxespad=0,
        columnspacing=1,
    )
