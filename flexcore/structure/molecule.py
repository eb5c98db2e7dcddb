"""A protein with its states, read one at a time, and its B column and unit cell."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from .. import progress
from ..errors import FlexError
from .atoms import Atoms
from .build import build_structure, is_placed
from .crystal import Crystal
from .protein import CA, N, Structure

MOST_STATES = 50


def evenly(count: int, most: int) -> list[int]:
    """At most `most` indices below `count`, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()


def _no_crystal() -> Crystal:
    raise FlexError("there is no unit cell; use crystal=0")


class Molecule:
    """What a file or a PyMOL object knows of a protein.

    Parameters
    ----------
    count, read : the number of states, and the atoms of each, counting from 0
    raw_b : the first state's original B column, shape (raw atoms,). Measured B is never an
        input to a model.
    crystal : gives the unit cell, or raises if there is none that holds
    box : a state's periodic box (a, b, c in Å, then three angles), or None
    """

    def __init__(
        self,
        count: int,
        read: Callable[[int], Atoms],
        raw_b: np.ndarray | None = None,
        crystal: Callable[[], Crystal] = _no_crystal,
        box: Callable[[int], tuple[float, ...] | None] = lambda state: None,
    ) -> None:
        self.count, self.read, self.raw_b = count, read, raw_b
        self.crystal, self.box = crystal, box
        self.atoms = read(0)
        self.structure = build_structure(self.atoms)

    @cached_property
    def atom_b(self) -> np.ndarray:
        """The original B column at each of the structure's atoms; 0 where there is none."""
        if self.raw_b is None:
            return np.zeros(len(self.structure.xyz))
        return np.nan_to_num(self.raw_b[self.structure.source], posinf=0, neginf=0)

    @property
    def b(self) -> np.ndarray:
        """The original B column at each C-alpha."""
        return self.atom_b[self.structure.backbone_atoms[:, CA]]

    @cached_property
    def sample(self) -> list[int]:
        """The states that are averaged."""
        return evenly(self.count, MOST_STATES)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of a mean over states should know."""
        if self.count == 1:
            return self.structure.notes
        states = f"{self.count} states"
        if len(self.sample) < self.count:
            states = f"{len(self.sample)} evenly spaced of {states}"
        return (*self.structure.notes, f"mean over {states}")

    def state(self, number: int) -> Structure:
        """The structure in a state, counting from 0."""
        if number == 0:
            return self.structure
        atoms = self.read(number)
        if atoms.same_as(self.atoms) and not self.structure.notes and is_placed(atoms.xyz).all():
            return self.structure.moved(atoms.xyz)
        return build_structure(atoms)

    def aligned(self, state: Structure, values: np.ndarray) -> np.ndarray:
        """A state's per-residue values in the first state's order; NaN where it lacks one."""
        if state.ids is self.structure.ids:
            return values
        rows = self.structure.ids.find(state.ids)
        out = np.full((len(self.structure), *values.shape[1:]), np.nan)
        out[rows[rows >= 0]] = values[rows >= 0]
        return out

    def average(self, function: Callable[[Structure], np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Mean and standard deviation of a per-residue function over the sampled states."""
        if self.count == 1:
            values = function(self.structure)
            return values, np.broadcast_to(0.0, values.shape)
        total, squares, count = 0.0, 0.0, 0
        for done, number in enumerate(self.sample):
            state = self.state(number)
            with progress.step(done, len(self.sample)):
                values = self.aligned(state, function(state)).astype(float)
            count += np.isfinite(values)
            values = np.nan_to_num(values)
            total, squares = total + values, squares + values**2
        mean = np.divide(total, count)
        return mean, np.sqrt(np.maximum(np.divide(squares, count) - mean**2, 0))

    def bonds(self, number: int) -> np.ndarray:
        """C-alpha positions and N-H vectors of a state, shape (2, residues, 3)."""
        state = self.state(number)
        pairs = np.stack([state.ca, state.amide_hydrogen - state.backbone[:, N]], 1)
        return self.aligned(state, pairs).transpose(1, 0, 2)
