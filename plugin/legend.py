"""The colour bar in the viewer."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import store

NAME = "flex_legend"


def is_shown(_self: Any) -> bool:
    return NAME in _self.get_names("objects") and _self.get_type(NAME) == "object:ramp"


def show(entry: store.Entry, _self: Any) -> None:
    stops = entry.scale.stops(entry.profile.quantity.high_is_flexible)
    levels = np.linspace(entry.scale.low, entry.scale.high, len(stops))
    _self.ramp_new(NAME, "none", levels.tolist(), stops.tolist(), quiet=1)


def remove(_self: Any) -> None:
    if is_shown(_self):
        _self.delete(NAME)


def remove_if_unused(_self: Any) -> None:
    if is_shown(_self) and not store.linked_tokens(_self):
        _self.delete(NAME)
