"""From a table's columns to lists of values, each with the quantity that its heading names."""

from __future__ import annotations

import math
from collections.abc import Iterable

from ...errors import FlexError
from ...profiles import origins
from ..cells import is_blank, number_or_nan, value_and_error
from ..headings import BACKBONE_SHIFTS, SHIFT, Heading, key_of, read_heading
from ..records import FROM_SHIFTS, Measurements, Record
from .addresses import Addresses, addresses_of
from .grid import ADDRESS_KEYS, Grid

_UNDECODED = "\N{REPLACEMENT CHARACTER}"


def lists_of(grid: Grid, column: str = "") -> list[Measurements]:
    """The columns of known quantities; without any, the only column of numbers.

    Parameters
    ----------
    column : the heading of the one column to read
    """
    table = addresses_of(grid)
    headings = {
        index: read_heading(text)
        for index, text in enumerate(table.grid.headings)
        if text and index not in table.columns.values()
    }
    atoms = {i: one.text for i, one in headings.items() if one.text.upper() in BACKBONE_SHIFTS}
    if len(atoms) > 1 and not column and not any(one.quantity for one in headings.values()):
        return [_shifts(table, atoms)]
    chosen = _asked_for(headings, column) if column else _unasked(table, headings)
    lists = [_read(table, headings, index) for index in chosen]
    return [_unless_ambiguous(found, lists) for found in lists]


def _shifts(table: Addresses, atoms: dict[int, str]) -> Measurements:
    """Columns that are headed CA, CB, N and so on hold those atoms' chemical shifts."""
    records = [record for record in table.records if record]  # the sequence
    for index, atom in atoms.items():
        records += [record._replace(atom=atom) for _, record in table.values(index)]
    return Measurements(records, SHIFT, "shifts")


def _asked_for(headings: dict[int, Heading], column: str) -> list[int]:
    wanted = read_heading(column)
    for is_meant in (
        lambda heading: heading.text == column,
        lambda heading: key_of(heading.text) == key_of(column),
        lambda heading: (heading.stem, heading.is_error) == (wanted.stem, wanted.is_error),
    ):
        found = [index for index, heading in headings.items() if is_meant(heading)]
        if found:
            return found
    _check_encoding(list(headings.values()))
    raise FlexError(f"it has no column {column!r}; its headings are {_listing(headings.values())}")


def _unasked(table: Addresses, headings: dict[int, Heading]) -> list[int]:
    known = {index: heading for index, heading in headings.items() if heading.quantity}
    others = {
        index: heading
        for index, heading in headings.items()
        if index not in known and not heading.is_error and _has_numbers(table.grid.column(index))
    }
    _check_encoding(list(others.values()))  # it may have been S²
    if known:
        return [index for index in known if not _has_plainer(known[index], list(known.values()))]
    others = {
        index: heading for index, heading in others.items() if heading.stem not in ADDRESS_KEYS
    }
    unnamed = [index for index, heading in others.items() if heading.is_unnamed]
    if len(others) > 1 and not unnamed:
        raise FlexError(
            f"it has the columns {_listing(others.values())}; choose one with column=HEADING"
        )
    return unnamed or list(others)


def _has_plainer(heading: Heading, known: list[Heading]) -> bool:
    """Whether another column of its quantity is the one meant: "S2" beside "S2 predicted"."""

    def rank(one: Heading) -> tuple[bool, ...]:
        return one.is_predicted, bool(one.derived_by), one.is_inverse, not one.is_exact

    alike = [one for one in known if (one.quantity, one.field) == (heading.quantity, heading.field)]
    return min(map(rank, alike)) < rank(heading)


def _read(table: Addresses, headings: dict[int, Heading], index: int) -> Measurements:
    heading = headings[index]
    quantity = heading.quantity or (None if heading.is_unnamed else heading.as_own_quantity())
    if quantity == SHIFT and "atom" not in table.columns:  # such as a change on binding
        quantity = heading.as_own_quantity()
    found = Measurements(
        [], quantity, heading.text, heading.unit, heading.is_inverse, heading.field
    )
    errors = table.grid.column(_error_column(headings, index))
    try:
        _check_encoding([heading])
        records = [
            record._replace(error=number_or_nan(errors[row]))
            if math.isnan(record.error)
            else record
            for row, record in table.values(index)
        ]
        _check_decimal_commas(heading, records)
    except FlexError as error:
        return found._replace(fault=str(error))
    if heading.derived_by:
        return found._replace(records=records).made_by(FROM_SHIFTS.format(heading.derived_by))
    if heading.is_predicted:
        records = [
            r._replace(model=heading.text, origin=origins.LOADED_PREDICTION) for r in records
        ]
    return found._replace(records=records)


def _error_column(headings: dict[int, Heading], index: int) -> int | None:
    """The errors named after a column, or else plain ones that can be no other column's."""
    errors = {at: heading for at, heading in headings.items() if heading.is_error}
    own = headings[index]
    named = [at for at, heading in errors.items() if heading.stem == own.stem]
    if named:
        return next((at for at in named if at > index), named[0])
    stems = {heading.stem for heading in headings.values() if not heading.is_error}
    if index + 1 in errors and errors[index + 1].stem not in stems:
        return index + 1
    is_alone = len(headings) - len(errors) == 1
    return next((at for at, heading in errors.items() if is_alone and not heading.stem), None)


def _unless_ambiguous(found: Measurements, lists: list[Measurements]) -> Measurements:
    alike = [
        one.name for one in lists if (one.quantity, one.field) == (found.quantity, found.field)
    ]
    if len(alike) == 1:
        return found
    if len(set(alike)) < len(alike):
        return found._replace(fault=f"several columns are headed {found.name}; keep or rename one")
    return found._replace(
        fault=f"several columns could be meant ({', '.join(alike)}); choose one with column=HEADING"
    )


def _has_numbers(cells: list[str]) -> bool:
    filled = [text for text in cells if not is_blank(text)]
    return 2 * sum(value_and_error(text)[0] is not None for text in filled) >= max(len(filled), 1)


def _check_decimal_commas(heading: Heading, records: list[Record]) -> None:
    """Between commas, 0,83 falls into a value of 0 and an error of 83."""
    is_whole = all(r.value.is_integer() and r.error.is_integer() for r in records)
    if heading.quantity and is_whole and 2 * sum(r.error > r.value for r in records) > len(records):
        raise FlexError(
            "its values are whole numbers with larger errors, as if commas marked both decimals "
            "and columns; save it with semicolons, or with decimal points"
        )


def _check_encoding(headings: list[Heading]) -> None:
    for heading in headings:
        if _UNDECODED in heading.text:
            raise FlexError(
                f"the heading {heading.text.replace(_UNDECODED, '?')} is not in the UTF-8 "
                "encoding; save the file as CSV UTF-8, or write the heading in plain letters"
            )


def _listing(headings: Iterable[Heading]) -> str:
    return ", ".join([heading.text for heading in headings][:12])
