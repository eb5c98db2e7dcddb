"""The states of a molecule, each made whole as it is read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..errors import FlexError
from .atoms import Atoms
from .boxes import Cell, Lattice
from .build import build_structure, is_placed
from .protein import Structure
from .wrapping import NO_BOX, TornError, Wrapping


class States:
    """Reads states, and undoes their wrapping across a periodic box.

    Parameters
    ----------
    first : the atoms of the first state
    read, box, numbers : as for `Molecule`

    Attributes
    ----------
    atoms, structure : of the first state, whole
    """

    def __init__(
        self,
        first: Atoms,
        read: Callable[[int], Atoms],
        box: Callable[[int], Cell | None],
        numbers: Sequence[int],
    ) -> None:
        self._read, self._box, self._numbers = read, box, numbers
        self._all_placed, self._parts_gradually = bool(is_placed(first.xyz).all()), False
        self.atoms, self.structure, self._wrapping = self._built(0, first)

    def whole(self, number: int) -> tuple[Atoms, Structure]:
        """A state's raw atoms and its structure, counting from 0. Only heavy atoms are moved."""
        if number == 0:
            return self.atoms, self.structure
        atoms = self._read(number)
        if not self._is_like_first(atoms):
            return self._built(number, atoms)[:2]
        structure = self.structure.moved(atoms.xyz)
        xyz = self._mended(number, self._wrapping, structure.xyz)
        if self._wrapping.closes_a_gap(xyz):
            raise self._refusal(0, NO_BOX)
        self._refuse_jumps(number, xyz)
        if xyz is structure.xyz:
            return atoms, structure
        atoms = _placed(atoms, structure, xyz)
        return atoms, self.structure.moved(atoms.xyz)

    def _is_like_first(self, atoms: Atoms) -> bool:
        return self._all_placed and atoms.same_as(self.atoms) and bool(is_placed(atoms.xyz).all())

    def _built(self, number: int, atoms: Atoms) -> tuple[Atoms, Structure, Wrapping]:
        several = len(self._numbers) > 1
        structure = build_structure(atoms)
        wrapping = Wrapping(structure, several)
        xyz = self._mended(number, wrapping, structure.xyz)
        if xyz is structure.xyz:
            return atoms, structure, wrapping
        atoms = _placed(atoms, structure, xyz)
        structure = build_structure(atoms)
        return atoms, structure, Wrapping(structure, several)

    def _lattice(self, number: int) -> Lattice | None:
        """A state without a box of its own borrows the first's."""
        return Lattice.of(self._box(number)) or (self._lattice(0) if number else None)

    def _mended(self, number: int, wrapping: Wrapping, xyz: np.ndarray) -> np.ndarray:
        try:
            return wrapping.whole(xyz, lambda: self._lattice(number))
        except TornError as error:
            raise self._refusal(number, str(error)) from None

    def _refuse_jumps(self, number: int, xyz: np.ndarray) -> None:
        """Without a box, tell a subunit that was wrapped from one that leaves: it takes no time."""
        wrapping = self._wrapping
        at_first = wrapping.is_together(self.structure.xyz)
        if self._parts_gradually or wrapping.is_together(xyz) == at_first or self._lattice(number):
            return
        (low, before), (high, after) = (0, self.structure.xyz), (number, xyz)
        while high - low > 1:
            middle = (low + high) // 2
            atoms = self._read(middle)
            if not self._is_like_first(atoms):
                return
            between = atoms.xyz[self.structure.source]
            if wrapping.is_together(between) == at_first:
                low, before = middle, between
            else:
                high, after = middle, between
        if wrapping.jumps(before, after):
            raise self._refusal(high if at_first else low, NO_BOX)
        self._parts_gradually = True

    def _refusal(self, number: int, reason: str) -> FlexError:
        return FlexError(
            f"state {self._numbers[number]} is in pieces, like a frame wrapped across a periodic "
            f"box, and {reason}; load it with its own box, or make it whole before any fit "
            "(gmx trjconv -pbc cluster, or autoimage in cpptraj)"
        )


def _placed(atoms: Atoms, structure: Structure, xyz: np.ndarray) -> Atoms:
    """The raw atoms, with those of the structure at `xyz`."""
    raw = atoms.xyz.copy()
    raw[structure.source] = xyz
    return replace(atoms, xyz=raw)
