"""Altered copies of real structures."""

from dataclasses import replace

import numpy as np

from flexcore.structure.molecule import Molecule

KEPT = {"trace": ("CA",), "backbone": ("N", "CA", "C", "O")}


def single(atoms, source=None):
    """A molecule of one state, with the cell of `source`."""
    if source is None:
        return Molecule(1, lambda _: atoms)
    return Molecule(1, lambda _: atoms, crystal=source.crystal)


def atoms_of(molecule, residues):
    """Which raw atoms belong to a mask of residues."""
    return np.append(residues, False)[molecule.structure.owner]


def only(molecule, residues):
    return single(molecule.atoms.take(np.flatnonzero(atoms_of(molecule, residues))))


def stripped(molecule, residues, how):
    """Residues cut to a trace, a backbone or "stubs" with CB, or to stubs named ALA or UNK."""
    atoms, is_hit = molecule.atoms, atoms_of(molecule, residues)
    if how in ("ALA", "UNK"):
        resn = atoms.residues.resn.copy()
        resn[atoms.residue[is_hit]] = how
        atoms = replace(atoms, residues=atoms.residues._replace(resn=resn))
    is_kept = atoms.named(*KEPT.get(how, ("N", "CA", "C", "O", "CB")))
    return single(atoms.take(np.flatnonzero(~is_hit | is_kept)), molecule)
