"""Arrows from residues, as a compiled graphics object."""

from __future__ import annotations

import numpy as np
from pymol import cgo

from flexcore.structure.vectors import norm, unit

MOST_ARROWS = 120
SHORTEST = 0.25  # of the longest; shorter ones would be clutter
COLOUR = (0.85, 0.15, 0.1)


def arrows(xyz: np.ndarray, moves: np.ndarray) -> list[float]:
    """CGO for an even sample of the larger `moves` from `xyz`; both (residues, 3), in Å."""
    lengths = norm(moves)
    rows = np.flatnonzero(lengths >= SHORTEST * lengths.max())
    rows = rows[:: max(2, len(rows) // MOST_ARROWS + 1)]
    radius = max(0.03 * lengths.max(), 0.1)
    tips = xyz[rows] + moves[rows]
    necks = tips - 5 * radius * unit(moves[rows])
    shapes: list[float] = []
    for start, neck, tip in zip(xyz[rows].tolist(), necks.tolist(), tips.tolist()):
        shapes += [cgo.CYLINDER, *start, *neck, radius, *COLOUR, *COLOUR]
        shapes += [cgo.CONE, *neck, *tip, 2.2 * radius, 0.0, *COLOUR, *COLOUR, 1.0, 1.0]
    return shapes
