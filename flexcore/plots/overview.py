"""Many profiles at a glance: a stripe of colour for each."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np

from ..errors import FlexError
from ..profiles.profile import Profile
from . import made_by, new_figure, plain, short, tidy
from .bars import Bar
from .profiles import WIDTH

MOST_STRIPES = 2000
_STRIPE, _ALL_STRIPES, _LABELS = 0.14, 9.0, 1.3  # inches of height
_NAME_HEIGHT = 0.11
_MOST_COLUMNS = 1500  # about as many as there are pixels


def overview_figure(groups: Sequence[tuple[Bar, Sequence[Profile]]]) -> Any:
    """A map for each colour bar, with a stripe for each of its profiles."""
    count = sum(len(profiles) for _, profiles in groups)
    if count > MOST_STRIPES:
        raise FlexError(
            f"a plot holds at most {MOST_STRIPES:,} profiles; select fewer than {count:,}"
        )
    stripe = min(_STRIPE, _ALL_STRIPES / count)
    heights = [max(stripe * len(profiles), _STRIPE) for _, profiles in groups]
    figure = new_figure(WIDTH, sum(heights) + _LABELS * len(groups))
    ratios = [inches for height in heights for inches in (height, 0.11)]
    grid = figure.add_gridspec(len(ratios), 3, height_ratios=ratios, width_ratios=[1, 2, 1])
    for place, (bar, profiles) in enumerate(groups):
        _draw_stripes(figure.add_subplot(grid[2 * place, :]), bar, profiles, stripe)
        bar.draw(figure.add_subplot(grid[2 * place + 1, 1]))
    return figure


def _draw_stripes(axes: Any, bar: Bar, profiles: Sequence[Profile], stripe: float) -> None:
    rows = [profile.by_residue().values for profile in profiles]
    per_column = ceil(max(map(len, rows)) / _MOST_COLUMNS)
    values = np.ma.masked_invalid([_padded(row, max(map(len, rows)), per_column) for row in rows])
    axes.imshow(
        values.reshape(len(rows), -1, per_column).mean(2),
        cmap=bar.colour_map(),
        vmin=bar.scale.low,
        vmax=bar.scale.high,
        aspect="auto",
        interpolation="nearest",
        extent=(0.5, values.shape[1] + 0.5, len(rows) - 0.5, -0.5),
    )
    named = range(0, len(rows), ceil(_NAME_HEIGHT / stripe))
    axes.set_yticks(named, [short(profiles[row].ids.object[0]) for row in named])
    axes.set_xlabel(f"{_what_is_counted(bar)}, counted from the first")
    sources = ", ".join(dict.fromkeys(map(made_by, profiles)))
    axes.set_title(plain(f"{len(rows)} profiles: {sources}"), loc="right", fontsize=8)
    tidy(axes)
    axes.tick_params(axis="y", labelsize=6.5, length=2)


def _padded(values: np.ndarray, length: int, multiple: int) -> np.ndarray:
    """Values with NaN after them, up to the first `multiple` that holds `length`."""
    missing = multiple * ceil(length / multiple) - len(values)
    return np.pad(values.astype(float), (0, missing), constant_values=np.nan)


def _what_is_counted(bar: Bar) -> str:
    return "residues with methyl groups" if bar.quantity.site == "methyl" else "residues"
