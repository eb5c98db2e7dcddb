"""Values along the sequence, and predicted against measured."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np

from ..comparison import Comparison, chains_of
from ..geometry import runs
from ..profile import S2, Profile
from . import MEASURED, NEUTRAL, PREDICTED, new_figure, plain, tidy

_SECONDARY = (("helix", "#9a6fb0", 7), ("sheet", "#3a9a7a", 4))
_MOST_CHAIN_LABELS = 12


class Track(NamedTuple):
    """A profile with what is drawn beside it, all on the same residues."""

    profile: Profile
    secondary: np.ndarray | None = None  # from `dssp.three_state`
    measured: Profile | None = None


def positions(profile: Profile) -> np.ndarray:
    """Where residues lie on the axis: by their numbers, with chains one after another."""
    numbers = profile.ids.numbers()
    steps = np.clip(np.diff(numbers, prepend=numbers[0] - 1), 1, 200)
    steps[[rows[0] for rows in chains_of(profile)[1:]]] = max(3, len(profile) // 50)
    return numbers[0] - 1 + np.cumsum(steps)


def draw_profile(axes: Any, track: Track) -> np.ndarray:
    """Draw a track, and return each residue's position."""
    profile, x = track.profile, positions(track.profile)
    breaks = np.flatnonzero((np.diff(profile.segment) != 0) | (np.diff(x) > 1)) + 1

    def broken(values: np.ndarray) -> np.ndarray:
        return np.insert(values.astype(float), breaks, np.nan)

    if profile.model == "measured":
        _draw_points(axes, x, profile)
    else:
        if profile.uncertainty is not None:
            band = profile.values + np.array([[-1], [1]]) * profile.uncertainty
            band = np.clip(band, 0, 1) if profile.quantity.key == S2.key else band
            axes.fill_between(
                broken(x), *map(broken, band), color=PREDICTED, alpha=0.2, lw=0, label="80 % band"
            )
        marker = "." if len(profile) < 30 else ""
        axes.plot(
            broken(x),
            broken(profile.values),
            color=PREDICTED,
            lw=1.2,
            marker=marker,
            label=plain(profile.model),
        )
    if track.measured is not None:
        _draw_points(axes, x, track.measured)
    if profile.quantity.key == S2.key:
        axes.set_ylim(0, max(1.02, axes.get_ylim()[1]))
    elif profile.quantity.is_difference:
        extent = max(*np.abs(axes.get_ylim()), profile.limits()[1])
        axes.set_ylim(-extent, extent)
        axes.axhline(0, color=NEUTRAL, lw=0.6)
    if track.secondary is not None:
        _draw_secondary(axes, x, track.secondary, profile.segment)
    axes.set(xlim=(x[0] - 1, x[-1] + 1), ylabel=fill(plain(profile.quantity.label), 20))
    _label_residues(axes, x, profile)
    tidy(axes)
    columns = 5 if axes.figure.get_figwidth() > 5.5 else 3
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncol=columns,
        fontsize=7,
        frameon=False,
        borderaxespad=0,
        columnspacing=1,
    )
    return x


def _draw_points(axes: Any, x: np.ndarray, profile: Profile) -> None:
    errors = None if profile.uncertainty is None else np.abs(np.nan_to_num(profile.uncertainty))
    axes.errorbar(
        x, profile.values, errors, fmt="o", ms=2.2, lw=0.5, color=MEASURED, label="measured"
    )


def _draw_secondary(axes: Any, x: np.ndarray, secondary: np.ndarray, segment: np.ndarray) -> None:
    low, high = axes.get_ylim()
    ticks = [tick for tick in axes.get_yticks() if low <= tick <= high]
    axes.set_yticks(ticks)
    axes.set_ylim(low, high + 0.1 * (high - low))
    for state, (name, colour, width) in enumerate(_SECONDARY):
        spans = np.array(
            [(x[i] - 0.5, x[j] + 0.5) for i, j in runs(secondary == state, segment) if j > i]
        )
        if len(spans):
            style = {"transform": axes.get_xaxis_transform(), "color": colour, "lw": width}
            axes.hlines(np.full(len(spans), 0.96), *spans.T, label=name, **style)


def _label_residues(axes: Any, x: np.ndarray, profile: Profile) -> None:
    chains, numbers = chains_of(profile), profile.ids.numbers()
    wanted = (x[-1] - x[0]) / (1.6 * axes.figure.get_figwidth() * axes.get_position().width)
    longest = max(map(len, chains))
    round_steps = (s * 10**k for k in range(9) for s in (1, 2, 5))
    step = next(step for step in round_steps if step >= min(wanted, longest / 4))
    ticks: list[int] = []
    for row in np.flatnonzero(numbers % step == 0).tolist():
        ticks += [row] * int(not ticks or x[row] - x[ticks[-1]] >= 0.6 * wanted)
    axes.set_xticks(x[ticks], profile.ids.resi[ticks])
    axes.set_xlabel("residue")
    if 1 < len(chains) <= _MOST_CHAIN_LABELS:
        several = len(set(profile.ids.object)) > 1
        for rows in chains:
            name = f"{profile.ids.object[rows[0]]} " * several + (
                profile.ids.chain[rows[0]] or profile.ids.segi[rows[0]]
            )
            axes.axvline(x[rows[0]] - 1, color=NEUTRAL, lw=0.5)
            axes.text(
                x[rows[0]],
                0.02,
                f" {plain(name)}",
                transform=axes.get_xaxis_transform(),
                fontsize=8,
                color=NEUTRAL,
            )


def profile_figure(tracks: Sequence[Track]) -> Any:
    """One row for each track."""
    figure = new_figure(7, 2.4 * len(tracks))
    for axes, track in zip(figure.subplots(len(tracks), squeeze=False)[:, 0], tracks):
        draw_profile(axes, track)
        axes.set_title(plain(track.profile.ids.object[0]), loc="right", fontsize=8)
    return figure


def comparison_figure(comparison: Comparison, secondary: np.ndarray | None = None) -> Any:
    """The overlay and the scatter plot of the 2008 paper's Figure 4."""
    figure = new_figure(8, 2.8)
    overlay, scatter = figure.subplots(1, 2, width_ratios=[2.3, 1])
    draw_profile(overlay, Track(comparison.predicted, secondary, comparison.measured))
    scored = np.isfinite(comparison.residual.values)
    points = np.array([comparison.measured.values[scored], comparison.predicted.values[scored]])
    is_s2 = comparison.predicted.quantity.key == S2.key
    limits = (0, max(1.0, points.max())) if is_s2 else (points.min() - 0.3, points.max() + 0.3)
    scatter.plot(limits, limits, color=NEUTRAL, lw=0.6)
    scatter.plot(*points, "o", ms=2.5, color=PREDICTED, alpha=0.6, mew=0)
    label = comparison.predicted.quantity.label
    title = f"r = {comparison.r:.2f}, RMSE = {comparison.rmse:.3f}"
    scatter.set(
        xlim=limits,
        ylim=limits,
        xlabel=f"measured {label}",
        ylabel=f"predicted {label}",
        title=title,
        aspect=1,
    )
    tidy(scatter)
    return figure
