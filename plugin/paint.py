"""Profiles into the b column and the colours, and back out again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from flexcore import progress

from . import legend, marks, putty, store
from .layers import Link, whole_residues
from .table import CARTOON_BIT, Columns, Table

_RGB = 0x40000000  # marks a PyMOL colour index as a plain 0xRRGGBB
_DEFAULT_COLOUR = -1


class Coat(NamedTuple):
    """A profile for one object's atoms."""

    table: Table
    links: Sequence[Link]


@contextmanager
def _all_or_nothing(tables: Sequence[Table], _self: Any) -> Iterator[None]:
    progress.report(1)  # the last chance to cancel
    with _self.lockcm:
        for table in tables:
            table.check_unchanged()
        try:
            yield
            store.revision += 1
        except BaseException:
            for table in tables:
                table.undo()
            raise


def paint(
    coats: Sequence[Coat],
    _self: Any,
    layers: tuple[str, ...] = ("shown",),
    colour: bool = True,
    thick: bool | None = None,
) -> None:
    """Write the values, and link these `layers` to them. `thick` turns putty on or off."""
    with _all_or_nothing([coat.table for coat in coats], _self):
        overrides = [_cartoon_colours(coat) if colour else {} for coat in coats]
        written = [_painted(c, layers, colour, thick, o) for c, o in zip(coats, overrides)]
        for coat, columns in zip(coats, written):
            coat.table.write(columns)
    for coat, columns, override in zip(coats, written, overrides):
        _set_cartoon_colours(coat.table, dict.fromkeys(override, _DEFAULT_COLOUR))
        putty.fit(coat.table, columns, coat.links[0].entry)
    if colour and legend.is_shown(_self):
        legend.show(coats[0].links[0].entry, _self)
    store.sweep(_self)


def _painted(
    coat: Coat, layers: tuple[str, ...], colour: bool, thick: bool | None, overrides: dict[int, str]
) -> Columns:
    table, original_b = coat.table, coat.table.original_b()
    new = Columns(*(column.copy() for column in table.columns))
    for entry, owner in coat.links:
        atoms = np.flatnonzero(owner >= 0)
        rows, token = owner[atoms], store.add(entry)
        values = entry.profile.values[rows]
        new.b[atoms] = np.where(np.isfinite(values), values, original_b[atoms])
        new.numeric_type[atoms] = original_b[atoms].view(np.int32)

        code, before = _marks_before(table, atoms, overrides)
        pieces = [marks.template(mark, token, layers) for mark in before]
        distinct, inverse = np.unique(code * len(entry.profile) + rows, return_inverse=True)
        pairs = zip(*(part.tolist() for part in np.divmod(distinct, len(entry.profile))))
        new.text_type[atoms] = np.array([str(row).join(pieces[c]) for c, row in pairs], object)[
            inverse
        ]
        if colour:
            new.color[atoms] = (_RGB | entry.scale.packed(entry.profile))[rows]
            new.reps[atoms] |= CARTOON_BIT
        if thick is not None:
            earlier = np.array([int(marks.original(mark).cartoon) for mark in before])[code]
            new.cartoon[atoms] = (
                putty.CARTOON if thick else np.where(earlier == putty.CARTOON, 0, earlier)
            )
    return new


def _marks_before(
    table: Table, atoms: np.ndarray, overrides: dict[int, str]
) -> tuple[np.ndarray, list[str]]:
    """Each atom's index among the distinct marks, and those; fresh atoms get new ones."""
    columns, fresh = table.columns, ~table.painted
    override = np.zeros(len(table), np.intp)
    override[list(overrides)] = np.unique(list(overrides.values()), return_inverse=True)[1] + 1
    key = table.mark
    for column in (
        columns.color,
        columns.cartoon,
        columns.reps & CARTOON_BIT,
        columns.numeric_type,
    ):
        key = _refined(key, column * fresh)
    _, first, code = np.unique(
        _refined(key, override)[atoms], return_index=True, return_inverse=True
    )

    painted = next(filter(marks.is_mark, table.marks), None)
    settings = marks.original(painted).putty if painted else putty.own_settings(table)
    found = []
    for atom in atoms[first].tolist():
        mark = columns.text_type[atom]
        if fresh[atom]:
            visible = bool(columns.reps[atom] & CARTOON_BIT)
            numbers = (
                columns.color[atom],
                columns.cartoon[atom],
                int(visible),
                columns.numeric_type[atom],
            )
            mark = marks.unlinked(marks.Original._make([*map(str, numbers), "", settings, mark]))
        if atom in overrides:
            mark = marks.with_original(
                mark, marks.original(mark)._replace(cartoon_color=overrides[atom])
            )
        found.append(mark)
    return code, found


def _refined(key: np.ndarray, column: np.ndarray) -> np.ndarray:
    """A key that tells apart whatever `key` or `column` does."""
    if column.min() == column.max():
        return key
    return np.unique(key << 32 | column.astype(np.uint32), return_inverse=True)[1]


def _cartoon_colours(coat: Coat) -> dict[int, str]:
    """The C-alphas whose `cartoon_color` setting would hide the painting, and how to restore it."""
    table = coat.table
    found: list[Any] = []  # red, green and blue, None, or a negative number for a special colour
    table.cmd.iterate(
        f"{table.expression} and name CA", "_ = add(s.cartoon_color)", space={"add": found.append}
    )
    if set(found) <= {None, _DEFAULT_COLOUR}:
        return {}
    index = table.cmd.get_setting_int("cartoon_color", table.name)
    inherited = index if index < 0 else _index_of(table.cmd.get_color_tuple(index))
    wanted = np.any([link.owner >= 0 for link in coat.links], 0)
    return {
        atom: "unset" if _index_of(colour) == inherited else str(_index_of(colour))
        for atom, colour in zip(np.flatnonzero(table.within("name CA")).tolist(), found)
        if wanted[atom] and colour not in (None, _DEFAULT_COLOUR)
    }


def _index_of(colour: Any) -> int:
    if isinstance(colour, int):
        return colour
    return _RGB | int.from_bytes(bytes(round(255 * channel) for channel in colour), "big")


def _set_cartoon_colours(table: Table, colours: dict[int, int | None]) -> None:
    if colours:
        by_index = {int(table.indices[atom]): colour for atom, colour in colours.items()}
        statement = "if index in colours: s.cartoon_color = colours[index]\n"
        table.cmd.alter(f"{table.expression} and name CA", statement, space={"colours": by_index})
        table.cmd.rebuild(table.expression, "cartoon")


def restore(selected: Sequence[tuple[Table, np.ndarray]], _self: Any) -> int:
    """Bring back the painted residues among the selected atoms. Returns the count of atoms."""
    work = [(table, whole_residues(table, atoms)) for table, atoms in selected]
    work = [(table, atoms) for table, atoms in work if atoms.any()]
    with _all_or_nothing([table for table, _ in work], _self):
        originals = [_restored(table, np.flatnonzero(atoms)) for table, atoms in work]
    for (table, atoms), (settings, colours) in zip(work, originals):
        _set_cartoon_colours(table, colours)
        if np.array_equal(atoms, table.painted):
            putty.set_own_settings(table, settings)
    legend.remove_if_unused(_self)
    return sum(int(atoms.sum()) for _, atoms in work)


def _restored(table: Table, atoms: np.ndarray) -> tuple[str, dict[int, int | None]]:
    """Write the original columns; return the putty settings and cartoon colours still to set."""
    distinct, code = np.unique(table.mark[atoms], return_inverse=True)
    before = marks.Original(*np.array([marks.original(table.marks[i]) for i in distinct], object).T)
    color, cartoon, visible, numeric_type = (
        np.array(column, np.int32)[code] for column in before[:4]
    )
    new = Columns(*(column.copy() for column in table.columns))
    new.b[atoms] = table.original_b()[atoms]
    new.color[atoms], new.cartoon[atoms], new.numeric_type[atoms] = color, cartoon, numeric_type
    new.reps[atoms] = new.reps[atoms] & ~CARTOON_BIT | visible * CARTOON_BIT
    new.text_type[atoms] = np.asarray(before.text_type)[code]
    table.write(new)
    override = np.asarray(before.cartoon_color)[code]
    changed = np.flatnonzero(override != "")
    colours = {int(atoms[i]): None if override[i] == "unset" else int(override[i]) for i in changed}
    return before.putty[0], colours
