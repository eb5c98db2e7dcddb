"""Training examples for the structure network, from the features that flexcore computes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from flexcore.errors import FlexError
from flexcore.features.graph import WIDTHS, build_graph, chain_features, edge_features
from flexcore.models.layers import joined
from flexcore.structure import CA, N, O, Structure
from flexcore.structure.atoms import Atoms
from flexcore.structure.build import build_structure
from flexcore.structure.crystal import Crystal
from flexcore.structure.groups import group_mean
from flexcore.structure.vectors import unit

from .augment import TAIL, reduced, with_tail

TARGETS = ("z", "log z", "local N", "local O", "O against CA", "whole residue", "local z")
FEWEST_RESIDUES, MOST_RESIDUES = 20, 4000
Example = dict[str, np.ndarray]
# The order of the encoder's inputs, which is saved with its weights.
NODE_INPUTS = (
    *("type", "geometry", "ends", "has_backbone", "has_side_chains", "in_crystal"),
    *(
        f"{source}_{part}_{width}"
        for source in ("atom", "residue")
        for width in WIDTHS
        for part in ("direction", "log_density", "amounts")
    ),
)


@dataclass(frozen=True)
class Entry:
    """A crystal structure with one labelled chain."""

    pdb: str
    chain: str
    atoms: Atoms
    b: np.ndarray
    crystal: Crystal | None
    coordinates: str  # entry, partial or chain: how much of the asymmetric unit is there
    resolution: float
    weight: float


class Recipe(NamedTuple):
    """How to alter an entry."""

    detail: str = "atoms"
    crystal: bool = False
    noise: float = 0.0  # Å on each coordinate, at most
    tails: float = 0.0  # chance of a tail at each end
    seed: int = 0


def make_examples(entry: Entry, recipes: Sequence[Recipe]) -> list[Example | None]:
    """An example for each recipe, or None where it does not apply to the entry."""
    try:
        whole = build_structure(entry.atoms)
    except FlexError:
        return [None] * len(recipes)
    labels = _targets(whole, entry)
    return [_example(entry, whole, labels, recipe) for recipe in recipes]


def _example(entry: Entry, whole: Structure, labels: np.ndarray, recipe: Recipe) -> Example | None:
    if recipe.crystal and entry.crystal is None:
        return None
    rng = np.random.default_rng([recipe.seed, *entry.pdb.encode()])
    atoms = entry.atoms
    for end in (-1, 1):
        if rng.random() < recipe.tails:
            atoms = with_tail(atoms, whole, int(rng.integers(8, 60)), rng, end)
    noise = rng.normal(0, recipe.noise * rng.uniform(0.4, 1), atoms.xyz.shape)
    kept = reduced(atoms, recipe.detail)
    try:
        structure = build_structure(replace(atoms, xyz=atoms.xyz + noise).take(kept))
        graph = build_graph(structure, entry.crystal if recipe.crystal else None)
    except FlexError:
        return None
    by_atom = np.zeros((len(atoms.xyz), len(TARGETS) + 1))
    by_atom[whole.source[whole.backbone_atoms[:, CA]]] = labels
    targets = structure.at_ca(by_atom[kept])
    if len(structure) > MOST_RESIDUES or targets[:, -1].sum() < FEWEST_RESIDUES:
        return None
    added = np.char.startswith(structure.ids.resi.astype(str), TAIL)
    loose = added & added[structure.clamped(-4)] & added[structure.clamped(4)]
    # Known only in training; zero stands for a whole entry at 1.7 Å.
    conditions = [
        entry.coordinates == "chain",
        entry.coordinates == "partial",
        entry.resolution - 1.7,
    ]
    return {
        "nodes": joined(graph.nodes, NODE_INPUTS).astype(np.float16),
        "edges": edge_features(graph, slice(None)).astype(np.float16),
        "neighbour": graph.neighbour.astype(np.int16),
        "weight": graph.weight.astype(np.float16),
        "relation": graph.relation.astype(np.uint8),
        "packing": graph.packing.astype(np.float32),
        "place": chain_features(structure, graph),
        "chain": np.searchsorted(structure.chain, structure.chain).astype(np.int16),
        "conditions": np.tile(np.array(conditions, np.float32), (len(structure), 1)),
        "targets": targets[:, :-1].astype(np.float32),
        "labelled": (targets[:, -1] * entry.weight).astype(np.float32),
        "loose": loose.astype(np.float32),
    }


def labelled_residues(structure: Structure, chain: str) -> np.ndarray:
    """The rows of the listed chain, without any bound peptide that shares its id."""
    rows = np.flatnonzero(structure.ids.chain == chain)
    return rows[structure.chain[rows] == np.bincount(structure.chain[rows], minlength=1).argmax()]


def log_b(b: np.ndarray) -> np.ndarray:
    """The logarithm of B in Å², softened near 0."""
    return np.log(np.maximum(b, 0) + 2)


def rigid_part(ca: np.ndarray, log: np.ndarray) -> np.ndarray:
    """The part of `log_b` that is quadratic in position, as rigid-body motion makes it."""
    xyz = ca - ca.mean(0)
    xyz /= xyz.std()
    first, second = np.triu_indices(3)
    basis = unit(np.c_[np.ones(len(ca)), xyz, xyz[:, first] * xyz[:, second]].T).T
    core = log < np.quantile(log, 0.85)
    gram = basis[core].T @ basis[core] + np.diag([0] + [0.05] * 9)
    return basis @ np.linalg.solve(gram, basis[core].T @ log[core])


def _targets(structure: Structure, entry: Entry) -> np.ndarray:
    """`TARGETS`, and a last column that marks the labelled residues."""
    out = np.zeros((len(structure), len(TARGETS) + 1))
    rows = labelled_residues(structure, entry.chain)
    atoms = structure.backbone_atoms[rows]
    b = entry.b[structure.source[np.where(atoms < 0, atoms[:, CA, None], atoms)]]
    if len(rows) < FEWEST_RESIDUES or b[:, CA].std() < 0.1:
        return out
    log = log_b(b)
    rigid = rigid_part(structure.ca[rows], log[:, CA])
    z = [(values - values.mean()) / values.std() for values in (b[:, CA], log[:, CA])]
    local = [4 * (log[:, N] - rigid), 4 * (log[:, O] - rigid), 8 * (log[:, O] - log[:, CA])]
    protein = structure.residue >= 0
    logs = log_b(entry.b[structure.source[protein]])
    whole = group_mean(structure.residue[protein], logs, np.ones(len(logs)))[rows]
    local += [4 * (whole - rigid), z[1]]
    out[rows] = np.c_[(*z, *np.clip(local, -4, 6), np.ones(len(rows)))]
    return out
