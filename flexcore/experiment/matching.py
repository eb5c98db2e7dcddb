"""Put a file's values on the right residues or atoms of a structure, or refuse."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ..errors import FlexError
from ..profiles.profile import Profile
from ..structure import Structure
from ..wording import counted
from .chains import place_on_chains
from .records import Measurements, Record
from .sites import rows_for

_MOST_IMPOSSIBLE = 0.2  # of the values; with more, they are of another quantity
_LARGEST = 1e9  # PyMOL keeps b in single precision


def match(
    found: Measurements, structure: Structure, chosen: np.ndarray, offset: int | None = None
) -> Profile:
    """A profile with NaN where the file has no value, on the chains that have `chosen` residues.

    Parameters
    ----------
    found : with a quantity, and in its unit
    chosen : bool array, shape (residues,)
    offset : added to the file's numbers, in place of a search by sequence
    """
    assert found.quantity
    found = _plausible(found._replace(records=_of_object(found.records, structure)))
    groups: dict[tuple[str, ...], list[Record]] = defaultdict(list)
    for record in found.records:
        groups[record.segi, record.chain, record.molecule].append(record)
    placed: list[tuple[int, Record]] = []
    notes, failures = list(found.notes), []
    for group in groups.values():
        taken = {residue for residue, _ in placed}
        part, is_alone = found._replace(records=group), len(groups) == 1
        try:
            placements = place_on_chains(part, structure, chosen, offset, is_alone, taken)
        except FlexError as error:
            failures.append(error)
            continue
        for rows, note in placements:
            placed += [(row, record) for row, record in zip(rows.tolist(), group) if row >= 0]
            notes.append(note)
    if not any(chosen[residue] for residue, _ in placed):
        raise (
            failures[0]
            if failures
            else FlexError("the file has no value for the selected residues")
        )
    notes += [f"left out: {failure}" for failure in failures]
    return _profile(found._replace(notes=tuple(filter(None, notes))), structure, placed)


def _profile(
    found: Measurements, structure: Structure, placed: list[tuple[int, Record]]
) -> Profile:
    assert found.quantity
    atoms, on_rows, notes = rows_for(found, structure, placed)
    by_row: dict[int, Record] = {}
    for row, record in on_rows:
        if by_row.setdefault(row, record).value != record.value:
            raise FlexError(
                f"the file has several values for residue {record.resi} {record.atom}".rstrip()
                + "; keep one, or add a chain column"
            )
    first = on_rows[0][1]
    nothing = Record("", np.nan, model=first.model, origin=first.origin)
    count = len(structure if atoms is None else atoms)
    rows = [by_row.get(row, nothing) for row in range(count)]
    values, errors, spread = np.array([(r.value, r.error, r.spread) for r in rows]).T
    profile = Profile.of(structure, values, found.quantity, first.origin, first.model, atoms)
    return replace(
        profile,
        models=np.array([record.model for record in rows], object),
        origins=np.array([record.origin for record in rows], object),
        observable=profile.observable & [record.observable for record in rows],
        uncertainty=np.abs(errors) if np.isfinite(errors).any() else None,
        spread=spread if np.isfinite(spread).any() else None,
        version=found.version or profile.version,
    ).noting(*found.notes, *notes)


def _of_object(records: list[Record], structure: Structure) -> list[Record]:
    objects = list(dict.fromkeys(record.object for record in records))
    if len(objects) == 1:
        return records
    own = [record for record in records if record.object == structure.ids.object[0]]
    if not own:
        raise FlexError(
            f"the file has values for several objects ({', '.join(objects[:5])}); "
            "rename this one to the one that it is"
        )
    return own


def _plausible(found: Measurements) -> Measurements:
    assert found.quantity
    low, high = np.clip(found.quantity.valid, -_LARGEST, _LARGEST).tolist()
    odd = [record for record in found.records if not low <= record.value <= high]
    if not odd:
        return found
    if len(odd) > _MOST_IMPOSSIBLE * len(found.records):
        raise FlexError(
            f"residue {odd[0].resi} has {odd[0].value:g}, and {len(odd) - 1} more lie outside what "
            f"{found.quantity.label} can be; check the unit, or say what they are, as in "
            "column=HEADING, quantity=b"
        )
    listing = ", ".join(f"{record.resi} ({record.value:g})" for record in odd[:5])
    kept = [record for record in found.records if low <= record.value <= high]
    return found._replace(records=kept).noting(
        f"left out {counted(len(odd), 'impossible value')}: {listing}"
    )
