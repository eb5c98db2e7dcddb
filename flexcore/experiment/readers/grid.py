"""Rows of cells under their headings, and which of those say where a value belongs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import FlexError
from ..cells import label, number, residue_name, value_and_error
from ..headings import key_of, read_heading

# For each part of a row's address, its headings, the surest first.
ADDRESS = {
    "resi": "resi resid resnum resno resnr resseq resnumber residuenumber residueno residuenum "
    "residuenr residueid residueindex seqid authseqid compindexid residue residues res spins spin "
    "sequencenumber sequenceposition residueposition seqnum seqno "
    "position pos assignment peakname methyl methylgroup aminoacid aa number num no nr seq",
    "resn": "resn resname residuename restype residuetype aminoacid aa compid authcompid "
    "residue res type name",
    "chain": "chain chainid authasymid",
    "segi": "segi segid",
    "object": "object",
    "atom": "atom atomid atomname authatomid spinname methyl methylgroup nucleus name",
    "alt": "alt altloc altid",
}
ADDRESS_KEYS = frozenset(word for words in ADDRESS.values() for word in words.split())
TITLE_LINES = 200

Row = tuple[int, list[str]]  # a line's number, and its cells


class Grid(NamedTuple):
    """A table whose cells are known to stand under their own headings."""

    headings: list[str]
    rows: list[Row]

    def find(self, words: str) -> list[int]:
        """The columns with one of these headings, in the order of the words."""
        keys = list(map(key_of, self.headings))
        return [keys.index(word) for word in words.split() if word in keys]

    def column(self, index: int | None) -> list[str]:
        """A column's cells; empty ones for a column that the table lacks."""
        if index is None:
            return [""] * len(self.rows)
        return [cells[index] if index < len(cells) else "" for _, cells in self.rows]

    def named(self, words: str) -> list[str]:
        """The cells under the first of these headings that the table has."""
        return self.column(next(iter(self.find(words)), None))


def cell(cells: Sequence[str], index: int) -> str:
    """A row's cell, which is empty past the row's end."""
    return cells[index] if index < len(cells) else ""


def residue_columns(headings: list[str]) -> list[int]:
    """The columns that may hold residue numbers, if these cells are headings at all."""
    if len(list(filter(None, headings))) < 2:
        return []
    return Grid(headings, []).find(ADDRESS["resi"])


def names_a_quantity(headings: list[str]) -> bool:
    """Whether one of these is the heading of a known quantity."""
    return any(read_heading(heading).quantity for heading in headings)


def is_data(cells: list[str], residues: list[int]) -> bool:
    """Whether a row has a residue in one of the columns `residues`, and a number in another."""
    numbers = {i for i, text in enumerate(cells) if value_and_error(text)[0] is not None}
    return any(label(cell(cells, i)) and numbers - {i} for i in residues)


def bare_headings(cells: list[str]) -> list[str]:
    """Headings for a row of residue, value and perhaps error; none for any other row.

    A residue's name may stand beside its number.
    """
    cells = cells[: max((i + 1 for i, text in enumerate(cells) if text), default=0)]
    for address in (["resn", "resi"], ["resi", "resn"], ["resi"]):
        parts, values = dict(zip(address, cells)), cells[len(address) :]
        is_address = label(parts.get("resi", "")) and residue_name(parts.get("resn", "X"))
        if is_address and values and all(number(text) is not None for text in values):
            if len(values) > 2:
                raise FlexError(
                    f"it has {len(cells)} columns and no headings; "
                    "add a first line that names them, such as: resi R1 R1_err R2 R2_err"
                )
            return [*address, "value", "error"][: len(cells)]
    return []


def no_headings(column: str) -> FlexError:
    """The error for a file in which no table was found."""
    wanted = f"a column {column!r}" if column else "a column of values (such as S2, NOE or RMSF)"
    return FlexError(
        f"found no headings with a residue number (resi) and {wanted}, with rows below them; "
        "head the columns so"
    )
