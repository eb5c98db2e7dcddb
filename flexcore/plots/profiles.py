"""Values along the sequence, and predicted against measured."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np

from ..analysis.comparison import Comparison
from ..profiles import origins
from ..profiles.profile import Profile
from ..structure.groups import runs
from . import MEASURED, NEUTRAL, PREDICTED, new_figure, plain, tidy

_SECONDARY = (("helix", "#9a6fb0", 7), ("sheet", "#3a9a7a", 4))
_COLOURS = {
    origins.LOADED: MEASURED,
    origins.B_COLUMN: MEASURED,
    origins.ENSEMBLE: "#1b8a8f",
    origins.LOADED_PREDICTION: "#555555",
}
_MOST_CHAIN_LABELS = 12


class Track(NamedTuple):
    """A profile with what is drawn beside it.

    Attributes
    ----------
    secondary : from `dssp.three_state`, for each row of `profile.by_residue()`
    others : further results of the same quantity, on any of the same residues
    """

    profile: Profile
    secondary: np.ndarray | None = None
    others: tuple[Profile, ...] = ()


def positions(profile: Profile) -> np.ndarray:
    """Where residues lie on the axis: by their numbers, with chains one after another."""
    numbers = profile.ids.numbers()
    steps = np.clip(np.diff(numbers, prepend=numbers[0] - 1), 1, 200)
    steps[[rows[0] for rows in profile.ids.chains()[1:]]] = max(3, len(profile) // 50)
    return numbers[0] - 1 + np.cumsum(steps)


def draw_profile(axes: Any, track: Track) -> np.ndarray:
    """Draw a track on matplotlib axes, and return each residue's position."""
    residues, quantity = track.profile.by_residue(), track.profile.quantity
    x = positions(residues)
    for profile in (track.profile, *track.others):
        rows = residues.ids.find(profile.by_residue().ids)[profile.residue]
        if (rows >= 0).any():
            _draw_values(axes, x[rows[rows >= 0]], profile.take(rows >= 0))
    if np.isfinite(quantity.bounds).all():
        low, high = quantity.bounds
        axes.set_ylim(low, max(1.02 * high, axes.get_ylim()[1]))
    elif quantity.is_difference:
        extent = max(*np.abs(axes.get_ylim()), residues.limits()[1])
        axes.set_ylim(-extent, extent)
        axes.axhline(0, color=NEUTRAL, lw=0.6)
    if track.secondary is not None:
        _draw_secondary(axes, x, track.secondary, residues.segment)
    axes.set(xlim=(x[0] - 1, x[-1] + 1), ylabel=fill(plain(quantity.label), 20))
    _label_residues(axes, x, residues)
    tidy(axes)
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncol=5 if axes.figure.get_figwidth() > 5.5 else 3,
        fontsize=7,
        frameon=False,
        borderaxespad=0,
        columnspacing=1,
    )
    return x


def _draw_values(axes: Any, x: np.ndarray, profile: Profile) -> None:
    """Measurements from a file as points, and the rest as a line; atoms as points beside it."""
    colour = _COLOURS.get(profile.origin, PREDICTED)
    has_alphas = profile.atom is None or "CA" in profile.atom
    if profile.origin == origins.LOADED or not has_alphas:
        errors = None if profile.uncertainty is None else np.abs(np.nan_to_num(profile.uncertainty))
        style = {"fmt": "o", "ms": 2.2, "lw": 0.5, "color": colour}
        axes.errorbar(x, profile.values, errors, label=plain(profile.source), **style)
        return
    if profile.atom is not None:
        axes.plot(x, profile.values, ".", ms=1.5, mew=0, color=colour, alpha=0.5, label="atoms")
        x, profile = x[np.unique(profile.residue, return_index=True)[1]], profile.by_residue()
    _draw_line(axes, x, profile, colour)


def _draw_line(axes: Any, x: np.ndarray, profile: Profile, colour: str) -> None:
    breaks = np.flatnonzero((np.diff(profile.segment) != 0) | (np.diff(x) > 1)) + 1

    def broken(values: np.ndarray) -> np.ndarray:
        return np.insert(values.astype(float), breaks, np.nan)

    if profile.uncertainty is not None:
        band = profile.values + np.array([[-1], [1]]) * profile.uncertainty
        low, high = map(broken, np.clip(band, *profile.quantity.bounds))
        axes.fill_between(broken(x), low, high, color=colour, alpha=0.2, lw=0, label="80 % band")
    marker = "." if len(profile) < 30 else ""
    label = plain(profile.source)
    axes.plot(broken(x), broken(profile.values), color=colour, lw=1.2, marker=marker, label=label)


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
    chains, numbers = profile.ids.chains(), profile.ids.numbers()
    wanted = (x[-1] - x[0]) / (1.6 * axes.figure.get_figwidth() * axes.get_position().width)
    longest = max(map(len, chains))
    round_steps = (s * 10**k for k in range(9) for s in (1, 2, 5))
    step = next(step for step in round_steps if step >= min(wanted, longest / 4))
    ticks: list[int] = []
    for row in np.flatnonzero(numbers % step == 0).tolist():
        if not ticks or x[row] - x[ticks[-1]] >= 0.6 * wanted:
            ticks.append(row)
    axes.set_xticks(x[ticks], profile.ids.resi[ticks])
    axes.set_xlabel("residue")
    if 1 < len(chains) <= _MOST_CHAIN_LABELS:
        several = len(set(profile.ids.object)) > 1
        for rows in chains:
            name = profile.ids.chain_name(rows[0])
            if several:
                name = f"{profile.ids.object[rows[0]]} {name}"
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
    predicted, measured = comparison.predicted, comparison.measured
    figure = new_figure(8, 2.8 if comparison.is_alike else 4.2)
    rows = ["predicted"] if comparison.is_alike else ["predicted", "measured"]
    grid = figure.subplot_mosaic([[row, "scatter"] for row in rows], width_ratios=[2.3, 1])
    if comparison.is_alike:
        draw_profile(grid["predicted"], Track(predicted, secondary, (measured,)))
    else:
        draw_profile(grid["predicted"], Track(predicted, secondary))
        draw_profile(grid["measured"], Track(measured))
    _draw_scatter(grid["scatter"], comparison)
    return figure


def _draw_scatter(axes: Any, comparison: Comparison) -> None:
    sides, title = (comparison.measured, comparison.predicted), f"r = {comparison.r:.2f}"
    points = np.array([side.values[np.isfinite(comparison.residual.values)] for side in sides])
    if comparison.is_alike:
        limits = np.array([points.min(), points.max()]) + np.array([-0.05, 0.05]) * np.ptp(points)
        axes.plot(limits, limits, color=NEUTRAL, lw=0.6)
        axes.set(xlim=limits, ylim=limits)
        title += f", RMSE = {comparison.rmse:.3f}"
    axes.plot(*points, "o", ms=2.5, color=PREDICTED, alpha=0.6, mew=0)
    across, up = (plain(f"{side.quantity.label}, {side.source}") for side in sides)
    axes.set(xlabel=across, ylabel=up, title=title, box_aspect=1)
    tidy(axes)
