"""Put a file's values on the right residues of a structure, or refuse."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ..errors import FlexError
from ..profiles.profile import Profile
from ..profiles.quantities import Quantity
from ..structure import Structure
from ..structure.chemistry import letters_of
from .numbering import Placement, place_records
from .records import Measurements, Record


def match(
    found: Measurements,
    structure: Structure,
    chosen: np.ndarray,
    quantity: Quantity,
    offset: int | None = None,
) -> Profile:
    """A profile with NaN where the file has no value, on the chains that have `chosen` residues.

    `offset` is added to the file's numbers, in place of a search by sequence.
    """
    records, notes = _plausible(_of_object(found.records, structure), quantity)
    chains = [rows for rows, _ in structure.sequences() if chosen[rows].any()]
    groups: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in records:
        groups[record.segi, record.chain].append(record)
    values, errors = np.full((2, len(structure)), np.nan)
    failures = []
    for (segi, chain), group in groups.items():
        try:
            candidates = _candidates(structure, chains, segi, chain, group, len(groups) == 1)
            for rows, note in _matches(structure, candidates, group, offset):
                hit = np.flatnonzero(rows >= 0)
                values[rows[hit]], errors[rows[hit]] = np.array(
                    [(r.value, r.error) for r in group]
                )[hit].T
                notes += [note] * bool(note)
        except FlexError as error:
            failures.append(error)
    if not np.isfinite(values[chosen]).any():
        raise (
            failures[0]
            if failures
            else FlexError("the file has no value for the selected residues")
        )
    notes += [f"left out: {failure}" for failure in failures]
    notes = [*found.notes, *dict.fromkeys(notes)]
    first = records[0]
    profile = Profile.of(structure, values, quantity, first.origin, first.model, notes=tuple(notes))
    return replace(profile, uncertainty=errors if np.isfinite(errors).any() else None)


def _of_object(records: list[Record], structure: Structure) -> list[Record]:
    objects = list(dict.fromkeys(record.object for record in records))
    if len(objects) == 1:
        return records
    own = [record for record in records if record.object in set(structure.ids.object[:1])]
    if not own:
        raise FlexError(
            f"the file has values for several objects ({', '.join(objects[:5])}); "
            "rename this one to the one that it is"
        )
    return own


def _plausible(records: list[Record], quantity: Quantity) -> tuple[list[Record], list[str]]:
    low, high = np.clip(quantity.valid, -1e9, 1e9)
    odd = [record for record in records if not low <= record.value <= high]
    if len(odd) > 0.2 * len(records):
        raise FlexError(
            f"residue {odd[0].resi} has {odd[0].value:g}, and {len(odd) - 1} more lie outside what "
            f"{quantity.label} can be; if these are B values, say quantity=b"
        )
    listing = ", ".join(f"{record.resi} ({record.value:g})" for record in odd[:5])
    kept = [record for record in records if low <= record.value <= high]
    return kept, [f"left out {len(odd)} impossible value(s): {listing}"] * bool(odd)


def _candidates(
    structure: Structure,
    chains: list[np.ndarray],
    segi: str,
    chain: str,
    group: list[Record],
    alone: bool,
) -> list[np.ndarray]:
    """The chains that a group of records may belong to."""
    ids = structure.ids
    named = [rows for rows in chains if ids.chain[rows[0]] == chain]
    exact = [rows for rows in named if ids.segi[rows[0]] == segi]
    if (chain and named) or (segi and exact):
        return exact or named
    has_names = any(record.resn for record in group)
    is_molecule = chain.startswith("entity ")
    if (chain or segi) and not is_molecule and not (alone and (has_names or len(chains) == 1)):
        raise FlexError(f"the file's chain {chain or segi} is not in the selection")
    if not has_names and len({"".join(structure.letters[rows]) for rows in chains}) > 1:
        raise FlexError(
            "the file has neither chain ids nor residue names; select the one chain that it is for"
        )
    return chains


def _matches(
    structure: Structure, candidates: list[np.ndarray], group: list[Record], offset: int | None
) -> list[Placement]:
    in_order = np.concatenate(candidates)
    labels = list(zip(structure.ids.resi[in_order], letters_of(structure.ids.resn[in_order])))
    letters = letters_of(np.array([record.resn for record in group]))
    if not offset and labels == list(zip((record.resi for record in group), letters)):
        return [Placement(in_order)]  # as saved from this structure, whose labels may repeat
    values: dict[str, float] = {}
    for record in group:
        if values.setdefault(record.resi, record.value) != record.value:
            raise FlexError(
                f"the file has several values for residue {record.resi}; "
                "keep one, or add a chain column"
            )
    matches, failures = [], []
    for rows in candidates:
        try:
            matches.append(place_records(structure, rows, group, offset))
        except FlexError as error:
            failures.append(error)
    if not matches:
        raise failures[0]
    return matches
