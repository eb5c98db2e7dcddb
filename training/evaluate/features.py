"""Features against other programs, and pockets against ligands."""

from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np

from flexcore.features import dssp, pockets, surface
from flexcore.structure import Structure
from flexcore.structure.molecule import Molecule

from . import programs

SMALLEST_LIGAND = 12  # heavy atoms
BURIED = 0.7  # the share of a ligand's area that the protein covers


def dssp_agreement(structure: Structure) -> np.ndarray:
    """For each residue that mkdssp assigns, whether we give it the same state."""
    with tempfile.TemporaryDirectory() as folder:
        programs.write_for_mkdssp(structure, Path(folder) / "protein.pdb")
        theirs = programs.mkdssp(Path(folder) / "protein.pdb")
    ours = dssp.dssp(structure)
    return np.array([dssp.STATES[ours[row]] == state for row, state in theirs.items()])


def area_agreement(structure: Structure) -> tuple[float, float]:
    """Against FreeSASA: the relative error of the whole area, and r over residues."""
    protein, theirs = structure.residue >= 0, np.zeros(len(structure.xyz))
    theirs[protein] = programs.freesasa(structure.xyz[protein], surface.radii(structure)[protein])
    areas = [
        surface.residue_areas(structure, a) for a in (surface.protein_areas(structure), theirs)
    ]
    return abs(areas[0].sum() / areas[1].sum() - 1), np.corrcoef(areas)[0, 1]


def ligand_places(molecule: Molecule) -> list[tuple[bool, bool]]:
    """For each ligand: whether it is buried, and whether half of it lies in a pocket or cavity."""
    structure, radius = molecule.structure, surface.radii(molecule.structure)
    group = np.where(structure.residue < 0, molecule.atoms.residue[structure.source], -1)
    ligands = [group == number for number in np.unique(group[group >= 0])]
    ligands = [ligand for ligand in ligands if ligand.sum() >= SMALLEST_LIGAND]
    found, places = pockets.find_pockets(structure) if ligands else [], []
    for ligand in ligands:
        xyz, both = structure.xyz[ligand], ligand | (structure.residue >= 0)
        bound = surface.atom_areas(structure.xyz[both], radius[both])[ligand[both]].sum()
        free = surface.atom_areas(xyz, radius[ligand]).sum()
        inside = np.any([pocket.contains(xyz) for pocket in found], 0)
        places.append((bound < (1 - BURIED) * free, inside.mean() >= 0.5))
    return places
