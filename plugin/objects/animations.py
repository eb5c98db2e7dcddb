"""Telling the animations that flex_modes made from the user's own objects."""

from __future__ import annotations

from typing import Any

TITLE = "flex mode"  # each state's title starts with this, which a saved session keeps


def is_animation(name: str, _self: Any) -> bool:
    """Whether a name is that of an animation."""
    is_molecule = _self.get_type(name) == "object:molecule"
    return is_molecule and (_self.get_title(name, 1) or "").startswith(TITLE)
