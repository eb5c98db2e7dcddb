"""Backbone order parameters from NMR-STAR 3, through pynmrstar."""

from __future__ import annotations

from typing import Any

from ...errors import FlexError, require
from ..records import Measurements, Record
from .tables import number

_AMIDE = {"N", "H", "HN", "NH"}
_EMPTY = (".", "?", "", None)


def read_nmrstar(text: str, which: str = "") -> Measurements:
    """The amide rows of one list: the first, or the one with this name or number."""
    pynmrstar = require("pynmrstar", "Reading NMR-STAR files")
    try:
        entry = pynmrstar.Entry.from_string(text)
    except (ValueError, IndexError, KeyError) as error:
        raise FlexError(f"it is not valid NMR-STAR 3: {error}") from error
    loops = [(frame.name, loop) for frame in entry for loop in frame]
    lists = {
        name: _amides(loop) for name, loop in loops if str(loop.category).lower() == "_order_param"
    }
    names = [name for name, records in lists.items() if records]
    if not names:
        raise FlexError("it has no backbone amide order parameters (an _Order_param loop)")
    numbered = {str(i): name for i, name in enumerate(names, 1)}
    name = numbered.get(which or "1", which)
    if name not in names:
        raise FlexError(f"it has no list {which!r}; choose from {_listing(numbered)}")
    others = {i: other for i, other in numbered.items() if other != name}
    note = f"read list {name}" + f"; others, for list=N: {_listing(others)}" * bool(others)
    return Measurements(lists[name], "s2", (note,))


def _listing(numbered: dict[str, str]) -> str:
    return ", ".join(f"{i} ({name})" for i, name in numbered.items())


def _amides(loop: Any) -> list[Record]:
    records: dict[tuple[str, str], Record] = {}
    for cells in loop.data:
        row = {tag.lower(): cell for tag, cell in zip(loop.tags, cells) if cell not in _EMPTY}
        resi, value = (
            row.get("comp_index_id", row.get("seq_id")),
            number(row.get("order_param_val", "")),
        )
        if row.get("atom_id", "N").upper() in _AMIDE and resi and value is not None:
            error = number(row.get("order_param_val_fit_err", ""))
            # Molecules of a complex are told apart like chains, but under no chain's name.
            molecule = f"entity {row.get('entity_id', 1)}"
            record = Record(resi, value, row.get("comp_id", ""), chain=molecule)
            records.setdefault(
                (molecule, resi), record if error is None else record._replace(error=error)
            )
    return list(records.values())
