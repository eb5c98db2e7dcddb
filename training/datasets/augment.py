"""Altered copies of a structure: fewer atoms, or a long loose tail as predicted models have."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from flexcore.structure import CA, C, N, O, Structure
from flexcore.structure.atoms import Atoms
from flexcore.structure.residues import ResidueIds
from flexcore.structure.vectors import unit

TAIL = "tail"  # the resi of added residues starts with this
KEPT_ATOMS = {"backbone": ("N", "CA", "C", "O"), "trace": ("CA",)}
_BONDS = (1.33, 1.46, 1.52)  # to N, CA and C
_ANGLES = np.radians([116.5, 121.7, 111.0])


def reduced(atoms: Atoms, detail: str) -> np.ndarray:
    """Rows that a backbone-only model or a C-alpha trace would keep."""
    every = np.ones(len(atoms.xyz), bool)
    return np.flatnonzero(atoms.named(*KEPT_ATOMS[detail]) if detail in KEPT_ATOMS else every)


def with_tail(
    atoms: Atoms, structure: Structure, length: int, rng: np.random.Generator, end: int
) -> Atoms:
    """Atoms with `length` extended residues grown from the first (-1) or last (1) residue.

    Residues are copied from elsewhere in the protein. Without room for a tail, nothing is added.
    """
    whole = np.flatnonzero((structure.backbone_atoms >= 0).all(1) & (structure.following >= 0))
    anchor = 0 if end < 0 else len(structure) - 1
    if not len(whole) or not structure.has_backbone[anchor]:
        return atoms
    tree = cKDTree(structure.xyz)
    for _ in range(12):
        backbone = _grow(structure.backbone[anchor, :3], length, rng, end)
        if tree.query(backbone[2:, CA])[0].min() > 4.5:
            break
    else:
        return atoms
    backbone = backbone[::end]
    donors = rng.choice(whole, length)
    residue, atom = np.nonzero(donors[:, None] == structure.residue)
    turn = _axes(backbone) @ _axes(structure.backbone[donors]).transpose(0, 2, 1)
    arms = structure.xyz[atom] - structure.ca[donors[residue]]
    xyz = backbone[residue, CA] + np.einsum("nij,nj->ni", turn[residue], arms)
    next_n = np.r_[backbone[1:, N], [structure.backbone[0, N] if end < 0 else backbone[-1, C]]]
    outwards = unit(unit(backbone[:, C] - backbone[:, CA]) + unit(backbone[:, C] - next_n))
    xyz[atom == structure.backbone_atoms[donors[residue], O]] = backbone[:, C] + 1.23 * outwards

    name, segi, chain = (column[anchor] for column in structure.ids[:3])
    rows = [(name, segi, chain, f"{TAIL}{i}", structure.ids.resn[d]) for i, d in enumerate(donors)]
    added = ResidueIds.from_rows(rows)
    # Rows of residues set their order, and a trace is linked in that order.
    parts = (added, atoms.residues) if end < 0 else (atoms.residues, added)
    old_start, new_start = (length, 0) if end < 0 else (0, len(atoms.residues.resi))
    return replace(
        atoms,
        residue=np.r_[atoms.residue + old_start, residue + new_start],
        residues=ResidueIds.joined(parts),
        kind=np.r_[atoms.kind, atoms.kind[structure.source[atom]]],
        xyz=np.r_[atoms.xyz, xyz],
    )


def _grow(start: np.ndarray, length: int, rng: np.random.Generator, end: int) -> np.ndarray:
    """N, CA and C of each new residue, from the anchor outwards, with loose-coil torsions."""
    phi = rng.choice([-70, -90, -130], length + 1) + rng.normal(0, 15, length + 1)
    psi = np.where(rng.random(length + 1) < rng.uniform(0, 0.25), -20, 135)
    psi = psi + rng.normal(0, 25, length + 1)
    first, second = np.radians([psi, phi][::end])
    bonds = _BONDS if end > 0 else (_BONDS[0], _BONDS[2], _BONDS[1])
    angles = _ANGLES if end > 0 else _ANGLES[[1, 0, 2]]
    axes, position, points = _frame(*start[::end]), start[::end][2], []
    for i in range(length):
        for bond, angle, torsion in zip(bonds, angles, (first[i], np.pi, second[i + 1])):
            ct, st, ca, sa = np.cos(torsion), np.sin(torsion), -np.cos(angle), np.sin(angle)
            axes = axes @ [[ca, -sa, 0], [sa * ct, ca * ct, -st], [sa * st, ca * st, ct]]
            position = position + bond * axes[:, 0]
            points.append(position)
    return np.reshape(points, (length, 3, 3))[:, ::end]


def _frame(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    along = unit(c - b)
    normal = unit(np.cross(b - a, along))
    return np.stack([along, np.cross(normal, along), normal], -1)


def _axes(backbone: np.ndarray) -> np.ndarray:
    return _frame(backbone[:, N], backbone[:, CA], backbone[:, C])
