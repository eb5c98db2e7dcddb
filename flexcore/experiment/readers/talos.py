"""NMRPipe tables: the predS2.tab and pred.tab of TALOS-N and TALOS+, and their input of shifts."""

from __future__ import annotations

import math

from ...errors import FlexError
from ...profiles.quantities import S2
from ..cells import residue_name
from ..headings import SHIFT
from ..records import FROM_SHIFTS, Measurements, Record
from .columns import lists_of
from .grid import Grid
from .source import Source

_VARS = r"^[ \t]*VARS[ \t]+(.*\bRESID\b.*)"
_NO_DATA = ("REMARK", "DATA", "VARS", "FORMAT", "NULLVALUE", "NULLSTRING", "#")
_NO_VALUE = 9999.0
# TALOS marks oxidised cysteine and protonated histidine by a small letter, or a sign.
_MARKS = "+-#"


def recognises(source: Source) -> bool:
    """Whether a VARS line names a column of residues."""
    return bool(source.find(_VARS))


def read(source: Source) -> list[Measurements]:
    """Its S², which TALOS derives from shifts, or its shifts."""
    found = source.find(_VARS)
    assert found
    headings, rows = found[1].split(), []
    for number, line in source.lines:
        cells = line.split()
        if not cells or cells[0].upper().startswith(_NO_DATA):
            continue
        if len(cells) != len(headings):
            raise FlexError(f"line {number} has {len(cells)} cells, but VARS names {len(headings)}")
        rows.append((number, [cell.rstrip(_MARKS) for cell in cells]))
    return [_finished(part, source) for part in lists_of(Grid(headings, rows), source.column)]


def _finished(found: Measurements, source: Source) -> Measurements:
    records = [record for record in found.records if record.value != _NO_VALUE]
    if found.quantity == SHIFT:
        return found._replace(records=[*_sequence(source), *records])
    if found.quantity == S2:  # it writes 0 for a residue without shifts
        records = [record for record in records if record.value]
    return found._replace(records=records).made_by(FROM_SHIFTS.format("TALOS-N"))


def _sequence(source: Source) -> list[Record]:
    """A record without a value for each residue of the DATA SEQUENCE lines."""
    first = source.find(r"^DATA +FIRST_RESID +(-?\d{1,9})")
    words = [line.split() for _, line in source.lines]
    letters = "".join("".join(line[2:]) for line in words if line[:2] == ["DATA", "SEQUENCE"])
    return [
        Record(str(number), math.nan, residue_name(letter))
        for number, letter in enumerate(letters, int(first[1]) if first else 1)
    ]
