"""A protein with its states, read one at a time, and its B column and unit cell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from .. import progress
from ..errors import FlexError
from .assembly import Assembly, fold
from .atoms import Atoms
from .boxes import Cell
from .build import build_structure
from .copies import find_copies
from .crystal import Crystal
from .groups import occurrence
from .protein import CA, N, Structure
from .states import States

MOST_STATES = 50


def evenly(count: int, most: int) -> list[int]:
    """At most `most` indices below `count`, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()


def _no_crystal() -> Crystal:
    raise FlexError("there is no unit cell; use crystal=0")


def _no_crystal_of_copies() -> Crystal:
    raise FlexError(
        "the states are the copies of an assembly, but a crystal is built from its asymmetric "
        "unit; load the entry without the assembly (set assembly, ''), or use crystal=0"
    )


class Molecule:
    """What a file or a PyMOL object knows of a protein.

    States are made whole where they were wrapped across a periodic box. Those that are the
    copies of an assembly are one molecule, `joined`; any others are its conformers.

    Parameters
    ----------
    count, read : the number of states, and the atoms of each, counting from 0
    raw_b : the first state's original B column, shape (raw atoms,). Measured B is never an
        input to a model.
    crystal : gives the unit cell, or raises if there is none that holds
    box : a state's cell as `boxes.periodic_box` gives it
    numbers : what the user calls each state; by default 1 and up
    state_b : like `raw_b` for any state, for chains that only an assembly's later copies have
    may_be_copies : False to take the states for conformers, whatever they look like

    Attributes
    ----------
    atoms, structure : the first state, then any residues that only later copies have
    copies : the states that make up an assembly, or None
    """

    def __init__(
        self,
        count: int,
        read: Callable[[int], Atoms],
        raw_b: np.ndarray | None = None,
        crystal: Callable[[], Crystal] = _no_crystal,
        box: Callable[[int], Cell | None] = lambda state: None,
        numbers: Sequence[int] | None = None,
        state_b: Callable[[int], np.ndarray] | None = None,
        may_be_copies: bool = True,
    ) -> None:
        self.count, self.raw_b, self.crystal, self.box = count, raw_b, crystal, box
        self.numbers = range(1, count + 1) if numbers is None else numbers
        first = read(0)
        self._read_raw = lambda number: read(number) if number else first
        layout = find_copies(count, self._read_raw) if may_be_copies else None
        self.copies = None if layout is None else Assembly(layout, self._read_raw)
        if self.copies is None:
            self._states = States(first, read, box, self.numbers)
            self.atoms, self.structure = self._states.atoms, self._states.structure
            return
        self.atoms, self.structure = self.copies.distinct, build_structure(self.copies.distinct)
        self.raw_b = None if raw_b is None else self.copies.distinct_b(raw_b, state_b)
        self.crystal = _no_crystal_of_copies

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
        if self.copies:
            return self.joined.notes
        return (*self.structure.notes, *self._averaging_notes("states"))

    def _averaging_notes(self, word: str) -> tuple[str, ...]:
        if self.count == 1:
            return ()
        states = f"{self.count} {word}"
        if len(self.sample) < self.count:
            states = f"{len(self.sample)} evenly spaced of {states}"
        return (f"mean over {states}",)

    def read(self, number: int) -> Atoms:
        """The raw atoms of a state, counting from 0, with the heavy ones made whole."""
        return self._read_raw(number) if self.copies else self._states.whole(number)[0]

    def state(self, number: int) -> Structure:
        """The structure in a state, counting from 0."""
        if self.copies:
            return build_structure(self.read(number))
        return self._states.whole(number)[1]

    @property
    def conformers(self) -> list[int]:
        """The states that are alternatives: all of them, or those of an assembly's first copy."""
        return self.copies.layout[:, 0].tolist() if self.copies else list(range(self.count))

    @property
    def joined(self) -> Molecule:
        """The assembly with all its copies in each state; without copies, this molecule."""
        return self._assembled if self.copies else self

    @cached_property
    def _assembled(self) -> Molecule:
        assert self.copies
        return _Joined(self, self.copies)

    @cached_property
    def _copied_rows(self) -> np.ndarray:
        """For each residue of `joined`, its row in `structure`, or -1."""
        assert self.copies
        return self.copies.residue_rows(self.joined.structure, self.structure)

    @property
    def first_copy(self) -> np.ndarray:
        """A mask of the residues of `joined`, with one for each residue of `structure`."""
        if not self.copies:
            return np.ones(len(self.structure), bool)
        return (occurrence(self._copied_rows) == 0) & (self._copied_rows >= 0)

    def folded(self, values: np.ndarray) -> np.ndarray:
        """From values for the residues of `joined`, each residue's mean over its copies."""
        return fold(values, self._copied_rows, len(self.structure)) if self.copies else values

    def unfolded(self, values: np.ndarray) -> np.ndarray:
        """From values for the residues of `structure`, those of `joined`."""
        return values[self._copied_rows] if self.copies else values

    def of_first(self, function: Callable[[Structure], np.ndarray]) -> np.ndarray:
        """A per-residue function that cannot be averaged: the first copy's, in the first state."""
        if not self.copies:
            return function(self.structure)
        first = self.first_copy
        values = function(self.joined.structure)[first]
        return fold(values, self._copied_rows[first], len(self.structure))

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
        if self.copies:
            mean, deviation = self.joined.average(function)
            return self.folded(mean), self.folded(deviation)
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


class _Joined(Molecule):
    """An assembly as one molecule, whose states are its conformers."""

    def __init__(self, source: Molecule, copies: Assembly) -> None:
        self._copy_count, self._distinct = len(copies), source.structure
        super().__init__(
            len(copies.layout),
            copies.joined,
            crystal=source.crystal,
            numbers=[source.numbers[state] for state in source.conformers],
            may_be_copies=False,
        )
        if source.raw_b is not None:
            self.raw_b = np.append(source.raw_b, 0)[copies.original]

    @property
    def notes(self) -> tuple[str, ...]:
        """That the copies were joined, with what one copy lacks."""
        kind = "copies" if len(self.structure) > len(self._distinct) else "parts"
        together = f"the states hold {self._copy_count} {kind} of an assembly, taken together"
        return (*self._distinct.notes, together, *self._averaging_notes("conformers"))
