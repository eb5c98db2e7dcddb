"""Which atom a value belongs to: a backbone amide, a methyl group or any named atom."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..errors import FlexError
from ..profiles.quantities import S2, S2_AXIS
from ..structure import Structure
from ..structure.chemistry import ATOM_ALIASES, LETTERS, residue_type
from ..structure.side_chains import METHYL_CARBONS, SPELLINGS
from ..wording import counted
from .records import Measurements, Record

_AMIDE = re.compile(r"(?:(?:15N|N15|1H|N|H)[-_ ]?){0,3}")
_FROM_GREEK = str.maketrans("ΑΒΓΔΕ", "ABGDE")
_SPELLED_OUT = {"BETA": "B", "GAMMA": "G", "DELTA": "D", "EPSILON": "E"}
# The carbon, one of its hydrogens or a pseudo-atom; then the position, and which branch.
_METHYL = re.compile(r"[123]?[CHQMD]?(?P<position>[BGDE])(?P<branch>[123ABXY]?)[123]?[*#%]?")
_BRANCH = {"A": "1", "X": "1", "B": "2", "Y": "2"}
_METHYL_ROTATION = 1 / 9  # what spinning about its axis leaves of a C-H bond's S²


class Rows(NamedTuple):
    """A profile's rows: the structure's `atoms`, or None for its residues; and their records."""

    atoms: np.ndarray | None
    records: list[tuple[int, Record]]
    notes: tuple[str, ...] = ()


def rows_for(found: Measurements, structure: Structure, placed: list[tuple[int, Record]]) -> Rows:
    """From each record's residue to its row. One atom of each residue stands for the residue."""
    assert found.quantity
    names = {record.atom for record in found.records}
    is_methyl = found.quantity.site == "methyl"
    if not is_methyl and (names == {""} or (len(names) == 1 and not found.version)):
        return Rows(None, placed)
    of_residues = [(residue, record) for residue, record in placed if not record.atom]
    if not is_methyl and not found.version and 2 * len(of_residues) > len(placed):
        return Rows(None, of_residues, ("left out the rows of single atoms or side chains",))
    atoms = structure.protein_atoms
    letters = structure.letters[structure.residue[atoms]].tolist()
    standard = list(map(_standard_name, letters, structure.name[atoms].tolist()))
    if is_methyl:
        kept = [name in METHYL_CARBONS.get(letter, ()) for letter, name in zip(letters, standard)]
        atoms, standard = atoms[kept], list(compress(standard, kept))
    row_of: dict[int, dict[str, int]] = defaultdict(dict)
    for row, (residue, name) in enumerate(zip(structure.residue[atoms].tolist(), standard)):
        row_of[residue][name] = row
    records, lost = [], []
    for residue, record in placed:
        letter, own = structure.letters[residue], row_of[residue]
        if is_methyl:
            meant = methyl_carbons(letter, record.atom)
        else:
            meant = (_standard_name(letter, record.atom.upper()),) if record.atom else tuple(own)
        rows = [own[name] for name in meant if name in own]
        records += [(row, record) for row in rows]
        if not rows and (is_methyl or not record.atom.lstrip("123").startswith("H")):
            lost.append(f"{structure.ids.label(residue)} {record.atom}".rstrip())
    kind = "methyl group" if is_methyl else "atom"
    listing = f"{counted(len(lost), 'value')} on no {kind} of the structure ({', '.join(lost[:4])})"
    if not records:
        raise FlexError(
            f"found only {listing}; name each atom, such as CD1, in a column headed atom"
        )
    return Rows(atoms, records, (f"left out {listing}",) if lost else ())


def _standard_name(letter: str, atom: str) -> str:
    return SPELLINGS.get((letter, atom)) or ATOM_ALIASES.get(atom, atom)


def methyl_carbons(letter: str, atom: str) -> tuple[str, ...]:
    """The methyl carbons that CD1, HD11, QD1, δ1 or the like means in a type of residue.

    Without a branch, as in Leu CD, these are both. Without an atom, it is the only one, if so.
    """
    carbons = METHYL_CARBONS.get(letter, ())
    if not atom:
        return carbons if len(carbons) == 1 else ()
    found = _as_methyl(atom)
    if not found:
        return ()
    there = tuple(name for name in carbons if name.startswith("C" + found["position"]))
    branch = _BRANCH.get(found["branch"], found["branch"])
    is_methylene = letter == "I" and found["position"] + branch == "G1"
    if is_methylene:
        return ()
    return there if len(there) == 1 else tuple(name for name in there if name.endswith(branch))


def by_site(found: Measurements) -> list[Measurements]:
    """A list without the rows that are not of its quantity's site. Methyl S² becomes its own."""
    if found.fault or not found.quantity or found.quantity.site == "residue":
        return [found]
    if found.quantity.site == "methyl":
        return [_methyls(found, list(map(_code_as_atom, found.records)))]
    amides = [r._replace(atom="") for r in found.records if _AMIDE.fullmatch(r.atom.upper())]
    lists = [found._replace(records=amides)]
    if found.quantity == S2:
        methyls = [record for record in found.records if _is_methyl(record)]
        lists.append(_methyls(found._replace(quantity=S2_AXIS), methyls))
    if found.records and not any(part.records for part in lists):
        atoms = ", ".join(sorted({record.atom for record in found.records})[:5])
        fault = f"its {found.quantity.name} is of the atoms {atoms}, not of backbone amides"
        return [found._replace(fault=fault)]
    return [part for part in lists if part.records]


def _as_methyl(atom: str) -> re.Match[str] | None:
    name = atom.upper().translate(_FROM_GREEK)
    for word, letter in _SPELLED_OUT.items():
        name = name.replace(word, letter)
    first_of_pair = re.split(r"(?<=\w\w)-(?=[CHQM])", name)[0]
    return _METHYL.fullmatch(re.sub("[ _-]", "", first_of_pair))


def _is_methyl(record: Record) -> bool:
    if not record.atom:
        return False
    letters = LETTERS[residue_type(record.resn)] if record.resn else METHYL_CARBONS
    return any(methyl_carbons(letter, record.atom) for letter in letters)


def _code_as_atom(record: Record) -> Record:
    """In a list of methyls, the last letter of A28b is no insertion code."""
    if not record.atom and record.resi[-1] in "BGDE":
        return record._replace(resi=record.resi[:-1], atom=record.resi[-1])
    return record


def _methyls(found: Measurements, records: list[Record]) -> Measurements:
    found = found._replace(records=records)
    largest = max((record.value for record in records), default=1.0)
    if found.version or len(records) < 10 or largest > 1.3 * _METHYL_ROTATION:
        return found
    records = [
        r._replace(value=r.value / _METHYL_ROTATION, error=r.error / _METHYL_ROTATION)
        for r in records
    ]
    note = f"with none above {largest:g}, these are S² of C-H bonds; the axis has 9 times that"
    return found._replace(records=records).noting(note)
