"""The residue graph that the structure network reads.

Everything is measured in each residue's own frame and fades smoothly with distance, so the
graph does not depend on orientation, and a small move makes a small change.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from ..structure import CA, C, N, O, Structure
from ..structure.chemistry import LETTERS, NON_METALS
from ..structure.crystal import Crystal, Mates, check_packing, mates
from ..structure.groups import group_mean, group_sum
from ..structure.vectors import dot, norm, unit
from .neighbourhoods import blocks, distance_forms, lifted

NEIGHBOURS = 16
EDGE_REACH = 16.0
ATOM_REACH = 11.0
RESIDUE_REACH = 30.0
SITES = 5
EDGE_FEATURES = SITES * (3 + SITES)
SEQUENCE_REACH = 4
RELATIONS = 2 * SEQUENCE_REACH + 2  # each offset, any other residue (0), and a symmetry mate
CHAIN_FEATURES = 6
WIDTHS = ("wide", "medium", "narrow")  # of the kernels that measure density
_ATOMS_PER_RESIDUE = 8
Blocks = dict[str, np.ndarray]  # inputs by name, each of shape (rows, columns)


class Sources(NamedTuple):
    """Points that pack around residues, and the structure's atoms that they stand for."""

    xyz: np.ndarray
    atom: np.ndarray

    def joined(self, copies: Mates) -> Sources:
        """These atoms, and their copies in a crystal."""
        return Sources(np.r_[self.xyz, copies.xyz], np.r_[self.atom, copies.atom])


class Graph(NamedTuple):
    """Inputs of the network for n residues with k neighbours each.

    Edge geometry is the bulk of it, so `edge_features` makes that on demand for a few rows.
    """

    nodes: Blocks
    neighbour: np.ndarray  # (n, k), the residue at the other end, or the one a mate copies
    weight: np.ndarray  # (n, k), 0 where there is no neighbour
    relation: np.ndarray  # (n, k), below RELATIONS
    packing: np.ndarray  # (n,), near 0 in a loose tail and near 1 in a core
    target: np.ndarray  # (n, k), rows of `sites`
    sites: np.ndarray  # (n + mates, SITES, 5), lifted
    to_local: np.ndarray  # (n, 5, 3)
    to_distances: np.ndarray  # (n, 5, SITES)
    frames: np.ndarray  # (n, 3, 3), each residue's axes as columns
    packers: Sources  # all atoms, then their symmetry copies


def build_graph(structure: Structure, crystal: Crystal | None = None) -> Graph:
    """The graph of a molecule alone, or in its crystal."""
    origin = structure.ca.mean(0)
    ca, frames, sites = structure.ca - origin, _frames(structure), _sites(structure) - origin
    every = np.arange(len(structure.xyz))
    coarse = np.r_[structure.backbone_atoms[:, CA], every[structure.residue < 0]]
    near, far = Sources(structure.xyz, every), Sources(structure.xyz[coarse], coarse)
    all_sites, copied = sites, np.arange(len(ca))
    if crystal is not None:
        near_mates = mates(structure, crystal, every, ATOM_REACH)
        check_packing(structure, near_mates)
        near = near.joined(near_mates)
        far = far.joined(mates(structure, crystal, coarse, RESIDUE_REACH))
        mate_sites, mate_rows = _mate_sites(structure, crystal, sites + origin)
        all_sites, copied = np.concatenate([sites, mate_sites - origin]), np.r_[copied, mate_rows]

    target, weight = _nearest(ca, all_sites[:, 0])
    relation = np.where(target < len(ca), 0, RELATIONS - 1)
    along = {k: structure.offset(k) for k in range(-SEQUENCE_REACH, SEQUENCE_REACH + 1) if k}
    for code, rows in enumerate(along.values(), 1):
        relation[target == rows[:, None]] = code

    steps = [np.where(along[k][:, None] < 0, ca, ca[along[k]]) for k in (-2, -1, 1, 2)]
    points = np.concatenate([sites[:, 1:], np.stack(steps, 1)], 1) - ca[:, None]
    ends = np.stack(structure.to_ends, 1)
    nodes = {
        "type": np.eye(len(LETTERS))[structure.letter],
        "geometry": np.clip(points @ frames / 3, -4, 4).reshape(len(ca), -1),
        "ends": np.concatenate([np.exp(-ends / 1.5), np.exp(-ends / 6)], 1),
        "has_backbone": structure.has_backbone[:, None],
        "has_side_chains": np.full((len(ca), 1), structure.detail == "atoms"),
        "in_crystal": np.full((len(ca), 1), crystal is not None),
        **_atom_packing(structure, near, origin, frames),
        **_residue_packing(structure, far, len(coarse), origin, frames),
    }
    to_local = np.zeros((len(ca), 5, 3))
    to_local[:, :3], to_local[:, 3] = frames / 6, -np.einsum("ni,nij->nj", ca, frames) / 6
    to_distances = distance_forms(sites) / 12
    to_distances[..., 3] += 1
    packing = np.minimum(weight.sum(1) / NEIGHBOURS, 1) ** 4 + 1e-3
    return Graph(
        nodes,
        copied[target],
        weight,
        relation,
        packing,
        target,
        lifted(all_sites),
        to_local,
        np.ascontiguousarray(to_distances.transpose(0, 2, 1)),
        frames,
        near,
    )


def edge_features(graph: Graph, rows: slice) -> np.ndarray:
    """Shape (rows, k, EDGE_FEATURES): where a neighbour's sites lie, and how close to our own."""
    others = graph.sites.take(graph.target[rows], 0).reshape(-1, NEIGHBOURS * SITES, 5)
    shape = (len(others), NEIGHBOURS, -1)
    local = (others @ graph.to_local[rows]).astype(np.float32)
    closeness = 3 / (others @ graph.to_distances[rows]).astype(np.float32)
    return np.concatenate([local.reshape(shape), closeness.reshape(shape)], 2)


def chain_features(structure: Structure, graph: Graph) -> np.ndarray:
    """Each residue's place in its chain, which rocks as one body; loose tails barely count."""
    chain, packing = structure.chain, graph.packing
    arm = structure.ca - group_mean(chain, structure.ca, packing)[chain]
    outer = (arm[:, :, None] * arm[:, None]).reshape(-1, 9)
    spread = group_mean(chain, outer, packing).reshape(-1, 3, 3) + np.eye(3)
    squared_radius = np.trace(spread, axis1=1, axis2=2)
    shape = spread / squared_radius[:, None, None]
    # How far a residue swings when the chain turns about its axes, the lighter ones more.
    ease = np.linalg.inv(np.eye(3) - shape)
    swing = np.trace(ease, axis1=1, axis2=2)[:, None, None] * np.eye(3) - ease
    forms = [np.eye(3) + 0 * shape, 2 * shape, np.linalg.inv(shape) / 3, swing / 3]
    reach = [dot(outer, (f.reshape(-1, 9) / squared_radius[:, None])[chain]) for f in forms]
    foreign = dot(graph.weight, chain[graph.neighbour] != chain[:, None]) / 4
    columns = [*np.sqrt(np.clip(reach, 0, 9)), np.sqrt(squared_radius)[chain] / 15]
    return np.c_[(*(np.minimum(c, 3) - 1 for c in columns), foreign)].astype(np.float32)


def _frames(structure: Structure) -> np.ndarray:
    """Each residue's axes, as columns."""
    to_n, to_c = (unit(structure.backbone[:, atom] - structure.ca) for atom in (N, C))
    along, across = unit(to_c - to_n), unit(to_c + to_n)
    return np.stack([along, across, np.cross(along, across)], 2)


def _sites(structure: Structure) -> np.ndarray:
    """C-alpha, amide H, carbonyl O, and the middle and the tip of the side chain."""
    atoms, ca = structure.side_chain_atoms, structure.ca
    residue = structure.residue[atoms]
    arm = structure.xyz.take(atoms, 0) - ca.take(residue, 0)
    length = dot(arm, arm)
    sites = [ca, structure.amide_hydrogen, structure.backbone[:, O]]
    attached = length < 15**2
    for weight in (attached * 1.0, attached * length**2):
        total = np.bincount(residue, weight, len(ca))[:, None]
        sites.append(ca + group_sum(residue, arm * weight[:, None], len(ca)) / (total + 1e-9))
    return np.stack(sites, 1)


def _mate_sites(
    structure: Structure, crystal: Crystal, sites: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sites of the symmetry copies of residues, and the residues that they copy."""
    copies = mates(structure, crystal, structure.backbone_atoms[:, CA], EDGE_REACH)
    rows = structure.residue[copies.atom]
    arms = sites[rows] - sites[rows, :1]
    turned = arms @ crystal.rotations()[copies.operator].transpose(0, 2, 1)
    return copies.xyz[:, None] + turned, rows


def _nearest(ca: np.ndarray, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest residues, with weights that reach 0 where the next one would take over."""
    tree = cKDTree(candidates, balanced_tree=False, compact_nodes=False)
    distance, rows = tree.query(ca, NEIGHBOURS + 2, distance_upper_bound=EDGE_REACH)
    horizon = np.minimum(distance[:, -1:], EDGE_REACH)
    weight = np.clip(2 * (horizon - distance[:, 1:-1]), 0, 1).astype(np.float32)
    return np.where(weight > 0, rows[:, 1:-1], np.arange(len(ca))[:, None]), weight


def _atom_packing(
    structure: Structure, atoms: Sources, origin: np.ndarray, frames: np.ndarray
) -> Blocks:
    ligand = structure.residue < 0
    metal = ligand.copy()
    metal[ligand] = ~np.isin(structure.element[ligand], NON_METALS)
    kinds = np.stack([structure.element == "C", ligand, 20 * metal], 1)[atoms.atom]
    mate = np.arange(len(atoms.atom)) >= len(structure.xyz)
    ca, xyz = structure.ca - origin, atoms.xyz - origin
    weight, kinds = np.ones(len(xyz)), np.c_[kinds, mate]
    return _density("atom", ca, frames, xyz, weight, kinds, ATOM_REACH, (40, 20, 9))


def _residue_packing(
    structure: Structure, atoms: Sources, own: int, origin: np.ndarray, frames: np.ndarray
) -> Blocks:
    ligand = structure.residue[atoms.atom] < 0
    weight = np.where(ligand, 1 / _ATOMS_PER_RESIDUE, 1)
    kinds = np.c_[ligand, np.arange(len(weight)) >= own]
    ca, xyz = structure.ca - origin, atoms.xyz - origin
    return _density("residue", ca, frames, xyz, weight, kinds, RESIDUE_REACH, (80, 50, 25))


def _density(
    name: str,
    points: np.ndarray,
    frames: np.ndarray,
    sources: np.ndarray,
    weight: np.ndarray,
    kinds: np.ndarray,
    reach: float,
    typical: tuple[float, ...],
) -> Blocks:
    """Density of sources, the direction in which they lie, and their kinds, at a few widths.

    The kernels are (1 - r²/reach²) squared again and again: near Gaussians, without an `exp`.
    """
    forms = -distance_forms(points) / reach**2
    forms[:, 3] += 1
    lifted_sources = lifted(sources)
    columns = np.concatenate([lifted_sources[:, :4], kinds], 1, dtype=np.float32)
    columns *= weight[:, None]
    sums = np.empty((len(typical), len(points), columns.shape[1]))
    # A long reach takes in much the same sources for a large block as for a small one.
    for rows, near in blocks(points, sources, reach, round(4 * reach)):
        kernel = (forms[rows] @ lifted_sources.take(near, 0).T).astype(np.float32)
        np.maximum(kernel, np.zeros(len(near), np.float32), out=kernel)  # faster than a scalar 0
        values = columns.take(near, 0)
        for width in sums:
            np.square(kernel, out=kernel)
            width[rows] = kernel @ values
    moment, amounts = np.split(sums, [3], 2)
    total = amounts[..., :1]
    direction = (moment / total - points).transpose(1, 0, 2) @ frames * (8 / reach)
    direction = np.concatenate([direction, norm(direction)[..., None]], 2).transpose(1, 0, 2)
    scale = np.array(typical)[:, None, None]
    parts = {
        "direction": direction,
        "log_density": np.log(total / scale),
        "amounts": 2 * amounts / scale,
    }
    clipped = {part: np.clip(values, -6, 6) for part, values in parts.items()}
    return {
        f"{name}_{part}_{width}": values[i]
        for i, width in enumerate(WIDTHS)
        for part, values in clipped.items()
    }
