"""Parts of a molecule, and copies of it in which a part has fewer atoms."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from flexcore.structure.atoms import Atoms
from flexcore.structure.molecule import Molecule

from .augment import KEPT_ATOMS

_STUB = (*KEPT_ATOMS["backbone"], "CB")


def single(atoms: Atoms, source: Molecule | None = None) -> Molecule:
    """A molecule of one state, with the cell of any `source`."""
    if source is None:
        return Molecule(1, lambda _: atoms)
    return Molecule(1, lambda _: atoms, crystal=source.crystal)


def only(molecule: Molecule, residues: np.ndarray) -> Molecule:
    """The residues under a mask, without ligands."""
    return single(molecule.atoms.take(np.flatnonzero(_atoms_of(molecule, residues))))


def stripped(molecule: Molecule, residues: np.ndarray, how: str) -> Molecule:
    """The molecule with the residues under a mask cut down.

    `how` is "trace", "backbone", "stubs" (which keep CB), or "ALA" or "UNK" for stubs so named.
    """
    atoms, is_hit = molecule.atoms, _atoms_of(molecule, residues)
    if how in ("ALA", "UNK"):
        resn = atoms.residues.resn.copy()
        resn[atoms.residue[is_hit]] = how
        atoms = replace(atoms, residues=atoms.residues._replace(resn=resn))
    is_kept = atoms.named(*KEPT_ATOMS.get(how, _STUB))
    return single(atoms.take(np.flatnonzero(~is_hit | is_kept)), molecule)


def _atoms_of(molecule: Molecule, residues: np.ndarray) -> np.ndarray:
    return np.append(residues, False)[molecule.structure.owner]
