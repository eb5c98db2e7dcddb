"""What one object gives a model, and where the model's values go."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from flexcore.errors import FlexError
from flexcore.profiles.on_atoms import rows_for_atoms
from flexcore.profiles.profile import Profile
from flexcore.structure.atoms import Atoms
from flexcore.structure.copies import find_copies
from flexcore.structure.groups import encode, group_any
from flexcore.structure.molecule import MOST_STATES, Molecule, evenly

from ..objects import cell
from ..objects.table import Table
from .basis import Basis
from .holdings import Holdings
from .results import States
from .surroundings import Surroundings, atoms_outside

_ALL_STATES, _WHOLE_OBJECT = States(), Surroundings()


class Target:
    """One object, which of its atoms are selected, and the molecule that models see.

    Parameters
    ----------
    selected : bool array, shape (atoms of the object,)
    partners : the holdings of each of `surroundings.partners`
    """

    def __init__(
        self,
        holdings: Holdings,
        selected: np.ndarray,
        states: States = _ALL_STATES,
        surroundings: Surroundings = _WHOLE_OBJECT,
        partners: Sequence[Holdings] = (),
    ) -> None:
        self.holdings, self.table, self.name = holdings, holdings.table, holdings.table.name
        self.selected, self.states, self.surroundings = selected, states, surroundings
        left_out = [surroundings.left_out, *(partner.left_out for partner in surroundings.partners)]
        self._parts = [
            (part, atoms_outside(part.table, sites) if sites else None)
            for part, sites in zip((holdings, *partners), left_out)
        ]

    @cached_property
    def in_selected_residues(self) -> np.ndarray:
        """Which atoms share a residue with a selected one."""
        if self.selected.all():
            return self.selected
        site = encode(self.table.sites())[0][self.table.atoms.residue]
        return group_any(site, self.selected, len(self.table))[site]

    @cached_property
    def state_numbers(self) -> list[int]:
        """The wanted states that have coordinates, counting from 1."""
        start, stop, step = self.states
        count = self.table.state_count
        if count and not 1 <= start <= count:
            raise FlexError(f"there is no state {start}; {self.name} has {count}")
        numbers = list(
            filter(self.table.has_state, range(start, min(stop or count, count) + 1, step))
        )
        if not numbers:
            raise FlexError(
                "it has no coordinates here; check that it loaded, or try another state"
            )
        return numbers

    def _read(self, index: int) -> tuple[list[np.ndarray], Atoms]:
        """For the wanted state at this index: each part's rows, and all their atoms."""
        rows, parts = [], []
        for (part, wanted), layout in zip(self._parts, self._partner_copies):
            copies = []
            for number in _states_beside(self.state_numbers[index], part.table, layout):
                present, atoms = part.table.state(number)
                if wanted is not None:
                    kept = np.flatnonzero(wanted[present])
                    present, atoms = present[kept], atoms.take(kept)
                copies.append(present)
                parts.append(atoms)
            rows.append(np.concatenate(copies))
        return rows, Atoms.joined(parts)

    @cached_property
    def _partner_copies(self) -> list[np.ndarray | None]:
        """For each part, the layout of its states if it is a partner and an assembly."""
        return [None, *(_copies_in(part.table) for part, _ in self._parts[1:])]

    @cached_property
    def _first(self) -> tuple[list[np.ndarray], Atoms]:
        return self._read(0)

    @property
    def first_atoms(self) -> Atoms:
        """The molecule's raw atoms in the first wanted state, where PyMOL has them."""
        return self._first[1]

    def _atoms(self, index: int) -> Atoms:
        return (self._read(index) if index else self._first)[1]

    @cached_property
    def basis(self) -> Basis:
        """The fingerprint of the molecule, without building it."""
        count = len(self.state_numbers)
        return Basis.of(count, map(self._atoms, evenly(count, MOST_STATES)))

    @cached_property
    def molecule(self) -> Molecule:
        """The wanted states among their surroundings, with the b that the user gave them."""
        numbers, cmd = self.state_numbers, self.table.cmd
        if not len(self.table):
            raise FlexError("there is nothing but water; select a protein")
        return Molecule(
            len(numbers),
            self._atoms,
            self._b(self._first[0]),
            crystal=lambda: cell.crystal_of(self.name, numbers[0], cmd),
            box=lambda index: cell.box_of(self.name, numbers[index], cmd),
            numbers=numbers,
            state_b=lambda index: self._b(self._read(index)[0]),
        )

    def _b(self, rows: list[np.ndarray]) -> np.ndarray:
        parts = (part.records.own_b[present] for (part, _), present in zip(self._parts, rows))
        return np.concatenate(list(parts), dtype=float)

    @cached_property
    def residue_of_atom(self) -> np.ndarray:
        """For each atom of the object, its residue's row in the structure, or -1."""
        structure, labels = self.molecule.structure, self.table.atoms
        present = self._first[0][0]
        in_first_state = structure.owner[: len(present)]
        if len(present) == len(self.table):
            return in_first_state
        by_label = structure.ids.find(labels.residues)  # for atoms that only other states have
        by_label[labels.residue[present]] = in_first_state
        owner = by_label[labels.residue]
        owner[present] = in_first_state
        return owner

    def residues_with(self, atoms: np.ndarray) -> np.ndarray:
        """Which of the structure's residues have one of these atoms of the object."""
        owner = self.residue_of_atom
        return group_any(owner, atoms & (owner >= 0), len(self.molecule.structure))

    @cached_property
    def chosen(self) -> np.ndarray:
        """Which of the structure's residues are selected. Raises if none is."""
        chosen = self.residues_with(self.selected)
        if not chosen.any():
            raise FlexError(
                "no protein residue is selected; include amino acids with a C-alpha atom"
            )
        return chosen

    @property
    def scope(self) -> np.ndarray:
        """Which atoms of the object are in the chosen residues."""
        return np.append(self.chosen, False)[self.residue_of_atom]

    def on_structure(self, profile: Profile) -> Profile:
        """A profile of some residues as one of all, with NaN for the rest; atoms stay so."""
        return profile.on(self.molecule.structure.ids) if profile.atom is None else profile

    def has_chosen(self, profile: Profile) -> np.ndarray:
        """Which rows of a profile of this object belong to chosen residues."""
        rows = self.molecule.structure.ids.find(profile.by_residue().ids)
        return np.append(self.chosen, False)[rows][profile.residue]

    def selected_part(self, profile: Profile) -> tuple[Profile, np.ndarray]:
        """The chosen rows of a profile of the whole structure, and each atom's row there or -1."""
        rows = rows_for_atoms(
            profile, self.molecule.structure, self.table.atoms, self.residue_of_atom
        )
        rows = np.where(self.scope, rows, -1)
        kept = group_any(rows, rows >= 0, len(profile))
        if not kept.any():
            raise FlexError(f"no selected residue has an atom with {profile.quantity.name}")
        if kept.all():
            return profile, rows
        return profile.take(kept), np.where(rows >= 0, np.cumsum(kept)[rows] - 1, -1)


def _copies_in(table: Table) -> np.ndarray | None:
    return find_copies(table.state_count, lambda index: table.state(index + 1)[1])


def _states_beside(number: int, table: Table, layout: np.ndarray | None) -> list[int]:
    """An object's states that go with the target's state `number`: one, or all its copies."""
    if layout is None:
        return [min(number, table.state_count)]
    return (layout[min(number, len(layout)) - 1] + 1).tolist()
