"""A finished figure: pictures side by side, one colour bar, and perhaps profiles beneath."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import require
from ..profiles.quantities import Quantity
from ..profiles.scales import Scale
from . import new_figure, plain
from .profiles import Track, draw_profile

BAR_HEIGHT, PROFILE_HEIGHT, TITLE_HEIGHT = 0.6, 1.7, 0.25  # inches


def margin(pictures: int, profiles: int) -> float:
    """The inches of height that are not picture."""
    return BAR_HEIGHT + PROFILE_HEIGHT * profiles + TITLE_HEIGHT * (pictures > 1)


def plate(
    pictures: dict[str, np.ndarray],
    quantity: Quantity,
    scale: Scale,
    tracks: Sequence[Track],
    size: tuple[float, float],
) -> Any:
    """`size` is in inches; each picture fills its share of it pixel for pixel."""
    width, height = size
    figure = new_figure(width, height)
    figure.set_layout_engine("none")

    def axes(left: float, bottom: float, across: float, up: float) -> Any:
        return figure.add_axes((left / width, bottom / height, across / width, up / height))

    floor = PROFILE_HEIGHT * len(tracks)
    share, tall = width / len(pictures), height - margin(len(pictures), len(tracks))
    for i, (name, picture) in enumerate(pictures.items()):
        frame = axes(i * share, floor + BAR_HEIGHT, share, tall)
        frame.imshow(picture, interpolation="none")
        frame.set_axis_off()
        if len(pictures) > 1:
            frame.set_title(plain(name), fontsize=9, pad=3)
    length = min(0.5 * width, 2.6)
    _draw_bar(axes((width - length) / 2, floor + 0.4, length, 0.11), quantity, scale)
    for i, track in enumerate(reversed(tracks)):
        below = axes(0.6, i * PROFILE_HEIGHT + 0.42, width - 0.7, PROFILE_HEIGHT - 0.75)
        draw_profile(below, track)
        if len(tracks) > 1:
            below.set_title(plain(track.profile.ids.object[0]), loc="right", fontsize=8)
    return figure


def _draw_bar(axes: Any, quantity: Quantity, scale: Scale) -> None:
    colours = require("matplotlib.colors", "Plotting").LinearSegmentedColormap
    ramp = colours.from_list("flex", scale.stops(quantity.high_is_flexible))
    axes.imshow([np.arange(256)], cmap=ramp, aspect="auto", extent=(scale.low, scale.high, 0, 1))
    axes.set_yticks([])
    axes.locator_params(axis="x", nbins=5)
    axes.tick_params(labelsize=7, length=2, pad=1.5)
    axes.set_xlabel(plain(quantity.label), fontsize=8, labelpad=1.5)
    left, right = quantity.ends[:: 1 if quantity.high_is_flexible else -1]
    for x, text, side in ((-0.03, left, "right"), (1.03, right, "left")):
        axes.text(x, 0.45, text, transform=axes.transAxes, ha=side, va="center", fontsize=8)
