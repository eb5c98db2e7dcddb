"""The Grace plots (.xvg) that GROMACS writes, such as those of `gmx rmsf -res`."""

from __future__ import annotations

import re
from itertools import accumulate

from ...errors import FlexError
from ...structure.residues import split_resi
from ..headings import key_of, read_heading
from ..records import Measurements
from .columns import lists_of
from .grid import Grid, Row, cell
from .source import Source

_GRACE_MARKUP = re.compile(r"\\[fvhz]\{[^}]*\}|\\b\\S\\So|\\[A-Za-z0-9+-]")
# Their axis is called S2, but it is not that of N-H bonds.
_OF_DIHEDRALS = "dihedralorderparameters"


def recognises(source: Source) -> bool:
    """Whether a file has Grace's commands."""
    return bool(source.find(r"^@[ \t]*(title|[xy]axis|type)\b"))


def read(source: Source) -> list[Measurements]:
    """One list for each column of each data set."""
    x_axis = _text(source, r"xaxis +label")
    if x_axis and not key_of(x_axis).startswith("res"):
        raise FlexError(
            f"its values are by {x_axis!r}, not by residue; for gmx rmsf, add the option -res"
        )
    heading = _heading(_text(source, "title"), _text(source, r"yaxis +label"))
    has_errors = bool(source.find(r"^@ *type +xydy"))
    lists: list[Measurements] = []
    for rows in _data_sets(source):
        count = 1 if has_errors else len(rows[0][1]) - 1
        for column in range(1, count + 1):
            kept = [0, column, column + 1] if has_errors else [0, column]
            lists += [
                found._replace(name=_text(source, f"s{len(lists)} +legend") or found.name)
                for found in lists_of(_part(rows, kept, heading), heading)
            ]
    return [_by_molecule(found.made_by("GROMACS")) for found in lists]


def _text(source: Source, command: str) -> str:
    found = source.find(rf'^@ *{command} +"(.*)"')
    return _GRACE_MARKUP.sub("", found[1]).strip() if found else ""


def _heading(title: str, y_axis: str) -> str:
    """GROMACS names the quantity in the title and the unit on the axis; others use the axis."""
    if key_of(title) == _OF_DIHEDRALS:
        return "dihedral order"
    if read_heading(y_axis).quantity:
        return y_axis
    unit = re.search(r"\((.*)\)", y_axis)
    if title and y_axis:
        return f"{title} ({unit[1] if unit else y_axis})"
    return title or y_axis or "value"


def _data_sets(source: Source) -> list[list[Row]]:
    sets: list[list[Row]] = [[]]
    for number, line in source.lines:
        cells = line.partition("#")[0].split()
        if cells == ["&"]:
            sets.append([])
        elif cells and not cells[0].startswith("@"):
            if sets[-1] and len(cells) != len(sets[-1][0][1]):
                raise FlexError(f"line {number} has another number of cells than those above it")
            sets[-1].append((number, cells))
    return [rows for rows in sets if rows and len(rows[0][1]) > 1]


def _part(rows: list[Row], kept: list[int], heading: str) -> Grid:
    headings = ["resi", heading, "error"][: len(kept)]
    return Grid(headings, [(n, [cell(cells, index) for index in kept]) for n, cells in rows])


def _by_molecule(found: Measurements) -> Measurements:
    """The file has no chain ids, but the numbers start again with each chain."""
    numbers = [split_resi(record.resi)[0] for record in found.records]
    restarts = [later < earlier for earlier, later in zip(numbers, numbers[1:])]
    count = sum(restarts) + 1
    if count == 1:
        return found
    records = [
        record._replace(molecule=str(index + 1), copy=(index, count))
        for record, index in zip(found.records, accumulate([0, *restarts]))
    ]
    return found._replace(records=records)
