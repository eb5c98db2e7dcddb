"""The text that Bruker's Dynamics Center exports for a T1, T2 or NOE experiment."""

from __future__ import annotations

from ...errors import FlexError
from ...wording import counted
from ..cells import is_blank, label, number
from ..records import Measurements
from .columns import lists_of
from .grid import Grid, Row, cell
from .source import Source


def recognises(source: Source) -> bool:
    """Whether a file is in Dynamics Center's sections."""
    return bool(source.find(r"^SECTION:\s*(sample information|relevant parameters|results)"))


def read(source: Source) -> list[Measurements]:
    """The rates of its section of results, at the field that it states."""
    rows = _results(source)
    if not rows:
        raise FlexError("it has no section of results; export it again once the fit has run")
    (_, headings), *rows = rows
    assigned = [(n, cells) for n, cells in rows if _is_assigned(cells[0])]
    if not assigned:
        raise FlexError("no peak is named after a residue; assign the peaks and export it again")
    frequency = source.find(r"^Proton frequency *\[MHz\]:\s*(\S+)")
    field = number(frequency[1]) if frequency else None
    lists = lists_of(_with_standard_errors(Grid(headings, assigned)), source.column)
    if len(assigned) < len(rows):
        note = f"left out {counted(len(rows) - len(assigned), 'peak')} not named after a residue"
        lists = [found.noting(note) for found in lists]
    return [found._replace(field=field) for found in lists]


def _results(source: Source) -> list[Row]:
    rows, section = [], ""
    for line_number, line in source.lines:
        cells = [text.strip() for text in line.split("\t")]
        if line.upper().startswith("SECTION:"):
            section = line.partition(":")[2].strip().lower()
        elif section == "results" and any(cells):
            rows.append((line_number, cells))
    return rows


def _is_assigned(peak: str) -> bool:
    return not is_blank(peak) and label(peak) is not None


def _with_standard_errors(grid: Grid) -> Grid:
    """An error before errorScale is a confidence interval, wider by that factor."""
    for scale in grid.find("errorscale"):
        for _, cells in grid.rows:
            error, factor = number(cell(cells, scale - 1)), number(cell(cells, scale))
            if error and factor:
                cells[scale - 1] = repr(error / factor)
    return grid
