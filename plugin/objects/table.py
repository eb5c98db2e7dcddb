"""Objects' atoms, read from PyMOL in one pass and written back in one.

Each selection that PyMOL evaluates costs time for every atom of every object. So all objects of a
command are read and written together, as a `Batch`, and the cost stays linear in their number.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from pymol import CmdException

from flexcore.errors import FlexError
from flexcore.structure.atoms import Atoms, check_size
from flexcore.structure.groups import numbering
from flexcore.structure.residues import ResidueIds

STICKS_BIT, SPHERES_BIT, CARTOON_BIT = 1, 1 << 1, 1 << 5  # of an atom's `reps`
DIRECT_RGB = 0x40000000  # marks a colour index as a plain 0xRRGGBB
NO_NUMERIC_TYPE = -9999  # which PyMOL reads out as "?"
LEGEND_TITLE = "_flex_legend_title"  # an object whose one atom only carries a label
_MOST_NAMED = 4  # objects; past this, naming each takes longer than finding them again
# Text is numbered as it is read, so that millions of strings are never held at once. It is an
# assignment because PyMOL prints the value of a bare expression, slowly. Names that are not
# declared global are first sought among each atom's fields, which takes a quarter of the time.
_READ = (
    "global _, add, residues, kinds, texts; "
    "_ = add((residues[{model}segi, chain, resi, resn], kinds[name, elem, alt], texts[text_type], "
    "b, color, cartoon, reps, numeric_type))"
)
_TYPES_READ = (np.intp, np.intp, np.intp, np.float32, np.int32, np.int32, np.int32, np.int32)


class Columns(NamedTuple):
    """The atom fields that the plugin writes, each of shape (atoms,)."""

    b: np.ndarray
    color: np.ndarray
    cartoon: np.ndarray
    reps: np.ndarray
    numeric_type: np.ndarray
    text_type: np.ndarray

    def copy(self) -> Columns:
        """Columns that can be changed without changing these."""
        return Columns(*(column.copy() for column in self))


@dataclass(eq=False)
class Table:
    """The atoms of one object, without its water, in PyMOL's order.

    Attributes
    ----------
    span : its rows in the batch
    atoms : their labels; `state` adds the coordinates
    columns : as PyMOL has them
    text, texts : each atom's `text_type` as read, as an index among the distinct ones
    """

    name: str
    batch: Batch
    span: slice
    atoms: Atoms
    columns: Columns
    text: np.ndarray
    texts: list[str]

    def __len__(self) -> int:
        return len(self.text)

    @property
    def cmd(self) -> Any:
        """The PyMOL that holds the object."""
        return self.batch.cmd

    @cached_property
    def state_count(self) -> int:
        """The object's states, empty ones included."""
        return self.cmd.count_states(self.name)

    @property
    def state_in_view(self) -> int:
        """The state that the viewer shows, counting from 1."""
        return min(max(self.cmd.get_setting_int("state", self.name), 1), self.state_count)

    def has_state(self, number: int) -> bool:
        """Whether a state, counting from 1, has coordinates."""
        return self.cmd.get_coordset(self.name, number, copy=0) is not None

    def state(self, number: int) -> tuple[np.ndarray, Atoms]:
        """The rows of the atoms that a state has, and those atoms with their coordinates."""
        rows, xyz = self.batch.coordinates(number)[self.name]
        atoms = replace(self.atoms, xyz=xyz.astype(float))
        if len(rows) < len(self):
            atoms = replace(atoms, residue=atoms.residue[rows], kind=atoms.kind[rows])
        return rows, atoms

    def within(self, selection: str) -> np.ndarray:
        """Which atoms are in a selection."""
        return self.batch.within(selection)[self.span]

    def sites(self) -> list[tuple[str, str, str]]:
        """Each residue's (segi, chain, resi), which a mutation leaves alone."""
        ids = self.atoms.residues
        return list(zip(ids.segi, ids.chain, ids.resi))


def objects_in(selection: str, _self: Any) -> list[str]:
    """The molecular objects with selected atoms. Raises if there are none."""
    try:
        found = _self.count_atoms(f"({selection})") and _self.get_object_list(f"({selection})")
    except CmdException as error:
        reason = str(error.message).strip().splitlines()[0]
        raise FlexError(f"cannot use the selection {selection!r}: {reason}") from error
    found = [name for name in found or () if name != LEGEND_TITLE]
    if not found:
        raise FlexError(f"the selection {selection!r} has no atoms; load a protein and name it")
    return found


class Batch:
    """The objects that have atoms in a selection, whose `names` are known, as `tables` by name."""

    def __init__(self, selection: str, names: list[str], _self: Any) -> None:
        self.cmd, self.names = _self, names
        objects = f"(byobject ({selection})) and not ?{LEGEND_TITLE}"
        if len(self.names) <= _MOST_NAMED:
            objects = " or ".join(f"%{name}" for name in self.names)
        self.expression = f"(({objects}) and not solvent)"
        self._masks: dict[str, np.ndarray] = {}
        self._states: dict[int, dict[str, tuple[np.ndarray, np.ndarray]]] = {}
        with _self.lockcm:
            self.size = _self.count_atoms(self.expression)
            check_size(self.size)
            self.tables = self._read()
            self._first_state = self._xyz(1)

    def _read(self) -> dict[str, Table]:
        residues, kinds, texts = numbering(), numbering(), numbering()
        cells: list[Any] = []
        space = {"add": cells.extend, "residues": residues, "kinds": kinds, "texts": texts}
        is_single = len(self.names) == 1
        statement = _READ.format(model="" if is_single else "model, ")
        self.cmd.iterate(self.expression, statement, space=space)
        fields = [cells[i :: len(_TYPES_READ)] for i in range(len(_TYPES_READ))]
        if "?" in fields[-1]:
            fields[-1] = [NO_NUMERIC_TYPE if cell == "?" else cell for cell in fields[-1]]
        residue, kind, text, *numbers = (
            np.fromiter(field, dtype, len(field)) for field, dtype in zip(fields, _TYPES_READ)
        )
        labels = [(*self.names, *label) for label in residues] if is_single else list(residues)
        atoms = Atoms(residue, ResidueIds.from_rows(labels), kind, list(kinds), np.empty((0, 3)))
        columns = Columns._make([*numbers, np.array(list(texts), object)[text]])
        if is_single:
            whole = Table(self.names[0], self, slice(0, len(text)), atoms, columns, text, [*texts])
            return {whole.name: whole}
        return self._split(atoms, columns, text)

    def _split(self, atoms: Atoms, columns: Columns, text: np.ndarray) -> dict[str, Table]:
        """A table for each object. An object's atoms are adjacent, and so are its residues."""
        owner = atoms.residues.object[atoms.residue]
        starts = [0, *np.flatnonzero(owner[1:] != owner[:-1]) + 1][: len(owner)]
        spans = {owner[i]: slice(i, j) for i, j in zip(starts, [*starts[1:], len(owner)])}
        tables = {}
        for name in dict.fromkeys([*spans, *self.names]):
            span = spans.get(name, slice(0, 0))
            residues, residue = np.unique(atoms.residue[span], return_inverse=True)
            own = Atoms(
                residue, atoms.residues.take(residues), atoms.kind[span], atoms.kinds, atoms.xyz
            )
            part = Columns._make(column[span] for column in columns)
            _, first, code = np.unique(text[span], return_index=True, return_inverse=True)
            tables[name] = Table(name, self, span, own, part, code, part.text_type[first].tolist())
        return tables

    def within(self, selection: str) -> np.ndarray:
        """Which atoms are in a selection."""
        if selection not in self._masks:
            expression = f"{self.expression} and ({selection})"
            if selection == "all" or self.cmd.count_atoms(expression) == self.size:
                self._masks[selection] = np.ones(self.size, bool)
            else:
                self._masks[selection] = self._among(self.cmd.index(expression))
        return self._masks[selection]

    def _among(self, atoms: list[tuple[str, int]]) -> np.ndarray:
        """Which atoms are among these (object, index) pairs."""
        wanted = defaultdict(list)
        for name, index in atoms:
            wanted[name].append(index)
        mask = np.zeros(self.size, bool)
        for name, indices in wanted.items():
            span = self.tables[name].span
            mask[span] = np.isin(self._indices[span], indices)
        return mask

    @cached_property
    def _indices(self) -> np.ndarray:
        return np.array(self.values_of("index"), np.intp)

    def values_of(self, field: str) -> list[Any]:
        """One more of PyMOL's fields, for each atom."""
        found: list[Any] = []
        self.cmd.iterate(self.expression, f"_ = add({field})", space={"add": found.append})
        if len(found) != self.size:
            raise self._changed()
        return found

    def _xyz(self, state: int) -> np.ndarray:
        try:
            xyz = self.cmd.get_coords(self.expression, state)
        except CmdException as error:
            raise self._changed() from error
        return np.empty((0, 3), np.float32) if xyz is None else xyz

    def coordinates(self, state: int) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each object with that state: the rows of its atoms there, and their coordinates."""
        if state in self._states:
            return self._states[state]
        with self.cmd.lockcm:
            xyz = self._first_state if state == 1 else self._xyz(state)
            present = self._present(state, len(xyz))
        found, start = {}, 0
        for name, table in self.tables.items():
            rows = np.flatnonzero(present[table.span])
            if state <= table.state_count:
                found[name] = rows, xyz[start : start + len(rows)].copy()
            start += len(rows)
        if len(self.tables) > 1:  # each object will ask for the same state in its turn
            self._states[state] = found
        return found

    def _present(self, state: int, count: int) -> np.ndarray:
        """Which atoms a state has, given their `count`."""
        if count == self.size:
            return np.ones(count, bool)
        self.check_unchanged()
        present = np.zeros(self.size, bool)
        for table in self.tables.values():
            present[table.span] = table.has_state(state)
        if np.count_nonzero(present) != count:
            atoms: list[tuple[str, int]] = []
            space = {"add": atoms.append}
            self.cmd.iterate_state(state, self.expression, "_ = add((model, index))", space=space)
            present = self._among(atoms)
        if np.count_nonzero(present) != count:
            raise self._changed()
        return present

    def check_unchanged(self) -> None:
        """The panel works in the background, where the user can edit or delete an object."""
        exist = set(self.names) <= set(self.cmd.get_names("objects"))
        if not exist or self._xyz(1).tobytes() != self._first_state.tobytes():
            raise self._changed()
        is_in_first_state = len(self._first_state) == self.size
        if not is_in_first_state and self.cmd.count_atoms(self.expression) != self.size:
            raise self._changed()

    def _changed(self) -> FlexError:
        what = self.names[0] if len(self.names) == 1 else "an object"
        return FlexError(f"{what} was changed or deleted meanwhile; nothing was written")

    @contextmanager
    def writing(self, new: Mapping[str, Columns]) -> Iterator[None]:
        """Write these objects' columns, and write the old ones back if the block fails."""
        tables = self.tables.values()
        before = _joined([table.columns for table in tables])
        after = _joined([new.get(table.name, table.columns) for table in tables])
        changed = [name for name, a, b in zip(Columns._fields, before, after) if _differ(a, b)]
        with self._pinned() as expression:
            try:
                self._alter(expression, after, changed)
                yield
            except BaseException:
                self._alter(expression, before, changed)
                raise
        for name, columns in new.items():
            self.tables[name].columns = columns

    @contextmanager
    def _pinned(self) -> Iterator[str]:
        """An expression that holds while b and colours change, as the user's own may not."""
        if len(self.names) <= _MOST_NAMED:
            yield self.expression
            return
        name = self.cmd.get_unused_name("_flex")
        self.cmd.select(name, self.expression, enable=0)
        try:
            yield name
        finally:
            self.cmd.delete(name)
            self.expression = self._still_exact()

    def _still_exact(self) -> str:
        """The expression, or the objects' names if it no longer finds just those."""
        if set(self.cmd.get_object_list(self.expression)) == {
            n for n, t in self.tables.items() if len(t)
        }:
            return self.expression
        return f"(({' or '.join(f'%{name}' for name in self.names)}) and not solvent)"

    def _alter(self, expression: str, columns: Columns, fields: list[str]) -> None:
        if fields:
            rows = zip(*(getattr(columns, field).tolist() for field in fields))
            statement = f"global row; {', '.join(fields)}, = row()"
            self.cmd.alter(expression, statement, space={"row": rows.__next__})
        self.cmd.rebuild(expression, "everything" if "reps" in fields else "cartoon")
        self.cmd.recolor(expression)


def _joined(parts: list[Columns]) -> Columns:
    return parts[0] if len(parts) == 1 else Columns._make(map(np.concatenate, zip(*parts)))


def _differ(old: np.ndarray, new: np.ndarray) -> bool:
    """Numbers bit for bit, and text by identity."""
    return old is not new and old.tobytes() != new.tobytes()
