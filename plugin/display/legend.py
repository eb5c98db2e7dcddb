"""The colour bar in the viewer: a group of a ramp and its title."""

from __future__ import annotations

from typing import Any

import numpy as np

from flexcore.errors import FlexError
from flexcore.plots.bars import Bar

from ..objects.table import LEGEND_TITLE
from ..session.ledger import PREFIX
from ..session.results import Result

NAME, RAMP = "flex_legend", "flex_legend_bar"
# A ramp cannot hold words. The only text that PyMOL fixes to the screen is an atom's label.
_TITLE_SETTINGS = {
    "label_relative_mode": 1,
    "label_screen_point": (0, -0.69, -0.999),  # just above the ramp, and in front
    "label_position": (0, 0, 0),
    "label_font_id": 7,
    "label_size": 17,
    "label_color": "front",
    "label_outline_color": "back",
    "label_bg_color": "default",  # none, as it would cast a shadow on the ramp
    "label_connector": 0,
    "nonbonded_size": 0,
    "nb_spheres_size": 0,
    "sphere_scale": 0,
}


def is_shown(_self: Any) -> bool:
    """Whether the legend exists. In sessions of 0.1.0 it is a bare ramp."""
    names = _self.get_names("objects")
    if NAME not in names:
        return False
    kind = _self.get_type(NAME)
    return kind == "object:ramp" or (kind == "object:group" and RAMP in names)


def check_name(_self: Any) -> None:
    """Refuse to replace something of the user's."""
    taken = {NAME, RAMP, LEGEND_TITLE}.intersection(_self.get_names("all"))
    if taken and not is_shown(_self):
        raise FlexError(f"the legend's name, {min(taken)}, is taken; rename or delete what has it")


def show(result: Result, _self: Any) -> None:
    """Make the legend that of a result. One that the user has switched off stays off."""
    bar = Bar(result.profile.quantity, result.scale)
    stops = bar.scale.stops(bar.quantity.high_is_flexible)
    levels = np.linspace(bar.scale.low, bar.scale.high, len(stops))
    if is_shown(_self) and _self.get_type(NAME) == "object:ramp":
        _self.delete(NAME)
    _self.ramp_new(RAMP, "none", levels.tolist(), stops.tolist(), quiet=1)
    low, high = bar.ends
    _set_title(f"{low}  ←  {bar.quantity.label}  →  {high}", _self)
    _self.group(NAME, f"{RAMP} {LEGEND_TITLE}")


def _set_title(text: str, _self: Any) -> None:
    atom = f"%{LEGEND_TITLE}"
    if LEGEND_TITLE not in _self.get_names("objects") or not _self.count_atoms(atom):
        _add_title_atom(_self)
    _self.alter(atom, "label = text", space={"text": text})
    _self.show_as("labels", atom)
    _self.rebuild(atom)


def _add_title_atom(_self: Any) -> None:
    view = _self.get_view()
    # Amid the molecules, it does not widen what `zoom` shows.
    middle = np.mean(_self.get_extent("polymer"), 0).tolist()
    _self.pseudoatom(LEGEND_TITLE, pos=middle, vdw=0.01, state=1)
    _self.flag("ignore", f"%{LEGEND_TITLE}", "set")
    for setting, value in _TITLE_SETTINGS.items():
        _self.set(setting, value, LEGEND_TITLE)
    _self.set_view(view)


def remove(_self: Any) -> None:
    """Delete the legend, if there is one."""
    if is_shown(_self):
        _self.delete(f"{RAMP} {LEGEND_TITLE} {NAME}")


def remove_if_unused(_self: Any) -> None:
    """Delete it once no atom is painted."""
    if is_shown(_self):
        found: set[str] = set()
        _self.iterate("all", "_ = add(text_type)", space={"add": found.add})
        if not any(text.startswith(PREFIX) for text in found):
            remove(_self)
