"""Which residue or atom each row of a table is about."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from ...errors import FlexError
from ...structure.chemistry import IGNORED_RESIDUES
from ..cells import Label, is_blank, label, number, residue_name, value_and_error
from ..headings import key_of
from ..records import Record
from ..spreadsheets import unguarded
from .grid import ADDRESS, ADDRESS_KEYS, Grid, cell

_FOOTERS = {"total", "sum", "mean", "average", "avg", "median", "sd", "stdev", "min", "max"}


class Addresses(NamedTuple):
    """A table's rows of data.

    Attributes
    ----------
    grid : the table, without rows that are no data
    records : for each row, a record that lacks only its value; None if it names no residue
    columns : where each part of an address is, by the keys of `ADDRESS`
    """

    grid: Grid
    records: list[Record | None]
    columns: dict[str, int]

    def values(self, column: int) -> list[tuple[int, Record]]:
        """The rows that have a value in a column, each with its record."""
        found = []
        width = len(self.grid.headings)
        for row, ((line, cells), record) in enumerate(zip(self.grid.rows, self.records)):
            text = cell(cells, column)
            if is_blank(text):
                continue
            value, error = value_and_error(text)
            if value is None or record is None:
                residue = cell(cells, self.columns["resi"])
                raise FlexError(
                    f"line {line}: cannot read {residue[:40]!r}, {text[:40]!r} as a residue and a "
                    "number; correct it, or leave the cell empty"
                )
            if any(cells[width:]):
                raise FlexError(
                    f"line {line} has more cells than there are headings; check its separators"
                )
            found.append((row, record._replace(value=value, error=error)))
        return found


def addresses_of(grid: Grid) -> Addresses:
    """Read a table's residues, names, chains and atoms."""
    grid = grid._replace(rows=[row for row in grid.rows if any(row[1]) and row[1] != grid.headings])
    columns = _columns(grid)
    grid = _without_footer(_with_unit_row(grid, columns["resi"]), columns["resi"])
    parts = {name: list(map(unguarded, grid.column(columns.get(name)))) for name in ADDRESS}
    labels = _labels(parts["resi"])
    rows, records, seen = [], [], set()
    for row, found, texts in zip(grid.rows, labels, zip(*parts.values())):
        text = dict(zip(parts, texts))
        record = found and _record(found, text)
        is_unassigned = text["resi"].startswith("?")
        is_solvent = text["resn"].upper() in IGNORED_RESIDUES and not residue_name(text["resn"])
        is_second_location = not is_blank(text["alt"]) and record in seen
        if not (is_unassigned or is_solvent or is_second_location):
            rows.append(row)
            records.append(record)
            seen.add(record)
    return Addresses(grid._replace(rows=rows), records, columns)


def _record(found: Label, text: dict[str, str]) -> Record:
    return Record(
        found.resi,
        math.nan,
        residue_name(text["resn"]) or found.resn,
        chain=text["chain"] or found.chain,
        segi=text["segi"],
        object=text["object"],
        atom=found.atom if is_blank(text["atom"]) else text["atom"],
    )


def _columns(grid: Grid) -> dict[str, int]:
    """A column called "Residue" has numbers in one table and names in the next; its cells tell."""
    holds: dict[str, Callable[[str], object]]
    holds = {"resi": label, "resn": residue_name, "atom": lambda text: number(text) is None}
    columns: dict[str, int] = {}
    for name, words in ADDRESS.items():
        for index in grid.find(words):
            cells = [text for text in grid.column(index)[:2000] if not is_blank(text)]
            fitting = sum(bool(holds.get(name, bool)(unguarded(text))) for text in cells)
            needed = 1 if name == "resi" else 0.5 * len(cells)
            if index not in columns.values() and fitting >= needed:
                columns[name] = index
                break
    if "resi" not in columns:
        raise FlexError("no row has a residue number")
    return columns


def _labels(texts: list[str]) -> list[Label | None]:
    """Where nearly all numbers end in a letter, as in 76G, it is no insertion code."""
    labels = list(map(label, texts))
    coded = [found for found in labels if found and residue_name(found.resi[-1])]
    if len(coded) < max(0.9 * len(labels), 5):
        return labels
    renamed = {}
    for found in coded:
        number_only, letter = found.resi[:-1], found.resi[-1]
        if not found.resn:
            renamed[found] = found._replace(resi=number_only, resn=residue_name(letter))
        elif letter in "NH":
            renamed[found] = found._replace(resi=number_only, atom=letter)
    return [found and renamed.get(found, found) for found in labels]


def _with_unit_row(grid: Grid, residues: int) -> Grid:
    """A row of text without a residue, right below the headings, is part of them."""
    _, cells = grid.rows[0]
    if label(cell(cells, residues)) or any(number(text) is not None for text in cells):
        return grid
    units = [cell(cells, index).strip("()[]") for index in range(len(grid.headings))]
    headings = [
        heading if is_blank(unit) or key_of(heading) in ADDRESS_KEYS else f"{heading} ({unit})"
        for heading, unit in zip(grid.headings, units)
    ]
    return Grid(headings, grid.rows[1:])


def _without_footer(grid: Grid, residues: int) -> Grid:
    """Totals and remarks below the last residue are no data."""
    rows = list(grid.rows)
    while len(rows) > 1:
        cells = rows[-1][1]
        first = next(text for text in cells if text)
        is_total = key_of(first) in _FOOTERS and first not in rows[0][1]
        is_remark = not label(cell(cells, residues)) and all(number(text) is None for text in cells)
        if not (is_total or is_remark):
            break
        rows.pop()
    return grid._replace(rows=rows)
