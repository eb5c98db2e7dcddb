"""A structure brought to one level of detail: with atoms taken away, or with stand-ins added.

Stand-ins fill the room that missing atoms take, so that whole residues beside them do not look
exposed. They are rough, and no value is ever reported for them.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from .chemistry import LETTERS, UNKNOWN
from .detail import ATOMS, BACKBONE, TRACE, unknown_type
from .groups import row_numbers
from .protein import CA, C, N, O, Structure
from .vectors import unit

# Heavy atoms in each side chain, in the order of `LETTERS`.
_SIDE_CHAIN_SIZES = np.array([1, 2, 4, 5, 7, 0, 6, 4, 5, 4, 4, 4, 3, 5, 7, 2, 3, 3, 10, 8, 4])
_POLAR_TIP = np.isin(list(LETTERS), list("DEHKNQRSTY"))
# One flat, branched side chain serves every type, cut to its size. Each atom lies this many Å
# from CB: along the bond to the first atom, and across it.
_SIDE_CHAIN = {
    "CB": (0.0, 0.0),
    "X1": (1.5, 0.0),
    "X2": (2.2, 1.2),
    "X3": (2.2, -1.2),
    "X4": (3.6, 1.2),
    "X5": (3.6, -1.2),
    "X6": (4.3, 0.0),
    "X7": (5.7, 0.0),
    "X8": (4.3, 2.4),
    "X9": (5.7, 2.4),
}
_CHI_ANGLES = np.radians([-65, 180, 62])
_BEND_AT_CB = np.radians(180 - 114)
_TOUCHING = 3.8  # Å
# A peptide's atoms, in Å from the C-alpha before it: along the step, and towards the carbonyl.
_PEPTIDE = {C: (1.43, 0.53), O: (1.60, 1.75), N: (2.38, -0.37)}


class _Added(NamedTuple):
    xyz: np.ndarray
    name: np.ndarray
    element: np.ndarray
    residue: np.ndarray


def kept_atoms(structure: Structure, level: int) -> np.ndarray:
    """The rows of the atoms that a level of detail has. Ligands always stay."""
    kept = structure.residue < 0 if level < ATOMS else np.ones(len(structure.xyz), bool)
    slots = structure.backbone_atoms[:, [CA] if level == TRACE else [N, CA, C, O]]
    kept[slots[slots >= 0]] = True
    return np.flatnonzero(kept)


def at_level(structure: Structure, level: int) -> Structure:
    """The same residues, all with the detail `level`.

    Its atoms are the `kept_atoms`, then stand-ins for those that lesser known residues lack.
    """
    detail, is_unknown = structure.residue_detail, unknown_type(structure)
    letter = np.where(is_unknown & (detail < ATOMS), UNKNOWN, structure.letter)
    result = _with_atoms(replace(structure, letter=letter), kept_atoms(structure, level))
    if level >= BACKBONE and (detail == TRACE).any():
        result = _with_backbone(result, detail == TRACE)
    if level == ATOMS and (detail < ATOMS).any():
        result = _with_added(result, _side_chains(result, np.flatnonzero(detail < ATOMS)))
    result.__dict__["residue_detail"] = np.full(len(result), level)
    return result


def _with_atoms(structure: Structure, rows: np.ndarray) -> Structure:
    return replace(
        structure,
        xyz=structure.xyz[rows],
        element=structure.element[rows],
        name=structure.name[rows],
        residue=structure.residue[rows],
        source=structure.source[rows],
        backbone_atoms=row_numbers(rows, len(structure.xyz))[structure.backbone_atoms],
    )


def _with_added(structure: Structure, added: _Added) -> Structure:
    """Stand-ins share the raw atom, and so the B column, of their residue's C-alpha."""
    source = structure.source[structure.backbone_atoms[added.residue, CA]]
    return replace(
        structure,
        xyz=np.r_[structure.xyz, added.xyz],
        element=np.r_[structure.element, added.element],
        name=np.r_[structure.name, added.name],
        residue=np.r_[structure.residue, added.residue],
        source=np.r_[structure.source, source],
        stand_ins=structure.stand_ins + len(source),
    )


def _with_backbone(structure: Structure, is_trace: np.ndarray) -> Structure:
    """In helices and strands alike, a carbonyl points across the bend of the next two steps."""
    ca, before, after = structure.ca, structure.clamped(-1), structure.clamped(1)
    step = unit(ca[after] - ca)
    step = np.where((structure.following < 0)[:, None], step[structure.clamped(-2)], step)
    across = unit(np.cross(step, step[after]))
    across = np.where((structure.following < 0)[:, None], across[before], across)
    xyz = structure.backbone.copy()
    for atom, (along, aside) in _PEPTIDE.items():
        placed = ca + along * step + aside * across
        if atom == N:
            xyz[:, N] = np.where((structure.preceding < 0)[:, None], xyz[:, N], placed[before])
        else:
            xyz[:, atom] = placed

    residue, slot = np.nonzero((structure.backbone_atoms < 0) & is_trace[:, None])
    slots = structure.backbone_atoms.copy()
    slots[residue, slot] = len(structure.xyz) + np.arange(len(residue))
    name = np.array(["N", "CA", "C", "O"])[slot]
    added = _Added(xyz[residue, slot], name, name, residue)
    return replace(_with_added(structure, added), backbone_atoms=slots)


def _side_chains(structure: Structure, rows: np.ndarray) -> _Added:
    """The atoms that these residues lack, turned to where they meet the fewest real ones."""
    present = np.bincount(structure.residue[structure.side_chain_atoms], minlength=len(structure))
    size, place = _SIDE_CHAIN_SIZES[structure.letter[rows], None], np.arange(len(_SIDE_CHAIN))
    entry, atom = np.nonzero((place >= present[rows, None]) & (place < size))
    residue, (along, aside) = rows[entry], np.array(list(_SIDE_CHAIN.values()))[atom].T

    backbone = structure.backbone[residue]
    to_n, to_c = (unit(backbone[:, end] - backbone[:, CA]) for end in (N, C))
    to_cb = unit(0.8 * unit(np.cross(to_n, to_c)) - 0.6 * unit(to_n + to_c))
    cb = backbone[:, CA] + 1.53 * to_cb
    quarter_turn = unit(np.cross(to_cb, to_n))
    eclipsed = np.cross(quarter_turn, to_cb)
    rotamers = []
    for chi in _CHI_ANGLES:
        outwards = np.cos(chi) * eclipsed + np.sin(chi) * quarter_turn
        bond = np.cos(_BEND_AT_CB) * to_cb + np.sin(_BEND_AT_CB) * outwards
        rotamers.append(cb + along[:, None] * bond + aside[:, None] * np.cross(to_cb, outwards))

    distance, nearest = cKDTree(structure.xyz).query(rotamers, 4, distance_upper_bound=_TOUCHING)
    is_foreign = np.append(structure.residue, -1)[nearest] != residue[:, None]
    overlap = (np.maximum(_TOUCHING - distance, 0) ** 2 * is_foreign).sum(2)
    best = np.argmin([np.bincount(entry, each, len(rows)) for each in overlap], 0)
    is_tip = atom == size[entry, 0] - 1
    element = np.where(is_tip & _POLAR_TIP[structure.letter[residue]], "O", "C")
    xyz = np.array(rotamers)[best[entry], np.arange(len(entry))]
    return _Added(xyz, np.array(list(_SIDE_CHAIN))[atom], element, residue)
