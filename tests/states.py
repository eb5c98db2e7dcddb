"""Made-up ensembles, trajectories and assemblies."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from flexcore.structure.atoms import Atoms
from flexcore.structure.boxes import Lattice
from flexcore.structure.groups import group_mean
from flexcore.structure.molecule import Molecule


def of_frames(atoms, frames, box=None, **more):
    """A molecule whose states are these coordinates; `box` is a cell or a function of the state."""
    box_of = box if callable(box) else lambda _: box
    return Molecule(len(frames), lambda i: replace(atoms, xyz=frames[i]), box=box_of, **more)


def turned(xyz, axis, degrees, centre=(0, 0, 0)):
    turn = Rotation.from_rotvec(np.radians(degrees) * np.divide(axis, np.linalg.norm(axis)))
    return turn.apply(xyz - centre) + centre


def shaken(xyz, count, noise=0.05, seed=0):
    return list(xyz + np.random.default_rng(seed).normal(0, noise, (count, *xyz.shape)))


def tumbled(frames, step, seed=0):
    """Each frame turned at random, on a random walk with this step in Å."""
    rng = np.random.default_rng(seed)
    places = np.cumsum(rng.normal(0, step, (len(frames), 3)), 0)
    turns = Rotation.from_quat(rng.normal(size=(len(frames), 4)))
    return [turns[i].apply(xyz - xyz.mean(0)) + places[i] for i, xyz in enumerate(frames)]


def bent(molecule, xyz, row, axis, degrees):
    """The coordinates with all residues past `row` turned about its C-alpha."""
    structure = molecule.structure
    pivot = structure.at_ca(xyz)[row]
    return np.where((structure.owner > row)[:, None], turned(xyz, axis, degrees, pivot), xyz)


def of_states(states, **more):
    return Molecule(len(states), states.__getitem__, **more)


def chains_of(molecule, *names):
    atoms = molecule.atoms
    return atoms.take(np.flatnonzero(np.isin(atoms.residues.chain, names)[atoms.residue]))


def as_one(states):
    """States as the chains of a single one."""
    renamed = [
        replace(atoms, residues=atoms.residues._replace(segi=atoms.residues.segi + str(number)))
        for number, atoms in enumerate(states)
    ]
    return of_states([Atoms.joined(renamed)])


def wrapped(xyz, cell, unit=None):
    """Each atom put into the box, or each group of atoms with one `unit` number, by its centre."""
    edges = Lattice.of(cell).edges
    centres = xyz if unit is None else group_mean(unit, xyz, np.ones(len(unit)))[unit]
    return xyz - np.floor(centres @ np.linalg.inv(edges)) @ edges
