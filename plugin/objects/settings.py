"""The settings of objects and atoms that painting has to change."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from pymol import setting

from .table import DIRECT_RGB, Batch, Table

PUTTY = ("transform", "radius", "range", "scale_power", "scale_min", "scale_max")
FOLLOWS_ATOM = -1  # the cartoon_color that lets an atom's own colour through
INHERITED = np.iinfo(np.int32).min  # stands for an atom with no cartoon_color of its own


def putty_settings(table: Table) -> dict[str, float]:
    """Those of `PUTTY` that are set on the object itself."""
    own = {index: value for index, _, value in table.cmd.get_object_settings(table.name) or []}
    indices = {name: setting._get_index(f"cartoon_putty_{name}") for name in PUTTY}
    return {name: own[index] for name, index in indices.items() if index in own}


def set_putty_settings(table: Table, values: Mapping[str, float]) -> None:
    """Set these of `PUTTY` on the object, and unset the others. The caller rebuilds it."""
    for name in PUTTY:
        if name in values:
            table.cmd.set(f"cartoon_putty_{name}", values[name], table.name, updates=0)
        else:
            table.cmd.unset(f"cartoon_putty_{name}", table.name, updates=0)


def packed_colour(rgb: tuple[float, float, float]) -> int:
    """0xRRGGBB of red, green and blue from 0 to 1."""
    return int.from_bytes(bytes(round(255 * channel) for channel in rgb), "big")


def cartoon_colours(batch: Batch) -> np.ndarray | None:
    """Each atom's cartoon_color as an index or `INHERITED`; None if no C-alpha has one."""
    found: set[Any] = set()
    space = {"add": found.add}
    batch.cmd.iterate(f"{batch.expression} and name CA", "_ = add(s.cartoon_color)", space=space)
    if found <= {None, FOLLOWS_ATOM}:
        return None
    colours = np.array(list(map(_index, batch.values_of("s.cartoon_color"))), np.int32)
    for table in batch.tables.values():
        index = batch.cmd.get_setting_int("cartoon_color", table.name)
        if index != FOLLOWS_ATOM:
            own = colours[table.span]
            own[own == _index(index if index < 0 else batch.cmd.get_color_tuple(index))] = INHERITED
    return colours


def set_cartoon_colours(batch: Batch, colours: Mapping[int, int]) -> None:
    """Set the cartoon_color of the atoms at these rows of a batch."""
    rows = sorted(colours)
    space = {
        "is_changed": iter(np.isin(range(batch.size), rows).tolist()),
        "colours": (None if colours[row] == INHERITED else colours[row] for row in rows),
    }
    statement = "if next(is_changed): s.cartoon_color = next(colours)\n"
    batch.cmd.alter(batch.expression, statement, space=space)


def _index(colour: Any) -> int:
    """PyMOL reads out red, green and blue, None, or a negative number for a special colour."""
    if colour is None:
        return FOLLOWS_ATOM
    return colour if isinstance(colour, int) else DIRECT_RGB | packed_colour(colour)
