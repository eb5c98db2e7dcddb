"""Related proteins on one alignment, with their mean and spread."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..analysis.homologues import Family, columns, mean_and_spread
from . import NEUTRAL, PREDICTED, made_by, short
from .axes import draw_secondary, finish, fit_values, label_residues, positions
from .profiles import Track, mark_lone_values

# Okabe and Ito's, which can be told apart without telling red from green.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MOST_CURVES = 50  # more are stored as an image, which keeps SVG and PDF files small


class Overlay(NamedTuple):
    """A family, and the track of its first member, which numbers and annotates the axis."""

    family: Family
    first: Track

    @property
    def shares_axis(self) -> bool:
        """Never: see `Track`."""
        return False

    @property
    def title(self) -> str:
        """What made the values."""
        return ", ".join(dict.fromkeys(made_by(member.profile) for member in self.family.members))

    def draw(self, axes: Any) -> None:
        """Draw it on matplotlib axes."""
        members = self.family.members
        placed = columns(self.family, positions(self.family.reference))
        x = np.arange(min(map(np.min, placed)), max(map(np.max, placed)) + 1)
        values = np.full((len(members), len(x)), np.nan)
        for row, member, own in zip(values, members, placed):
            row[own - x[0]] = member.profile.values

        self._draw_members(axes, x, values)
        self._draw_mean(axes, x, values)
        numbered = members[0].profile
        fit_values(axes, numbered.quantity, values, self.first.limits)
        if self.first.secondary is not None and not self._is_sparse:
            draw_secondary(axes, placed[0], self.first.secondary, numbered.segment)
        axes.set_xlim(x[0] - 1, x[-1] + 1)
        label_residues(axes, placed[0], numbered)
        axes.set_xlabel(f"alignment, numbered as {short(self.first.title)}")
        finish(axes)

    @property
    def _is_sparse(self) -> bool:
        """Whether only some residues have values, which a line must not join."""
        return self.first.span is not None

    def _draw_series(
        self, axes: Any, x: np.ndarray, values: np.ndarray, look: dict[str, Any]
    ) -> None:
        if self._is_sparse:
            axes.plot(x, values, **{**look, "ls": "", "marker": "o", "ms": 3.6, "mew": 0})
        else:
            axes.plot(x, values, **look)
            mark_lone_values(axes, x, values, look["color"])

    def _draw_members(self, axes: Any, x: np.ndarray, values: np.ndarray) -> None:
        """A few in colours of their own; many in one grey."""
        if len(values) <= len(_COLOURS):
            for member, row, colour in zip(self.family.members, values, _COLOURS):
                name = short(member.profile.ids.object[0])
                self._draw_series(axes, x, row, {"color": colour, "lw": 1, "label": name})
            return
        style = {"color": NEUTRAL, "lw": 0.4, "alpha": np.clip(12 / len(values), 0.06, 0.6)}
        dots = {"ls": "", "marker": ".", "ms": 2} if self._is_sparse else {}
        axes.plot(x, values.T, rasterized=len(values) > _MOST_CURVES, **style, **dots)
        axes.plot([], color=NEUTRAL, lw=0.6, label=f"each of {len(values)}")

    def _draw_mean(self, axes: Any, x: np.ndarray, values: np.ndarray) -> None:
        mean, spread = mean_and_spread(values)
        is_few = len(values) <= len(_COLOURS)
        colour = "black" if is_few else PREDICTED
        is_pair = len(values) == 2  # whose mean would hide both
        look = {"lw": 0.7, "ls": ":", "zorder": 1.5} if is_pair else {"lw": 1.3, "zorder": 4}
        self._draw_series(axes, x, mean, {"color": colour, "label": "mean", **look})
        low, high = np.clip([mean - spread, mean + spread], *self.first.profile.quantity.bounds)
        style = {"color": colour, "alpha": 0.15, "label": "± SD", "zorder": 1 if is_few else 3}
        if self._is_sparse:
            axes.vlines(x, low, high, lw=3, **style)
        else:
            axes.fill_between(x, low, high, lw=0, **style)
