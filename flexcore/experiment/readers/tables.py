"""Tables of per-residue values, as people and programs save them."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterator, Sequence

from ...errors import FlexError
from ...profiles.quantities import QUANTITIES
from ...structure.chemistry import LETTERS, THREE_LETTERS, residue_type
from ..records import Measurements, Record
from ..spreadsheets import unguarded

_HEADINGS = {
    "resi": "resi resid resnum resno resseq resnumber residuenumber residueno residuenum "
    "residueid seqid compindexid residue res spins spin position pos number num no assignment",
    "resn": "resn resname residuename restype residuetype aminoacid aa compid residue res name",
    "chain": "chain chainid",
    "segi": "segi segid",
    "object": "object",
    "quantity": "quantity",
    "atom": "atom atomid atomname spinname",
}
_ERRORS = "{0}err {0}error d{0} {0}sd {0}std {0}sigma err{0} uncertainty error err sd sigma"
_NO_DATA = {"", "-", "--", ".", "?", "na", "n/a", "#n/a", "nan", "nd", "n.d.", "none", "null"}
_FOOTERS = {"total", "sum", "mean", "average", "median", "sd", "stdev"}
_AMIDE = {"", "N", "H", "HN", "NH", "N-H", "15N"}
_RESIDUE = re.compile(
    r"([A-Za-z]{3}|[A-Za-z])?[ _]?(-?\d{1,9})(?:[.,]0*)?(?:N-?H|N-?HN)?([A-Za-z]{3}|[A-Za-z])?"
)
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_TITLE_LINES = 200


def number(text: str) -> float | None:
    """A finite number with a point or a decimal comma, or None."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
    return value if math.isfinite(value) else None


def read_table(text: str, column: str = "") -> Measurements:
    """Records from delimited text. `column` names the values' column if its heading is unusual."""
    lines, found = text.splitlines(), None
    for start, line in enumerate(lines[:_TITLE_LINES], 1):
        candidate = _as_headings(line, column)
        # A title can read like headings ("S2 by residue"), so the last before the values counts.
        if candidate:
            found = start, *candidate
        elif found and re.search(r"\d[.,]\d", line):
            break
    if not found:
        return _without_headings(lines, column)
    start, headings, delimiter = found
    rows = list(enumerate(_split(lines[start:], delimiter), start + 1))
    return from_rows(headings, rows, column, aligned=delimiter != " ")


def _as_headings(line: str, column: str) -> tuple[list[str], str] | None:
    """A line's cells and their delimiter, if they head a column of residues and one of values."""
    for delimiter in "\t;,| ":
        cells = next(_split([line.lstrip("#")], delimiter), [])
        if _value_column(cells, column) is not None and _find(cells, _HEADINGS["resi"]):
            return cells, delimiter
    return None


def from_rows(
    headings: Sequence[str],
    rows: list[tuple[int, list[str]]],
    column: str = "",
    aligned: bool = True,
) -> Measurements:
    """Records from numbered rows. Without `aligned`, an empty cell would shift the later ones."""
    at_value = _value_column(headings, column)
    assert at_value is not None
    key = _key(headings[at_value])
    if not column and sum(_key(heading) == key for heading in headings) > 1:
        raise FlexError(f"several columns are headed {headings[at_value]}; keep or rename one")
    rows = [(n, cells) for n, cells in rows if any(cells) and not cells[0].startswith("#")]
    rows = [(n, cells) for n, cells in rows if cells != list(headings)]
    while rows and _key(rows[-1][1][0]) in _FOOTERS and rows[-1][1][0] != rows[0][1][0]:
        rows.pop()
    places = {name: _find(headings, words) for name, words in _HEADINGS.items()}
    places["error"] = _find(headings, _ERRORS.format(key))
    # "Residue" heads numbers in one table and names in the next.
    for name, holds in (("resi", _RESIDUE.fullmatch), ("resn", _residue_name)):
        places[name] = [i for i in places[name] if any(holds(_cell(cells, i)) for _, cells in rows)]
    if not places["resi"]:
        raise FlexError("no row has a residue number")

    records, quantities = [], set()
    for line, cells in rows:
        cell = {name: _cell(cells, found[0]) if found else "" for name, found in places.items()}
        text, residue = _cell(cells, at_value), _RESIDUE.fullmatch(cell["resi"])
        is_footer = (
            not residue and not re.search(r"\d", cell["resi"]) and (cell["resi"] or not text)
        )
        if not aligned and residue and 2 < len(cells) < len(headings) and at_value > 2:
            raise FlexError(f"line {line} lacks a cell, and spaces do not tell which; save as CSV")
        if is_footer or text.lower() in _NO_DATA or cell["atom"].upper() not in _AMIDE:
            continue
        value = number(text)
        if value is None or not residue:
            raise FlexError(
                f"line {line}: cannot read {cell['resi']!r}, {text!r} as a residue and a number"
            )
        if any(cells[len(headings) :]):
            raise FlexError(
                f"line {line} has more cells than there are headings; check its separators"
            )
        before, position, after = residue.groups("")
        resn = cell["resn"] or before or (after if len(after) == 3 else "")
        error = number(cell["error"])
        records.append(
            Record(
                str(int(position)) + after.upper() * (len(after) == 1),
                value,
                _residue_name(resn),
                math.nan if error is None else error,
                cell["chain"],
                cell["segi"],
                cell["object"],
            )
        )
        quantities.add(cell["quantity"].lower())
    if len(quantities) > 1:
        raise FlexError(f"it mixes the quantities {', '.join(sorted(quantities))}; keep one")
    return Measurements(records, "".join(quantities) or _value_headings().get(key, ""))


def _without_headings(lines: list[str], column: str) -> Measurements:
    """Residue, value and perhaps its error; a residue's name may stand beside its number."""
    numbered = [(n, line) for n, line in enumerate(lines, 1) if line.strip(" \t,;")[:1] not in "#"]
    for start, (_, line) in enumerate(numbered[: 0 if column else _TITLE_LINES]):
        for delimiter in "\t;, ":
            cells = next(_split([line], delimiter))
            shape = "".join(
                "n"
                if _residue_name(c)
                else "i"
                if _RESIDUE.fullmatch(c)
                else "v"
                if number(c) is not None
                else "?"
                for c in cells
            )
            titled = start and len(next(_split([numbered[start - 1][1]], delimiter))) == len(cells)
            if re.fullmatch("(ni|in|i)[iv]{1,2}", shape) and not titled:
                headings = {"ni": ["resn", "resi"], "in": ["resi", "resn"]}.get(shape[:2], ["resi"])
                rows = [(n, next(_split([text], delimiter))) for n, text in numbered[start:]]
                return from_rows([*headings, "value", "error"][: len(cells)], rows)
    wanted = f"a column {column!r}" if column else "a column of values (S2, B or value)"
    raise FlexError(
        f"found no headings with a residue number (resi) and {wanted}; "
        "head the columns so, or name the values' column with column=HEADING"
    )


def _split(lines: Sequence[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        lines = [line.strip().replace("\t", " ") for line in lines]
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            yield [cell.strip() for cell in cells]
    except csv.Error as error:
        raise FlexError(f"it is not a table: {error}") from error


def _key(heading: str) -> str:
    return re.sub("[^a-z0-9]", "", heading.lower().replace("²", "2").replace("å", "a"))


def _find(headings: Sequence[str], words: str) -> list[int]:
    keys = list(map(_key, headings))
    return [keys.index(word) for word in words.split() if word in keys]


def _value_headings() -> dict[str, str]:
    """The key of the quantity that each heading names."""
    named = {heading: q.key for q in QUANTITIES.values() for heading in q.headings}
    return {**named, "value": ""}


def _value_column(headings: Sequence[str], column: str) -> int | None:
    return next(iter(_find(headings, _key(column) or " ".join(_value_headings()))), None)


def _cell(cells: Sequence[str], index: int) -> str:
    return unguarded(cells[index]) if index < len(cells) else ""


def _residue_name(text: str) -> str:
    """A three-letter name from one or three letters, or "" for anything else."""
    name = text.upper()
    if len(name) == 1 and name in LETTERS:
        return THREE_LETTERS[LETTERS.index(name)]
    return name if residue_type(name) >= 0 else ""
