"""One object's atoms, read from PyMOL in one pass and written back in one."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from flexcore.errors import FlexError
from flexcore.structure.atoms import Atoms, check_size
from flexcore.structure.groups import numbering
from flexcore.structure.residues import ResidueIds

from . import marks

CARTOON_BIT = 1 << 5  # of an atom's `reps`
_NO_NUMERIC_TYPE = -9999  # which PyMOL reads out as "?"
# Text is numbered as it is read, so that millions of strings are never held at once. It is an
# assignment because PyMOL prints the value of a bare expression, slowly.
_READ = (
    "_ = add((residues[segi, chain, resi, resn], kinds[name, elem, alt], marked[text_type], "
    "b, color, cartoon, reps, numeric_type))"
)


class Columns(NamedTuple):
    """The atom fields that the plugin writes."""

    b: np.ndarray
    color: np.ndarray
    cartoon: np.ndarray
    reps: np.ndarray
    numeric_type: np.ndarray
    text_type: np.ndarray


class Table:
    """The atoms of an object, without its water, in PyMOL's order."""

    def __init__(self, name: str, _self: Any, within: str = "all") -> None:
        self.name, self.cmd = name, _self
        self.expression = f"(%{name} and not solvent and ({within}))"
        check_size(_self.count_atoms(self.expression))
        residues, kinds, marked = numbering(), numbering(), numbering()
        cells: list[Any] = []
        space = {"add": cells.extend, "residues": residues, "kinds": kinds, "marked": marked}
        _self.iterate(self.expression, _READ, space=space)
        columns = [cells[i::8] for i in range(8)]
        if "?" in columns[-1]:
            columns[-1] = [_NO_NUMERIC_TYPE if cell == "?" else cell for cell in columns[-1]]
        residue, kind, self.mark, b, color, cartoon, reps, numeric_type = (
            np.fromiter(column, dtype, len(column)) for column, dtype in zip(columns, "pppfiiii")
        )
        ids = ResidueIds.from_rows([(name, *label) for label in residues])
        self.atoms = Atoms(residue, ids, kind, list(kinds), np.empty((len(residue), 0)))
        self.marks = list(marked)
        text_type = np.array(self.marks, object)[self.mark]
        self.columns = Columns(b, color, cartoon, reps, numeric_type, text_type)
        self._as_read, self._coordinates = self.columns, _self.get_coords(self.expression, 1)
        self.painted = np.array(list(map(marks.is_mark, self.marks)), bool)[self.mark]
        self._adopt_added_atoms()

    def __len__(self) -> int:
        return len(self.mark)

    @cached_property
    def indices(self) -> np.ndarray:
        return self._indices(self.expression)

    def _indices(self, expression: str) -> np.ndarray:
        return np.array([index for _, index in self.cmd.index(expression)], np.intp)

    def within(self, selection: str) -> np.ndarray:
        """Which atoms are in a selection."""
        expression = f"{self.expression} and ({selection})"
        if self.cmd.count_atoms(expression) == len(self):
            return np.ones(len(self), bool)
        return np.isin(self.indices, self._indices(expression))

    def original_b(self) -> np.ndarray:
        return np.where(self.painted, self.columns.numeric_type.view(np.float32), self.columns.b)

    def state(self, state: int) -> tuple[np.ndarray, Atoms]:
        """The rows of the atoms that a state has, and those atoms with their coordinates."""
        with self.cmd.lockcm:
            self._check_same_atoms()
            xyz = self.cmd.get_coords(self.expression, state)
        xyz = np.empty((0, 3)) if xyz is None else xyz.astype(float)
        if len(xyz) == len(self):
            return np.arange(len(self)), replace(self.atoms, xyz=xyz)
        present: list[int] = []
        self.cmd.iterate_state(
            state, self.expression, "_ = add(index)", space={"add": present.append}
        )
        rows = np.flatnonzero(np.isin(self.indices, present))
        if len(rows) != len(xyz):
            raise self._changed()
        return rows, replace(self.atoms.take(rows), xyz=xyz)

    def check_unchanged(self) -> None:
        """The panel works in the background, where the user can edit or delete the object."""
        self._check_same_atoms()
        now = self.cmd.get_coords(self.expression, 1)
        if now is not None and now.tobytes() != np.asarray(self._coordinates).tobytes():
            raise self._changed()

    def _check_same_atoms(self) -> None:
        exists = self.name in self.cmd.get_names("objects")
        if not exists or self.cmd.count_atoms(self.expression) != len(self):
            raise self._changed()

    def write(self, columns: Columns) -> None:
        changed = {
            field: new.tolist()
            for field, new, old in zip(Columns._fields, columns, self._as_read)
            if new.dtype == object or new.tobytes() != old.tobytes()
        }
        self._alter(changed)

    def undo(self) -> None:
        self._alter({field: old.tolist() for field, old in zip(Columns._fields, self._as_read)})

    def _alter(self, fields: dict[str, list[Any]]) -> None:
        if fields:
            rows = zip(*fields.values())
            self.cmd.alter(
                self.expression, f"{', '.join(fields)}, = row()", space={"row": rows.__next__}
            )
        self.cmd.rebuild(self.expression, "cartoon")
        self.cmd.recolor(self.expression)

    def _changed(self) -> FlexError:
        return FlexError(f"{self.name} was changed or deleted meanwhile; nothing was written")

    def _adopt_added_atoms(self) -> None:
        """An atom that copied a painted b, as h_add's do, restores as its residue's first."""
        residue = self.atoms.residue
        first = np.full(len(self.atoms.residues.resi), -1)
        first[residue[self.painted][::-1]] = np.flatnonzero(self.painted)[::-1]
        donor = first[residue]
        added = np.flatnonzero(~self.painted & (donor >= 0))
        added = added[self.columns.b[added] == self.columns.b[donor[added]]]
        if len(added):
            source = np.arange(len(self))
            source[added] = donor[added]
            inherited = {f: getattr(self.columns, f)[source] for f in ("numeric_type", "text_type")}
            self.columns = self.columns._replace(**inherited)
            self.mark, self.painted = self.mark[source], self.painted[source]
