"""Which chains of a structure the values of one molecule belong to."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from ..errors import FlexError
from ..structure import Structure
from ..structure.chemistry import letters_of
from .numbering import Placement, place_records
from .records import Measurements, Record

_MOST_OTHER_RESIDUES = 0.05  # of a simulation's list: ligands and ions after the protein


def place_on_chains(
    found: Measurements,
    structure: Structure,
    chosen: np.ndarray,
    offset: int | None,
    is_alone: bool,
    taken: set[int],
) -> list[Placement]:
    """Where the records of one chain or molecule belong: a placement for each chain that fits.

    Parameters
    ----------
    chosen : bool array, shape (residues,); only chains with some of these get values
    is_alone : whether the file has no other chain or molecule
    taken : the residues that its earlier molecules were put on
    """
    every = [rows for rows, _ in structure.sequences()]
    selected = [rows for rows in every if chosen[rows].any()]
    first = found.records[0]
    named = _named_chains(structure, selected, first)
    if first.copy[1] > 1:
        return _of_copy(found, structure, chosen, offset, every, taken)
    has_names = any(record.resn for record in found.records)
    may_be_renamed = is_alone and (has_names or len(selected) == 1)
    if (first.chain or first.segi) and not named and not may_be_renamed:
        raise FlexError(f"the file's chain {first.chain or first.segi} is not in the selection")
    if not offset:
        for chains in [named] if named else [selected, every]:
            placement = _in_order(found, structure, np.concatenate(chains), offset is None)
            if placement:
                return [placement._replace(rows=_within(placement.rows, selected))]
    if found.is_counted and offset is None:
        raise FlexError(
            f"the file counts residues from 1 ({first.resi} to {found.records[-1].resi}), and "
            f"they are not the {len(structure)} here; load the simulation's own structure, "
            "or select one chain and give offset=N"
        )
    sequences = {"".join(structure.letters[rows]) for rows in selected}
    if not named and not has_names and len(sequences) > 1:
        raise FlexError(
            "the file has neither chain ids nor residue names; select the one chain that it is for"
        )
    return _fitting(found, structure, chosen, offset, named or selected)


def _named_chains(
    structure: Structure, chains: list[np.ndarray], first: Record
) -> list[np.ndarray]:
    ids = structure.ids
    named = [rows for rows in chains if ids.chain[rows[0]] == first.chain]
    exact = [rows for rows in named if ids.segi[rows[0]] == first.segi]
    if first.chain:
        return exact or named
    return exact if first.segi else []


def _within(rows: np.ndarray, chains: list[np.ndarray]) -> np.ndarray:
    return np.where(np.isin(rows, np.concatenate(chains)), rows, -1)


def _in_order(
    found: Measurements, structure: Structure, rows: np.ndarray, may_count: bool
) -> Placement | None:
    """The placement of a file that lists these residues one by one, whose labels may repeat."""
    if any(record.atom for record in found.records):
        residues = [list(atoms) for _, atoms in groupby(found.records, lambda r: r.resi)]
    else:
        residues = [[record] for record in found.records]
    sizes = list(map(len, residues))
    numbers, names = [one[0].resi for one in residues], [one[0].resn for one in residues]
    own = structure.ids.resi[rows].tolist()
    if any(names):
        is_same = numbers == own and np.array_equal(letters_of(names), structure.letter[rows])
        return Placement(np.repeat(rows, sizes)) if is_same else None
    if numbers == own:
        return Placement(np.repeat(rows, sizes))
    counted = {str(place): row for place, row in enumerate(rows.tolist(), 1)}
    is_part = found.is_counted and own == list(counted)  # as in the simulation's own structure
    if not may_count or not (numbers == list(counted) or is_part):
        return None
    placed = np.array([counted.get(number, -1) for number in numbers])
    if np.count_nonzero(placed < 0) > max(_MOST_OTHER_RESIDUES * len(placed), 2):
        return None
    note = "" if is_part else f"the file counts the {len(rows)} residues from 1; placed in order"
    return Placement(np.repeat(placed, sizes), note)


def _fitting(
    found: Measurements,
    structure: Structure,
    chosen: np.ndarray,
    offset: int | None,
    chains: list[np.ndarray],
) -> list[Placement]:
    """A placement on each of the chains that the records fit; an error if there is none."""
    residues = {record.resi: record for record in found.records}
    place = {resi: index for index, resi in enumerate(residues)}
    residue_of_record = [place[record.resi] for record in found.records]
    once = found._replace(records=list(residues.values()))
    placements, failures = [], []
    for rows in chains:
        try:
            placement = place_records(structure, rows, chosen, once, offset)
            placements.append(placement._replace(rows=placement.rows[residue_of_record]))
        except FlexError as error:
            failures.append(error)
    if not placements:
        raise failures[0]
    return placements


def _of_copy(
    found: Measurements,
    structure: Structure,
    chosen: np.ndarray,
    offset: int | None,
    every: list[np.ndarray],
    taken: set[int],
) -> list[Placement]:
    """One of several molecules goes on the chain with its place among those that it may be."""
    first = found.records[0]
    index, count = first.copy
    if any(record.resn for record in found.records):
        placements = _fitting(found, structure, chosen, offset, every)
        if len(placements) >= count:
            placements = placements[index::count]
        else:
            placements = [one for one in placements if taken.isdisjoint(one.rows.tolist())][:1]
    else:
        chains = every if len(every) == count else [rows for rows in every if chosen[rows].any()]
        if len(chains) != count:
            raise FlexError(
                f"the file has {count} molecules without chain ids or residue names; "
                f"select the {count} chains that they are"
            )
        placements = _fitting(found, structure, chosen, offset, [chains[index]])
    if not placements:
        raise FlexError(f"no chain is left for molecule {index + 1} of the file's {count}")
    selected = [rows for rows in every if chosen[rows].any()]
    return [one._replace(rows=_within(one.rows, selected)) for one in placements]
