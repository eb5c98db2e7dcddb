"""The output (mfout) of Palmer's Modelfree 4.

It is STAR with nested loops, which pynmrstar does not read. In the blocks that matter, a line such
as "R1 (1/s) 500.13" or "S2 ()" heads rows of residue, value, error and flag, and stop_ ends them.
"""

from __future__ import annotations

import re

from ...errors import FlexError
from ..cells import number, number_or_nan
from ..headings import read_heading
from ..records import Measurements, Record
from .source import Source

_PARAMETER = re.compile(r"\s*(?P<name>[A-Za-z]\w*) +\((?P<unit>[^)]*)\) *(?P<field>[\d.]*)\s*")
_ROW = re.compile(r"\s*(?P<resi>-?\d{1,9}) +(?P<value>\S+) +(?P<error>\S+) +(?P<flag>[01])\b.*")
_RATES = "data_relaxation"


def recognises(source: Source) -> bool:
    """Whether a file states Modelfree's version."""
    return bool(source.find(r"^[ \t]*_modelfree_version\b"))


def read(source: Source) -> list[Measurements]:
    """Its fitted parameters, and the rates that they were fitted to."""
    lists: list[Measurements] = []
    block = ""
    records: list[Record] | None = None
    for line_number, line in source.lines:
        parameter, row = _PARAMETER.fullmatch(line), _ROW.fullmatch(line)
        if line.startswith("data_"):
            block, records = line.strip(), None
        elif parameter and block.startswith((_RATES, "data_model_")):
            records = []
            if _is_wanted(parameter["name"], source.column):
                lists.append(_described(records, parameter, block))
        elif records is not None and re.match(r"\s*-?\d", line):
            value = number(row["value"]) if row else None
            if not row or value is None:
                raise FlexError(f"line {line_number}: expected a residue, value, error and flag")
            # A rate with flag 0 was not measured. A parameter with flag 0 was held fixed.
            if block != _RATES or row["flag"] == "1":
                records.append(Record(row["resi"], value, error=number_or_nan(row["error"])))
    return lists


def _is_wanted(name: str, column: str) -> bool:
    return name.lower() == column.lower() if column else read_heading(name).is_exact


def _described(records: list[Record], parameter: re.Match[str], block: str) -> Measurements:
    name, unit, field = parameter["name"], parameter["unit"], number(parameter["field"])
    heading = read_heading(f"{name} ({unit})" if unit else name)
    where = f"at {field:g} MHz" if field else f"of {block.removeprefix('data_')}"
    quantity = heading.quantity or heading.as_own_quantity()
    return Measurements(records, quantity, f"{name} {where}", unit, field=field)
