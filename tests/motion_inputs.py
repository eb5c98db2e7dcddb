"""Molecules for the tests of elastic networks, cut and joined from small real ones."""

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from flexcore.structure.atoms import Atoms
from flexcore.structure.molecule import Molecule
from tests.support import molecule
from training.datasets.augment import TAIL, with_tail


def of_atoms(*parts, b=None):
    atoms = Atoms.joined(parts)
    return Molecule(1, lambda _: atoms, b)


def residues(source, rows):
    """The raw atoms of some of a molecule's residues."""
    return source.atoms.take(np.flatnonzero(np.isin(source.structure.owner, rows)))


def moved(atoms, shift, chain="Z"):
    """A shifted copy, as another chain."""
    ids = atoms.residues._replace(chain=np.full(len(atoms.residues.chain), chain, object))
    return replace(atoms, xyz=atoms.xyz + shift, residues=ids)


def with_long_tail(length=60):
    """il2 with an extended tail, and which of its residues are the tail."""
    core = molecule("il2")
    tailed = of_atoms(with_tail(core.atoms, core.structure, length, np.random.default_rng(0), 1))
    is_tail = np.char.startswith(tailed.structure.ids.resi.astype(str), TAIL)
    assert is_tail.sum() == length
    return tailed, is_tail


def bonds_of(source):
    """Pairs of raw heavy atoms that lie a covalent bond apart."""
    structure = source.structure
    return structure.source[cKDTree(structure.xyz).query_pairs(2.1, output_type="ndarray")]


def subspace_overlap(first, second):
    """From 0 to 1, how much of the modes `first` lies within the modes `second`."""
    a, b = (np.linalg.qr(modes.reshape(len(modes), -1).T)[0] for modes in (first, second))
    return np.sqrt(np.sum((a.T @ b) ** 2) / len(first))
