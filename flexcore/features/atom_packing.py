"""What packs around single atoms: the inputs of the per-atom head, beside the encoder's state."""

from __future__ import annotations

import numpy as np

from ..structure import Structure
from ..structure.chemistry import NON_METALS
from ..structure.side_chains import parents, torsions
from ..structure.vectors import dot, norm, unit
from .graph import Blocks, Graph
from .neighbourhoods import blocks, distance_forms, lifted

REACH = 7.0  # Å
# The kernels are 1 - r²/reach², squared this often. They halve at 3.8, 2.0 and 1.4 Å.
WIDTHS = {"wide": 1, "narrow": 3, "touching": 4}
_TYPICAL = np.array([10, 1, 0.1], np.float32)[:, None, None]  # density, at each of WIDTHS
_EMPTY = 0.02  # of the typical density; keeps an exposed atom's features finite


def atom_features(
    structure: Structure, graph: Graph, atoms: np.ndarray, types: np.ndarray, mobility: np.ndarray
) -> Blocks:
    """Where atoms lie in their residues, and what other residues put around them.

    Parameters
    ----------
    atoms : rows of amino acids' atoms
    types : the structure's `atom_types`
    mobility : each residue's predicted normalised B, shape (residues,)
    """
    residue, element = structure.residue[atoms], structure.element[atoms]
    arm = structure.xyz.take(atoms, 0) - structure.ca.take(residue, 0)
    local = np.clip((arm[:, None] @ graph.frames.take(residue, 0))[:, 0] / 3, -3, 3)
    inwards = [graph.nodes[f"{kind}_direction_wide"][residue, :3] for kind in ("atom", "residue")]
    turn = torsions(structure, atoms, parents(structure, types)).astype(np.float32)
    multiples = turn[:, None] * np.array([1, 2, 3], np.float32)
    features = {
        "element": np.stack([element == symbol for symbol in "CNO"], 1),
        "place": np.stack([*local.T, norm(local), *(dot(local, v) for v in inwards)], 1),
        "torsion": np.nan_to_num(np.concatenate([np.cos(multiples), np.sin(multiples)], 1)),
    }
    sums = _sums(structure, graph, atoms, mobility)
    sums /= _TYPICAL
    outwards = unit(arm).astype(np.float32)
    for width, of_width in zip(WIDTHS, sums):
        offset, total, kinds = np.split(of_width, [3, 4], 1)
        total += _EMPTY
        offset /= 2 * total
        kinds /= total
        features[f"density_{width}"] = np.concatenate([np.log(total), np.minimum(total, 6)], 1)
        features[f"side_{width}"] = np.stack([norm(offset), dot(offset, outwards)], 1)
        features[f"kinds_{width}"] = kinds
    return features


def _kinds(structure: Structure, graph: Graph, mobility: np.ndarray) -> np.ndarray:
    """What each packing atom is; shape (atoms and their symmetry copies, 8)."""
    element, ligand = structure.element, structure.residue < 0
    metal, side_chain = ligand.copy(), np.zeros(len(element), bool)
    metal[ligand] = ~np.isin(element[ligand], NON_METALS)
    side_chain[structure.side_chain_atoms] = True
    moving = np.clip(mobility, -3, 5)[structure.residue] * ~ligand / 2
    sulphur = (element == "S") | (element == "SE")
    columns = [element == "N", element == "O", sulphur, side_chain, ligand, metal, moving]
    is_copy = np.arange(len(graph.packers.atom)) >= len(element)
    own = np.stack(columns, 1, dtype=np.float32).take(graph.packers.atom, 0)
    return 2 * np.c_[own, is_copy]


def _sums(
    structure: Structure, graph: Graph, atoms: np.ndarray, mobility: np.ndarray
) -> np.ndarray:
    """Kernel sums, over other residues' atoms, of their offset, of 1, and of `_kinds`.

    The shape is (widths, atoms, 12).
    """
    origin = structure.ca.mean(0)
    points, sources = structure.xyz.take(atoms, 0) - origin, graph.packers.xyz - origin
    forms = -distance_forms(points) / REACH**2
    forms[:, 3] += 1
    lifted_sources = lifted(sources)
    columns = np.concatenate(
        [lifted_sources[:, :4], _kinds(structure, graph, mobility)], 1, dtype=np.float32
    )
    own = structure.residue[atoms, None].astype(np.int32)
    other = np.full(len(sources), -1, np.int32)
    other[: len(structure.residue)] = structure.residue
    sums = np.empty((len(WIDTHS), len(points), columns.shape[1]), np.float32)
    squarings = np.diff([0, *WIDTHS.values()]).tolist()
    for rows, near in blocks(points, sources, REACH, 96):
        kernel = (forms[rows] @ lifted_sources.take(near, 0).T).astype(np.float32)
        np.maximum(kernel, np.zeros(len(near), np.float32), out=kernel)
        np.copyto(kernel, 0, where=own[rows] == other.take(near))
        values = columns.take(near, 0)
        for of_width, more in zip(sums, squarings):
            for _ in range(more):
                np.square(kernel, out=kernel)
            of_width[rows] = kernel @ values
    sums[..., :3] -= sums[..., 3:4] * points.astype(np.float32)
    return sums
