"""The tables that relax's `value.write` and `relax_data.write` give."""

from __future__ import annotations

import re

from ...errors import FlexError
from ...profiles.quantities import own_quantity
from ..headings import read_heading
from ..records import Measurements
from .columns import lists_of
from .grid import Grid
from .source import Source

_HEADINGS = r"^#? *((?:mol_name +)?res_num +res_name +spin_num +spin_name +\S.*)"


def recognises(source: Source) -> bool:
    """Whether a file has relax's columns for a spin."""
    return bool(source.find(_HEADINGS))


def read(source: Source) -> list[Measurements]:
    """Its values. A comment says what they are; without it they are merely values."""
    found = source.find(_HEADINGS)
    assert found
    headings, rows = found[1].split(), []
    for number, line in source.lines:
        cells = line.split()
        if not cells or cells[0].startswith("#") or cells == headings:
            continue
        if len(cells) != len(headings):
            raise FlexError(f"line {number} has {len(cells)} cells under {len(headings)} headings")
        rows.append((number, cells))
    # The molecule's name is no chain id, but it keeps molecules apart just as well.
    renamed = {"mol_name": "segi", "spin_num": ""}
    grid = Grid([renamed.get(heading.lower(), heading) for heading in headings], rows)
    return [_by_molecule(_described(part, source)) for part in lists_of(grid, source.column)]


def _described(found: Measurements, source: Source) -> Measurements:
    if found.quantity:
        return found
    comment = source.find(r"^# *Parameter description: *(.*\w)")
    description = comment[1] if comment else ""
    # "S2f, the faster motion ... order parameter": what stands before a comma is the symbol.
    heading = read_heading(re.sub(r"^The |,.*| \(.*=.*", "", description))
    if heading.quantity:
        return found._replace(quantity=heading.quantity, unit=heading.quantity.unit)
    if description:
        return found._replace(quantity=heading.as_own_quantity())
    return found._replace(quantity=own_quantity("value"))


def _by_molecule(found: Measurements) -> Measurements:
    names = list(dict.fromkeys(record.segi for record in found.records))
    records = [
        r._replace(segi="", molecule=r.segi, copy=(names.index(r.segi), len(names)))
        for r in found.records
    ]
    return found._replace(records=records)
