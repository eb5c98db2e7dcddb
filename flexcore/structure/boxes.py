"""The periodic box of a simulation, and the images of points in it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from .crystal import Crystal
from .vectors import dot, norm, unit

NARROWEST = 15.0  # Å; no protein is simulated in less, and placeholders are 1 Å wide
_BOX_ANGLES = np.array([60, 70.53, 90, 109.47, 120])  # of bricks, prisms, dodeca- and octahedra
NEIGHBOURS = np.array(list(product((-1, 0, 1), repeat=3)))

Cell = tuple[float, ...]


def periodic_box(cell: Sequence[float], space_group: str) -> Cell | None:
    """A cell (a, b, c in Å, then three angles) if it may be a simulation's box, else None.

    Simulations write the space group P 1 or none, so any other is a crystal's.
    """
    if space_group.replace(" ", "").upper() not in ("", "P1") or not Lattice.of(tuple(cell)):
        return None
    return tuple(cell)


class Lattice(NamedTuple):
    """A box that repeats. `edges` has its three vectors as rows, in Å."""

    edges: np.ndarray

    @classmethod
    def of(cls, cell: Cell | None) -> Lattice | None:
        """The lattice of a cell, or None for what cannot be a box."""
        if cell is None or not np.isfinite(cell).all() or min(cell[:3]) < NARROWEST:
            return None
        lattice = cls(Crystal(cell, np.eye(4)[None]).axes().T)
        return lattice if lattice.volume > 1 and lattice.widths.min() >= NARROWEST else None

    @property
    def volume(self) -> float:
        """In Å³."""
        return float(abs(np.linalg.det(self.edges)))

    @property
    def widths(self) -> np.ndarray:
        """The distances between opposite faces, in Å."""
        return 1 / norm(np.linalg.inv(self.edges).T)

    @property
    def is_regular(self) -> bool:
        """Whether it has one of the shapes in which simulations are set up."""
        directions = unit(self.edges)
        angles = np.degrees(np.arccos(dot(directions, np.roll(directions, 1, 0))))
        return bool((abs(angles[:, None] - _BOX_ANGLES).min(1) < 0.1).all())

    def fractional(self, xyz: np.ndarray) -> np.ndarray:
        """Positions or vectors of shape (n, 3), in units of the edges."""
        return xyz @ np.linalg.inv(self.edges)

    def crossings(self, vectors: np.ndarray) -> np.ndarray:
        """How many of each edge lie in vectors that are truly under half the box; shape (n, 3)."""
        return np.rint(self.fractional(vectors))

    def shortest_crossing(self, vector: np.ndarray) -> np.ndarray:
        """Like `crossings` for one vector of any length, which a skewed box makes harder."""
        choices = self.crossings(vector) + NEIGHBOURS
        return choices[norm(vector - choices @ self.edges).argmin()]

    def wrapped(self, xyz: np.ndarray) -> Images:
        """Each point's image inside the box."""
        shift = -np.floor(self.fractional(xyz))
        return Images(xyz + shift @ self.edges, np.arange(len(xyz)), shift)

    def around(self, xyz: np.ndarray, reach: float) -> Images:
        """All images inside the box or within `reach` Å of it, which is at most `NARROWEST`."""
        inside = self.wrapped(xyz)
        places = self.fractional(inside.xyz) + NEIGHBOURS[:, None]
        neighbour, row = np.nonzero((abs(places - 0.5) < 0.5 + reach / self.widths).all(2))
        shift = inside.shift[row] + NEIGHBOURS[neighbour]
        return Images(xyz[row] + shift @ self.edges, row, shift)


class Images(NamedTuple):
    """Periodic images: where they lie, the points that they repeat, and the edges added."""

    xyz: np.ndarray
    row: np.ndarray
    shift: np.ndarray
