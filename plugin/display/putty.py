"""Putty that is thick where flexible, on the same range as the colours."""

from __future__ import annotations

import numpy as np

from ..objects.settings import PUTTY
from ..objects.table import CARTOON_BIT, Columns
from ..session.results import Result

CARTOON = 7  # an atom's `cartoon` for putty
WITHOUT_DATA = 1  # a thin loop, since the b of such residues is the user's own
THIN, THICK = 0.25, 1.3  # radii in Å
_NORMALISED, _SCALED = 0, 2  # PyMOL's (1 + z / range) ** power and (b / range) ** power


def is_ours(columns: Columns, own_cartoon: np.ndarray) -> np.ndarray:
    """Which atoms were made putty by painting, be it with data or without."""
    cartoon = columns.cartoon
    return (cartoon != own_cartoon) & ((cartoon == CARTOON) | (cartoon == WITHOUT_DATA))


def fitted_settings(columns: Columns, result: Result) -> dict[str, float] | None:
    """The settings that suit an object to a result's range; None if it is not drawn as putty."""
    visible = columns.b[columns.reps & CARTOON_BIT > 0].astype(float)
    if not (columns.cartoon == CARTOON).any() or not len(visible):
        return None
    low, high, rising = (
        result.scale.low,
        result.scale.high,
        result.profile.quantity.high_is_flexible,
    )
    if not rising and high > 0 and not (result.profile.values < 0).any():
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
    return dict(zip(PUTTY, values))
