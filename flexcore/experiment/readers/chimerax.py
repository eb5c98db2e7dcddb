"""Attribute files of ChimeraX and Chimera, among them those that `flex_save` writes."""

from __future__ import annotations

import re
from collections import defaultdict

from ...errors import FlexError
from ..records import Measurements
from . import columns, saved
from .grid import Grid, Row
from .source import Source

_ASSIGNMENT = re.compile(
    r"\s+(?P<model>#[\d.]+)? ?(?:/(?P<chain>[^:\s]*))? ?:(?P<resi>-?\d+[A-Za-z]?)"
    r"(?:\.(?P<chimera_chain>\w*))? ?(?:@(?P<atom>[^\s,]+))?\s+(?P<value>\S+)\s*"
)
# Comments that `flex_save` writes. Each holds until the next of its kind.
_SAVED = ("quantity", "label", "unit", "high_is_flexible", "model", "origin", "version")
_COMMENT = re.compile(rf"# (?:({'|'.join(_SAVED)}|sequence):|(pymol-flex)) ?(.*)")
_ADDRESS = ["chain", "resi", "atom"]


def recognises(source: Source) -> bool:
    """Whether a file has the control line that names an attribute."""
    return bool(source.find("^attribute:"))


def read(source: Source) -> list[Measurements]:
    """One list for each attribute of each model."""
    about = dict.fromkeys((*_SAVED, "sequence"), "")
    attribute = ""
    rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for number, line in source.lines:
        comment, found = _COMMENT.fullmatch(line), _ASSIGNMENT.fullmatch(line)
        if comment:
            about[comment[1] or "version"] = comment[3].strip()
        elif line.lower().startswith("attribute:"):
            attribute = line.partition(":")[2].strip()
        elif found:
            chain = (found["chain"] or found["chimera_chain"] or "").strip("?")
            cells = [chain, found["resi"], found["atom"] or "", found["value"]]
            cells += [about[name] for name in _SAVED]
            rows[attribute, found["model"] or ""].append((number, cells))
        elif line[:1].isspace() and line.strip():
            raise FlexError(f"line {number}: expected a tab, /CHAIN:NUMBER, a tab and a value")
    lists = []
    for (attribute, model), own in rows.items():
        if about["version"] and about["quantity"]:
            parts = saved.lists_of(
                _named(Grid([*_ADDRESS, "value", *_SAVED], own), about["sequence"])
            )
        elif source.column.lower() in ("", attribute.lower()):
            plain = [(number, cells[: -len(_SAVED)]) for number, cells in own]
            parts = columns.lists_of(Grid([*_ADDRESS, attribute], plain), attribute)
        else:
            continue
        lists += [part._replace(name=f"{attribute} {model}".strip()) for part in parts]
    return lists


def _named(grid: Grid, sequence: str) -> Grid:
    """The table with the residue names that a comment lists, unless rows were edited since."""
    places = list(zip(grid.named("chain"), grid.named("resi")))
    residues = dict.fromkeys(places)
    if len(residues) != len(sequence):
        return grid
    letters = dict(zip(residues, sequence))
    rows = [(n, [*cells, letters[place]]) for (n, cells), place in zip(grid.rows, places)]
    return Grid([*grid.headings, "resn"], rows)
