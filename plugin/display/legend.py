"""The colour bar in the viewer."""

from __future__ import annotations

from typing import Any

import numpy as np

from flexcore.errors import FlexError

from ..session.ledger import PREFIX
from ..session.results import Result

NAME = "flex_legend"


def is_shown(_self: Any) -> bool:
    """Whether the legend exists."""
    return NAME in _self.get_names("objects") and _self.get_type(NAME) == "object:ramp"


def check_name(_self: Any) -> None:
    """Refuse to replace something of the user's."""
    if NAME in _self.get_names("all") and not is_shown(_self):
        raise FlexError(f"the legend's name, {NAME}, is taken; rename what has it")


def show(result: Result, _self: Any) -> None:
    """Make the legend that of a result."""
    stops = result.scale.stops(result.profile.quantity.high_is_flexible)
    levels = np.linspace(result.scale.low, result.scale.high, len(stops))
    _self.ramp_new(NAME, "none", levels.tolist(), stops.tolist(), quiet=1)


def remove(_self: Any) -> None:
    """Delete the legend, if there is one."""
    if is_shown(_self):
        _self.delete(NAME)


def remove_if_unused(_self: Any) -> None:
    """Delete it once no atom is painted."""
    if is_shown(_self):
        found: set[str] = set()
        _self.iterate("all", "_ = add(text_type)", space={"add": found.add})
        if not any(text.startswith(PREFIX) for text in found):
            _self.delete(NAME)
