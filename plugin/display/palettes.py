"""A user's palette and range."""

from __future__ import annotations

from typing import Any

import numpy as np

from flexcore.errors import FlexError
from flexcore.profiles.profile import Profile
from flexcore.profiles.scales import PALETTES, Scale

from ..objects.settings import packed_colour


def palette_colours(palette: str, _self: Any) -> tuple[str, ...]:
    """As #rrggbb, from the name of a palette or the names of PyMOL's colours."""
    if palette.lower() in PALETTES:
        return PALETTES[palette.lower()]
    names = palette.split() if " " in palette else palette.split("_")
    if len(names) < 2 or any(_self.get_color_index(name) < 0 for name in names):
        raise FlexError(
            f"unknown palette {palette!r}; choose from {', '.join(PALETTES)}, "
            "or name two or more colours"
        )
    return tuple(f"#{packed_colour(_self.get_color_tuple(name)):06x}" for name in names)


def with_range(scale: Scale, minimum: float | str, maximum: float | str, values: Profile) -> Scale:
    """A scale whose ends are each a number, "auto", "default", or "" to stay as it is."""
    ranges = {
        "": lambda: (scale.low, scale.high),
        "default": values.limits,
        "auto": lambda: (np.nanmin(values.values), np.nanmax(values.values)),
    }
    ends = []
    for side, (name, given) in enumerate((("minimum", minimum), ("maximum", maximum))):
        if isinstance(given, str) and given.lower() not in ranges:
            raise FlexError(f"{name} must be a number, auto or default, not {given!r}")
        ends.append(float(ranges[given.lower()]()[side] if isinstance(given, str) else given))
    low, high = ends
    if not low < high:
        raise FlexError(f"minimum ({low:g}) must be below maximum ({high:g})")
    return Scale(scale.colours, low, high)
