"""Putty that is thick where flexible, on the same range as the colours."""

from __future__ import annotations

import numpy as np
from pymol import setting

from .store import Entry
from .table import CARTOON_BIT, Columns, Table

CARTOON = 7  # an atom's `cartoon` for putty
THIN, THICK = 0.25, 1.3  # radii in Å
_NAMES = ("transform", "radius", "range", "scale_power", "scale_min", "scale_max")
_NORMALISED, _SCALED = 0, 2  # PyMOL's (1 + z / range) ** power and (b / range) ** power


def own_settings(table: Table) -> str:
    """The putty settings made on the object itself, as name=value words."""
    own = {index: value for index, _, value in table.cmd.get_object_settings(table.name) or []}
    indices = {name: setting._get_index(f"cartoon_putty_{name}") for name in _NAMES}
    return " ".join(f"{name}={own[index]}" for name, index in indices.items() if index in own)


def set_own_settings(table: Table, words: str) -> None:
    values = dict(word.split("=") for word in words.split())
    for name in _NAMES:
        if name in values:
            table.cmd.set(f"cartoon_putty_{name}", values[name], table.name)
        else:
            table.cmd.unset(f"cartoon_putty_{name}", table.name)


def fit(table: Table, columns: Columns, entry: Entry) -> None:
    """Suit the object's settings to its values, if it is drawn as putty."""
    visible = columns.b[columns.reps & CARTOON_BIT > 0].astype(float)
    if not (columns.cartoon == CARTOON).any() or not len(visible):
        return
    low, high, rising = entry.scale.low, entry.scale.high, entry.profile.quantity.high_is_flexible
    if not rising and high > 0 and not (entry.profile.values < 0).any():
        # PyMOL only thickens high b, so a negative power turns it round.
        power = np.log(THICK / THIN) / np.log(max(low, high / 4) / high)
        transform, radius, extent = _SCALED, THIN, high
    else:
        power, transform = 1 if rising else -1, _NORMALISED
        ends = np.array([THIN, THICK] if rising else [THICK, THIN]) ** power
        slope = (ends[1] - ends[0]) / (high - low)
        at_mean = max(ends[0] + slope * (visible.mean() - low), 0.01)
        radius, extent = at_mean**power, at_mean / (slope * max(visible.std(), 1e-6))
    values = (transform, radius, extent, power, THIN / radius, THICK / radius)
    set_own_settings(table, " ".join(f"{name}={value}" for name, value in zip(_NAMES, values)))
