"""A structure file with a profile in its B column, and otherwise as it was."""

from __future__ import annotations

import math
from typing import Union

import numpy as np

from ..errors import FlexError
from ..profiles.on_atoms import rows_for_atoms
from ..profiles.profile import Profile
from ..structure.molecule import Molecule
from .cif_text import CifText
from .conversion import as_cif, as_pdb
from .pdb_text import PdbText
from .structures import StructureFile, parse_structure

Text = Union[PdbText, CifText]
_FORMATS: dict[str, type[Text]] = {".pdb": PdbText, ".cif": CifText}
SUFFIXES = tuple(_FORMATS)
_LABEL = "pymol-flex "
_DIGITS = 6  # that a PDB file's B column holds


def painted(
    text: bytes, file: StructureFile, molecule: Molecule, state: int, profile: Profile, suffix: str
) -> bytes:
    """A file's text with new B values and a remark, and without anisotropic B.

    Viewers would draw the old ellipsoids in place of the new B. Atoms without a value keep theirs.

    Parameters
    ----------
    text, file : the file's content, and what was read from it
    molecule, state : `file.molecule(state)`, and that state
    profile : values for the molecule's residues or atoms
    suffix : one of `SUFFIXES`; a file of the other format is converted first
    """
    is_pdb = file.parsed.input_format.name == "Pdb"
    if suffix == ".pdb" and not is_pdb:
        text = as_pdb(file.parsed)
    elif suffix == ".cif" and is_pdb:
        text = as_cif(file.parsed)
    remark = f"{profile.version}: B is {profile.quantity.key}, {profile.origin} by {profile.model}"
    form = _FORMATS[suffix]
    records = form(form(text).marked(_LABEL, remark))

    values = np.concatenate([_on_atoms(profile, molecule, n) for n in range(molecule.count)])
    first = file.rows(state - 1).start if state else 0
    by_record = np.full(len(records), np.nan)
    by_record[_record_of_each_atom(records)[first : first + len(values)]] = values
    return records.with_b(
        [form.number(value) if math.isfinite(value) else None for value in by_record.tolist()]
    )


def _on_atoms(profile: Profile, molecule: Molecule, state: int) -> np.ndarray:
    """The value of each raw atom of a state, counting from 0; NaN where there is none."""
    try:
        structure = molecule.state(state)
    except FlexError:  # a model of an assembly may hold only DNA
        return np.full(len(molecule.read(state).xyz), np.nan)
    if profile.atom is None:
        profile = profile.on(structure.ids)
    atoms = molecule.read(state) if state else molecule.atoms
    rows = rows_for_atoms(profile, structure, atoms, structure.owner)
    return np.append(profile.values, np.nan)[rows]


def _record_of_each_atom(records: Text) -> np.ndarray:
    """Where in the file each atom that is read from it stands.

    Reading gathers the scattered atoms of a residue, and stops at END. So the records are numbered
    in their B column, as many digits at a time as it holds, and the file is read again.
    """
    numbers, parts = np.arange(len(records)), []
    for place in range(0, len(str(len(records))), _DIGITS):
        digits = numbers // 10**place % 10**_DIGITS
        numbered = parse_structure(records.with_b([b"%d" % d for d in digits.tolist()]), "")
        parts.append(np.array(numbered.flat.b_iso, np.intp) * 10**place)
    return np.sum(parts, 0)
