"""Tables of text, as people and programs save them: finding the headings and the separator."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator

from ...errors import FlexError
from ..records import Measurements
from . import saved
from .columns import lists_of
from .grid import (
    TITLE_LINES,
    Grid,
    bare_headings,
    is_data,
    names_a_quantity,
    no_headings,
    residue_columns,
)
from .source import Source
from .spaces import joined_headings, placed_cells, spaced_grid, words_of

_SEPARATORS = "\t;,| "
_LONGEST_LINE = 20_000  # characters
_ROWS_TO_CONFIRM = 500  # so many may have no data before the first that does

Lines = list[tuple[int, str]]


def read(source: Source) -> list[Measurements]:
    """The columns of a table with or without headings."""
    if source.find(r"^(ATOM +|HETATM *)\d+ +\S+.*\d\.\d{2,3} *-?\d+\.\d"):
        raise FlexError(
            "it is a structure, not a table; open it with load, and flex_compare can use its B"
        )
    return read_lines(source.lines, source.column)


def read_lines(lines: Lines, column: str) -> list[Measurements]:
    """The same from numbered lines; only the `column` with this heading, if one is given."""
    lines = [(n, line) for n, line in lines if re.search(r"\w", line)]
    if any(len(line) > _LONGEST_LINE for _, line in lines):
        raise FlexError(f"it is not a table: a line has over {_LONGEST_LINE} characters")
    grid = _with_headings(lines) or (None if column else _without_headings(lines))
    if not grid:
        raise no_headings(column)
    if saved.is_saved(grid) and column.lower() in ("", "value"):
        return saved.lists_of(grid)
    return lists_of(grid, column)


def _with_headings(lines: Lines) -> Grid | None:
    """A title can read like headings, so the last such line before the values counts."""
    best: tuple[int, str] | None = None
    is_known = False
    first_data = len(lines)
    for index, (_, line) in enumerate(lines[:TITLE_LINES]):
        if index >= first_data:
            break
        for separator, names_one, distance in _readings(line, lines[index + 1 :]):
            if names_one or not is_known:
                best, is_known, first_data = (index, separator), names_one, index + 1 + distance
            break
    if not best:
        return None
    index, separator = best
    return _grid(_uncommented(lines[index][1]), _not_comments(lines[index + 1 :]), separator)


def _readings(line: str, below: Lines) -> Iterator[tuple[str, bool, int]]:
    """Each separator that makes a line the headings of the data below it.

    With it come whether they name a quantity, and how many lines lie between them and the data.
    """
    line = _uncommented(line)
    for separator in _SEPARATORS:
        headings = _split(line, separator)
        if not residue_columns(headings):
            continue
        for distance, (_, row) in enumerate(below[:_ROWS_TO_CONFIRM]):
            cells = [] if _is_comment(row) else _split(row, separator)
            if separator == " " and cells:
                headings = [word.text for word in joined_headings(line, len(cells))]
                cells = _with_spaced_label(cells, len(headings))
            if is_data(cells, residue_columns(headings)):
                yield separator, names_a_quantity(headings), distance
                break


def _with_spaced_label(cells: list[str], count: int) -> list[str]:
    """Cells in which "Gly 76" is one, if there is one too many."""
    if len(cells) == count + 1 and cells[0].isalpha():
        return [" ".join(cells[:2]), *cells[2:]]
    return cells


def _grid(heading_line: str, lines: Lines, separator: str) -> Grid:
    if separator == " ":
        return spaced_grid(heading_line, lines)
    headings = _split(heading_line, separator)
    rows = [(n, _split(line, separator)) for n, line in lines]
    # Tabs that were typed to line the text up, as FAST-Modelfree's are, do not count cells.
    is_ragged = len({len(cells) for _, cells in rows}) > 1
    has_gaps = "\t\t" in heading_line.strip()
    if separator == "\t" and has_gaps and (is_ragged or len(rows[0][1]) != len(headings)):
        return spaced_grid(heading_line, lines)
    return Grid(headings, rows)


def _without_headings(lines: Lines) -> Grid | None:
    lines = _not_comments(lines)
    for start, (_, line) in enumerate(lines[:TITLE_LINES]):
        for separator in _SEPARATORS:
            cells = _split(line, separator)
            headings = bare_headings(cells)
            above = _split(lines[start - 1][1], separator) if start else []
            if headings and len(above) == len(cells) and all(above):
                return None  # it has headings, though none that names the residues
            if headings and separator == " ":
                return _bare_spaced(lines[start:])
            if headings:
                return Grid(headings, [(n, _split(row, separator)) for n, row in lines[start:]])
    return None


def _bare_spaced(lines: Lines) -> Grid:
    rows = [(n, words_of(line)) for n, line in lines]
    widest_first = sorted((words for _, words in rows), key=len, reverse=True)
    headings = (bare_headings([word.text for word in words]) for words in widest_first)
    return placed_cells(next(filter(None, headings)), rows)


def _is_comment(line: str) -> bool:
    return line.lstrip(' \t"').startswith("#")


def _not_comments(lines: Lines) -> Lines:
    return [(n, line) for n, line in lines if not _is_comment(line)]


def _uncommented(line: str) -> str:
    """A line of headings with spaces for its leading #, so that they stay where they stand."""
    return re.sub(r"^ *#+(?![,;|\t])", lambda found: " " * len(found[0]), line)


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [word.text for word in words_of(line)]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error as error:
        raise FlexError(f"it is not a table: {error}") from error
    return [cell.strip() for cell in cells]
