"""Order parameters, relaxation and chemical shifts from NMR-STAR 3, through pynmrstar."""

from __future__ import annotations

import logging
import math
from collections import defaultdict
from typing import Any, NamedTuple

from ...errors import FlexError, require
from ...profiles.quantities import NOE, R1, R2, S2, Quantity
from ..cells import label, number, number_or_nan, residue_name
from ..headings import SHIFT, read_heading
from ..records import Measurements, Record
from ..units import is_typical, spelled
from .source import Source

Tags = dict[str, str]


class Loop(NamedTuple):
    """Where a category of loop keeps its values. Tags are in lower case."""

    quantity: Quantity | None  # None where the list itself names it
    value: str
    error: str
    unit: str = ""


_LOOPS = {
    "_order_param": Loop(S2, "order_param_val", "order_param_val_fit_err"),
    "_heteronucl_noe": Loop(NOE, "val", "val_err"),
    "_t1": Loop(R1, "val", "val_err", "t1_val_units"),
    "_t2": Loop(R2, "t2_val", "t2_val_err", "t2_val_units"),
    "_auto_relaxation": Loop(
        None, "auto_relaxation_val", "auto_relaxation_val_err", "relaxation_val_units"
    ),
    "_atom_chem_shift": Loop(SHIFT, "val", "val_err"),
}
_EMPTY = (".", "?", "", None)
_OTHER_FORM = {"s": "1/s", "1/s": "s"}

# Left to itself, it prints a line for every flaw in the tags that are not read here.
logging.getLogger("pynmrstar").addHandler(logging.NullHandler())


def recognises(source: Source) -> bool:
    """Whether a file has save frames."""
    return bool(source.find(r"^[ \t]*save_\S"))


def read(source: Source) -> list[Measurements]:
    """One list for each loop of values, named after its save frame."""
    pynmrstar = require("pynmrstar", "Reading NMR-STAR files")
    try:
        entry = pynmrstar.Entry.from_string(source.text + "\n")
    except (ValueError, IndexError, KeyError) as error:
        raise FlexError(f"it is not valid NMR-STAR 3: {error}") from error
    loops = [(frame, str(loop.category).lower(), loop) for frame in entry for loop in frame]
    sequences = [
        row for _, kind, loop in loops if kind == "_entity_comp_index" for row in _rows(loop)
    ]
    lists = [_list(frame, _LOOPS[kind], loop) for frame, kind, loop in loops if kind in _LOOPS]
    lists = [found for found in lists if found.quantity and found.records]
    if not lists:
        raise FlexError("it has no order parameters, R1, R2, NOE or chemical shifts")
    lists = [
        _with_sequence(found, sequences) if found.quantity == SHIFT else found for found in lists
    ]
    return _with_true_units([_with_copies(found, lists) for found in lists])


def _rows(loop: Any) -> list[Tags]:
    """A loop's rows. Of an NOE's two atoms, the first stands for both."""
    tags = [tag.lower().removesuffix("_1") for tag in loop.tags]
    return [{tag: cell for tag, cell in zip(tags, row) if cell not in _EMPTY} for row in loop.data]


def _list(frame: Any, kind: Loop, loop: Any) -> Measurements:
    about = {tag.lower(): value for tag, value in frame.tags if value not in _EMPTY}
    quantity = kind.quantity or read_heading(about.get("common_relaxation_type_name", "")).quantity
    records: dict[tuple[str, ...], Record] = {}
    for row in _rows(loop):
        residue = label(row.get("comp_index_id") or row.get("seq_id") or row.get("auth_seq_id", ""))
        value = number(row.get(kind.value, ""))
        if residue and value is not None:
            record = Record(
                residue.resi,
                value,
                residue_name(row.get("comp_id") or row.get("auth_comp_id", "")),
                number_or_nan(row.get(kind.error, "")),
                atom=row.get("atom_id", ""),
                molecule=f"{row.get('entity_id', 1)}.{row.get('entity_assembly_id', 1)}",
            )
            atom = "N" if quantity != SHIFT and record.atom in ("H", "HN") else record.atom
            records.setdefault((record.molecule, record.resi, atom), record)
    field = number(about.get("spectrometer_frequency_1h", ""))
    return Measurements(
        list(records.values()),
        quantity,
        frame.name,
        about.get(kind.unit, ""),
        is_inverse=bool(kind.quantity and kind.quantity.inverse_units),
        field=field / 1e6 if field and field > 1e6 else field,  # some deposit it in Hz
        conditions=about.get("sample_condition_list_label", ""),
    )


def _entity(molecule: str) -> str:
    return molecule.partition(".")[0]


def _with_copies(found: Measurements, lists: list[Measurements]) -> Measurements:
    """Where the entry has values for several copies of an entity, each gets its own chain."""
    molecules = {r.molecule for one in lists if one.quantity == found.quantity for r in one.records}
    copies = defaultdict(list)
    for molecule in sorted(molecules, key=lambda name: (len(name), name)):
        copies[_entity(molecule)].append(molecule)
    place = {name: (i, len(names)) for names in copies.values() for i, name in enumerate(names)}
    return found._replace(records=[r._replace(copy=place[r.molecule]) for r in found.records])


def _with_sequence(found: Measurements, sequences: list[Tags]) -> Measurements:
    """Shifts after a record without a value for each residue, assigned or not."""
    residues = [
        Record(row["id"], math.nan, residue_name(row.get("comp_id", "")), molecule=molecule)
        for molecule in dict.fromkeys(record.molecule for record in found.records)
        for row in sequences
        if row.get("entity_id", "1") == _entity(molecule) and row.get("id", "").isdecimal()
    ]
    return found._replace(records=[*residues, *found.records])


def _with_true_units(lists: list[Measurements]) -> list[Measurements]:
    """Depositors often put rates under the unit s, or times under s-1.

    T2 shows that, being far from 1 s. T1 cannot, so it is taken to be mislabelled alike.
    """
    swapped = {
        spelled(found.unit)
        for found in lists
        if found.quantity == R2
        and not is_typical(found, found.unit)
        and is_typical(found, _OTHER_FORM.get(spelled(found.unit), "?"))
    }
    return [_with_true_unit(found, swapped) for found in lists]


def _with_true_unit(found: Measurements, swapped: set[str]) -> Measurements:
    if found.quantity not in (R1, R2):
        return found
    stated = spelled(found.unit)
    other = _OTHER_FORM.get(stated, "")
    likeliest = [other, stated] if stated in swapped else [stated, other]
    for unit in filter(None, [*likeliest, "s", "1/s", "ms"]):
        if is_typical(found, unit):
            if unit == stated:
                return found
            note = f"read {found.name} as in {unit}; the file says {found.unit or 'no unit'}"
            return found._replace(unit=unit).noting(note)
    return found
