"""Values along the sequence, and predicted against measured."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np

from ..analysis.comparison import Comparison
from ..profiles import origins
from ..profiles.profile import Profile
from . import MEASURED, NEUTRAL, PREDICTED, made_by, new_figure, plain, short, tidy
from .axes import Range, draw_secondary, finish, fit_values, label_residues, positions

WIDTH, ROW_HEIGHT, _SHARING_HEIGHT = 7, 2.4, 1.4  # inches
MOST_ROWS, TALLEST = 8, 13.6  # rows, and their inches together
_COLOURS = {
    origins.LOADED: MEASURED,
    origins.B_COLUMN: MEASURED,
    origins.ENSEMBLE: "#1b8a8f",
    origins.LOADED_PREDICTION: "#b04a8f",
}
_SPARE_COLOURS = ("#222222", "#1b8a8f", "#b04a8f")
_FEW_MARKS = 300
_MOST_MARKS = 20_000  # more are stored as an image, which keeps SVG and PDF files small


class Track(NamedTuple):
    """A profile with what is drawn beside it.

    Attributes
    ----------
    secondary : from `dssp.three_state`, for each row of `residues`
    others : further results of the same quantity, on any of the same residues
    span : the residues along the axis, if the profile skips some, as that of methyl groups does
    limits : of the upright axis
    shares_axis : whether the row beneath numbers the residues for it
    """

    profile: Profile
    secondary: np.ndarray | None = None
    others: tuple[Profile, ...] = ()
    span: Profile | None = None
    limits: Range = Range()
    shares_axis: bool = False

    @property
    def residues(self) -> Profile:
        """A row for each residue along the axis."""
        return self.profile.by_residue() if self.span is None else self.span

    @property
    def title(self) -> str:
        """The object's name."""
        return self.profile.ids.object[0]

    def draw(self, axes: Any) -> None:
        """Draw it on matplotlib axes."""
        draw_profile(axes, self)


def draw_profile(axes: Any, track: Track) -> np.ndarray:
    """Draw a track on matplotlib axes, and return where its profile's residues lie."""
    residues, series = track.residues, (track.profile, *track.others)
    x = positions(residues)
    for profile, colour, label in zip(series, _colours(series), _labels(series)):
        rows = residues.ids.find(profile.by_residue().ids)[profile.residue]
        if (rows >= 0).any():
            _draw_values(axes, x[rows[rows >= 0]], profile.take(rows >= 0), colour, label)
    fit_values(axes, track.profile.quantity, _reach(series), track.limits)
    if track.secondary is not None:
        draw_secondary(axes, x, track.secondary, residues.segment)
    axes.set_xlim(x[0] - 1, x[-1] + 1)
    label_residues(axes, x, residues)
    if track.shares_axis:
        axes.set(xlabel="", xticklabels=[])
    finish(axes)
    return x[residues.ids.find(track.profile.by_residue().ids)]


def _labels(series: Sequence[Profile]) -> list[str]:
    """Where each comes from, and its object too if that is all that tells two apart."""
    labels = [short(made_by(profile)) for profile in series]
    if len(set(labels)) == len(labels):
        return labels
    return [f"{short(profile.ids.object[0])}, {text}" for profile, text in zip(series, labels)]


def _colours(series: Sequence[Profile]) -> list[str]:
    """Each origin has its colour, unless an earlier profile has taken it."""
    colours: list[str] = []
    for profile in series:
        own = _COLOURS.get(profile.origin, PREDICTED)
        unused = (colour for colour in (own, *_SPARE_COLOURS) if colour not in colours)
        colours.append(next(unused, own))
    return colours


def _reach(series: Sequence[Profile]) -> np.ndarray:
    """What the axis must hold: the values and their usual uncertainty, but not a wild one."""
    reached = []
    for profile in series:
        errors = np.zeros(1) if profile.uncertainty is None else np.abs(profile.uncertainty)
        known = errors[np.isfinite(errors)]
        usual = np.median(known) if len(known) else 0
        edges = np.add.outer([-usual, usual], profile.values).ravel()
        reached += [profile.values, np.clip(edges, *profile.quantity.bounds)]
    return np.concatenate(reached)


def _draw_values(axes: Any, x: np.ndarray, profile: Profile, colour: str, label: str) -> None:
    """Measurements from a file and side chains as points, and the rest as a line."""
    has_alphas = profile.atom is None or "CA" in profile.atom
    if profile.origin == origins.LOADED or not has_alphas:
        _draw_points(axes, x, profile, colour, label)
        return
    if profile.atom is not None:
        style = {"ms": 3, "mew": 0, "alpha": 0.4, "rasterized": len(x) > _MOST_MARKS}
        dots = "" if axes.lines else "each atom"  # once is enough
        axes.plot(x, profile.values, ".", color=colour, label=dots, **style)
        first_atoms = np.unique(profile.residue, return_index=True)[1]
        x, profile, label = x[first_atoms], profile.by_residue(), f"{label}, Cα"
    _draw_line(axes, x, profile, colour, label)


def _band(profile: Profile) -> np.ndarray:
    """The lower and the upper edge of each row's uncertainty, shape (2, rows)."""
    assert profile.uncertainty is not None
    half = np.abs(np.nan_to_num(profile.uncertainty))
    edges = np.array([profile.values - half, profile.values + half])
    return edges if profile.origin == origins.LOADED else np.clip(edges, *profile.quantity.bounds)


def _draw_points(axes: Any, x: np.ndarray, profile: Profile, colour: str, label: str) -> None:
    style = {"color": colour, "rasterized": len(x) > _MOST_MARKS}
    size = 3.6 if len(x) < _FEW_MARKS else 2.4
    axes.plot(x, profile.values, "o", ms=size, mew=0, label=label, **style)
    if profile.uncertainty is None:
        return
    if profile.origin == origins.LOADED:
        axes.vlines(x, *_band(profile), lw=0.6, **style)
    else:
        axes.vlines(x, *_band(profile), lw=1.2, alpha=0.2, label="80 % band", **style)


def _draw_line(axes: Any, x: np.ndarray, profile: Profile, colour: str, label: str) -> None:
    breaks = np.flatnonzero((np.diff(profile.segment) != 0) | (np.diff(x) > 1)) + 1

    def broken(values: np.ndarray) -> np.ndarray:
        return np.insert(values.astype(float), breaks, np.nan)

    along, values = broken(x), broken(profile.values)
    axes.plot(along, values, color=colour, lw=1.2, label=label)
    mark_lone_values(axes, along, values, colour)
    if profile.uncertainty is not None:
        is_error = profile.origin == origins.COMPUTED
        style = {"color": colour, "alpha": 0.2, "lw": 0, "rasterized": len(x) > _MOST_MARKS}
        low, high = map(broken, _band(profile))
        axes.fill_between(along, low, high, label="error" if is_error else "80 % band", **style)


def mark_lone_values(axes: Any, x: np.ndarray, values: np.ndarray, colour: str) -> None:
    """Dots for the values between two NaN, which a line would not show."""
    known = np.pad(np.isfinite(values), 1)
    is_lone = known[1:-1] & ~known[:-2] & ~known[2:]
    if is_lone.any():
        axes.plot(x[is_lone], values[is_lone], "o", ms=2.6, mew=0, color=colour)


def stacked(rows: Sequence[Any]) -> list[Any]:
    """Rows in which neighbours on the same residues share one axis and one strip of helices."""
    shared = list(rows)
    for place, (upper, lower) in enumerate(zip(rows, rows[1:])):
        are_tracks = isinstance(upper, Track) and isinstance(lower, Track)
        if are_tracks and all(map(np.array_equal, upper.residues.ids, lower.residues.ids)):
            shared[place] = shared[place]._replace(shares_axis=True)
            shared[place + 1] = lower._replace(secondary=None)
    return shared


def profile_figure(rows: Sequence[Any]) -> Any:
    """A figure with a row for each `Track` or `homologues.Overlay`."""
    rows = stacked(rows)
    height = sum(_SHARING_HEIGHT if row.shares_axis else ROW_HEIGHT for row in rows)
    figure, title = new_figure(WIDTH, min(height, TALLEST)), ""
    for axes, row in zip(figure.subplots(len(rows), squeeze=False)[:, 0], rows):
        row.draw(axes)
        if row.title != title:
            axes.set_title(short(row.title), loc="right", fontsize=8)
        title = row.title
    figure.align_ylabels()
    return figure


def comparison_figure(comparison: Comparison, secondary: np.ndarray | None = None) -> Any:
    """The overlay and the scatter plot of the 2008 paper's Figure 4."""
    predicted, measured = comparison.predicted, comparison.measured
    if predicted.quantity.site == "methyl":
        secondary = None  # known at too few residues to tell where a helix ends
    figure = new_figure(8, 2.8 if comparison.is_alike else 4.2)
    rows = ["predicted"] if comparison.is_alike else ["predicted", "measured"]
    grid = figure.subplot_mosaic([[row, "scatter"] for row in rows], width_ratios=[2.3, 1])
    if comparison.is_alike:
        draw_profile(grid["predicted"], Track(predicted, secondary, (measured,)))
    else:
        for row, track in zip(rows, stacked([Track(predicted, secondary), Track(measured)])):
            draw_profile(grid[row], track)
    _draw_scatter(grid["scatter"], comparison)
    return figure


def _draw_scatter(axes: Any, comparison: Comparison) -> None:
    sides, title = (comparison.measured, comparison.predicted), f"r = {comparison.r:.2f}"
    points = np.array([side.values[np.isfinite(comparison.residual.values)] for side in sides])
    if comparison.is_alike:
        margin = 0.05 * np.ptp(points)
        limits = (points.min() - margin, points.max() + margin)
        axes.plot(limits, limits, color=NEUTRAL, lw=0.6)
        axes.set(xlim=limits, ylim=limits)
        title += f", RMSE = {comparison.rmse:.3f}"
    is_many = points.shape[1] > _MOST_MARKS
    axes.plot(*points, "o", ms=2.5, color=PREDICTED, alpha=0.6, mew=0, rasterized=is_many)
    across, up = (fill(plain(f"{side.quantity.label}, {made_by(side)}"), 34) for side in sides)
    axes.set(xlabel=across, ylabel=up, title=title, box_aspect=1)
    tidy(axes)
