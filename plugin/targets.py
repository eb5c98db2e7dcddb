"""From a selection to what each of its objects gives a model."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from pymol import CmdException, xray

from flexcore.errors import FlexError
from flexcore.structure.atoms import Atoms
from flexcore.structure.crystal import Crystal
from flexcore.structure.molecule import Molecule

from .registry import as_whole
from .table import Table


def objects_in(selection: str, _self: Any) -> list[str]:
    """The molecular objects with selected atoms. Raises if there are none."""
    try:
        found = _self.count_atoms(f"({selection})") and _self.get_object_list(f"({selection})")
    except CmdException as error:
        reason = str(error.message).strip().splitlines()[0]
        raise FlexError(f"cannot use the selection {selection!r}: {reason}") from error
    if not found:
        raise FlexError(f"the selection {selection!r} has no atoms; load a protein and name it")
    return list(found)


class Target:
    """One object: its atoms, which of them are selected, and the molecule that models see."""

    def __init__(
        self, name: str, selection: str, _self: Any, state: Any = 0, context: str = ""
    ) -> None:
        self.table, self.cmd, self.context = Table(name, _self), _self, context
        self.selected = self.table.within(selection)
        self.state, count = as_whole(state, "state"), _self.count_states(f"%{name}")
        if self.state == -1:
            self.state = self.state_in_view
        if not 0 <= self.state <= count:
            raise FlexError(f"there is no state {self.state}; {name} has {count}")
        self._numbers = [self.state] if self.state else list(range(1, count + 1))

    @property
    def state_in_view(self) -> int:
        name = self.table.name
        return min(
            max(self.cmd.get_setting_int("state", name), 1), self.cmd.count_states(f"%{name}")
        )

    @cached_property
    def _parts(self) -> list[tuple[Table, np.ndarray | None]]:
        """The tables that the surroundings come from, and which of their atoms; None for all."""
        table = self.table
        if not self.context:
            return [(table, None)]
        others = [name for name in objects_in(self.context, self.cmd) if name != table.name]
        residue = table.atoms.residue
        wanted = np.isin(residue, residue[self.selected | table.within(self.context)])
        return [(table, wanted), *((Table(name, self.cmd, self.context), None) for name in others)]

    def _read(self, state: int) -> tuple[list[np.ndarray], Atoms]:
        rows, parts = [], []
        for table, wanted in self._parts:
            count = state if table is self.table else self.cmd.count_states(f"%{table.name}")
            present, atoms = table.state(min(state, count))
            if wanted is not None:
                present, atoms = (
                    present[wanted[present]],
                    atoms.take(np.flatnonzero(wanted[present])),
                )
            rows.append(present)
            parts.append(atoms)
        return rows, Atoms.joined(parts)

    @cached_property
    def _filled_states(self) -> list[int]:
        name = self.table.name
        return [n for n in self._numbers if self.cmd.get_coordset(name, n, copy=0) is not None]

    @cached_property
    def molecule(self) -> Molecule:
        states = self._filled_states
        if not states:
            raise FlexError(
                "it has no coordinates here; check that it loaded, or try another state"
            )
        if not len(self.table):
            raise FlexError("there is nothing but water; select a protein")
        self._first_rows, first = self._read(states[0])
        b = [table.original_b()[rows] for (table, _), rows in zip(self._parts, self._first_rows)]
        return Molecule(
            len(states),
            lambda i: self._read(states[i])[1] if i else first,
            np.concatenate(b).astype(float),
            self._crystal,
        )

    @cached_property
    def owner(self) -> np.ndarray:
        """For each atom of the table, its residue's row if that residue is selected, else -1."""
        structure, rows, residue = (
            self.molecule.structure,
            self._first_rows[0],
            self.table.atoms.residue,
        )
        own = structure.owner[: len(rows)]
        by_label = np.full(len(self.table.atoms.residues.resi), -1)
        by_label[residue[rows]] = own
        owner = by_label[residue]  # for atoms that only other states have
        owner[rows] = own
        chosen = np.zeros(len(structure) + 1, bool)
        chosen[owner[self.selected]] = True
        return np.where(chosen[owner], owner, -1)

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows of the selected residues."""
        rows = np.flatnonzero(np.bincount(self.owner + 1)[1:])
        if not len(rows):
            raise FlexError(
                "no protein residue is selected; include amino acids with a C-alpha atom"
            )
        return rows

    @property
    def chosen(self) -> np.ndarray:
        return np.isin(np.arange(len(self.molecule.structure)), self.rows)

    def _crystal(self) -> Crystal:
        name, state = self.table.name, self._filled_states[0]
        symmetry = self.cmd.get_symmetry(name)
        if not symmetry or min(symmetry[:3]) <= 1:
            raise FlexError("it has no unit cell, or only a placeholder; use crystal=0")
        if not np.allclose(self.cmd.get_object_matrix(name, state), np.eye(4).ravel(), atol=1e-3):
            raise FlexError(
                "it was moved or aligned, so its unit cell no longer fits; "
                "load it again and predict before moving it, or use crystal=0"
            )
        operators = xray.sg_sym_to_mat_list(symmetry[6])
        if not operators:
            raise FlexError(
                f"the space group {symmetry[6]!r} is unknown; mend it with set_symmetry"
            )
        return Crystal(tuple(symmetry[:6]), np.array(operators, float))


def targets(selection: str, _self: Any, state: Any = 0, context: str = "") -> list[Target]:
    """Each selected object. Among several, those without selected protein are passed over."""
    names, found, skipped = objects_in(selection, _self), [], []
    for name in names:
        target = Target(name, selection, _self, state, context)
        try:
            _ = target.rows
        except FlexError as error:
            skipped.append(f"{name}: {error}")
            continue
        found.append(target)
    if not found:
        raise FlexError("; ".join(skipped[:3]))
    for reason in skipped:
        print(f" pymol-flex skipped {reason}")
    return found
