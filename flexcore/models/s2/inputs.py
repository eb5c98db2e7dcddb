"""The named inputs of the S² head. An amide shares its peptide with the residue before."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...dynamics.ensemble import measure_motion
from ...features.graph import NEIGHBOURS, SEQUENCE_REACH, SITES, WIDTHS, Blocks, Graph
from ...structure import CA, C, N, Structure
from ...structure.molecule import Molecule
from ...structure.vectors import dot, unit
from ..layers import chunks, joined
from ..weights import Weights
from .solution import named_outputs, read_state

_DENSITIES = [f"{kind}_log_density_{width}" for kind in ("atom", "residue") for width in WIDTHS]
_PREVIOUS, _NEXT = SEQUENCE_REACH, SEQUENCE_REACH + 1  # codes of `Graph.relation`
_H_AND_O = slice(1, 3)  # among a residue's sites


def state_inputs(encoder: Weights, structure: Structure) -> Blocks:
    """Inputs from one state."""
    graph, before, after, hidden, outputs = read_state(encoder, structure)
    before, after = before[:, 0], after[:, 0]
    sites, atoms = _peptide_contacts(structure, graph)
    # Zhang and Brüschweiler's formula, with sites in place of atoms.
    held = np.tanh(2.656 * (0.8 * atoms[:, :1] + atoms[before, 1:]))
    phi, psi = _torsions(structure, before, after)
    torsions = _as_columns(phi, psi)
    # Opposite turns of the two bonds beside a peptide rock it without moving the chain.
    crank = _as_columns(phi * psi[before], phi * psi[before].conj())
    # An end counts as far as it looks loose: in a crystal it is often not the real one.
    loose = np.clip(named_outputs(encoder, outputs, "b") + 0.5, 0, 2)
    return {
        "outputs": outputs,
        "outputs_before": outputs[before],
        "outputs_after": outputs[after],
        "outputs_nearby": _nearby(outputs, before, after),
        "hidden": hidden,
        "contacts": np.concatenate([sites[..., 0], sites[before, :, 1]], 1),
        "held": np.concatenate([held, _nearby(held, before, after)], 1),
        "loose_ends": loose * np.exp(-np.stack(structure.to_ends, 1) / 10),
        "density": joined(graph.nodes, _DENSITIES),
        "type": graph.nodes["type"],
        "geometry": graph.nodes["geometry"],
        "geometry_before": graph.nodes["geometry"][before],
        "torsions": torsions,
        "more_torsions": np.concatenate([crank, torsions[before], crank[before]], 1),
    }


def averaged(molecule: Molecule, function: Callable[[Structure], Blocks]) -> tuple[Blocks, Blocks]:
    """`Molecule.average` of named blocks: their means and their standard deviations."""
    if molecule.count == 1:
        blocks = function(molecule.structure)
        return blocks, {name: np.broadcast_to(0.0, b.shape) for name, b in blocks.items()}
    widths: dict[str, int] = {}

    def side_by_side(structure: Structure) -> np.ndarray:
        blocks = function(structure)
        widths.update({name: block.shape[1] for name, block in blocks.items()})
        return joined(blocks, widths)

    mean, spread = (
        dict(zip(widths, np.split(columns, np.cumsum(list(widths.values()))[:-1], 1)))
        for columns in molecule.average(side_by_side)
    )
    return mean, spread


def motion_inputs(molecule: Molecule, spread: Blocks) -> Blocks:
    """How much several states differ at each residue; `spread` is that of their state inputs."""
    structure, sample = molecule.structure, molecule.sample
    before, after = structure.clamped(-1), structure.clamped(1)
    motion = measure_motion(len(sample), lambda i: molecule.bonds(sample[i]))
    disorder = (1 - motion.s2) * (structure.detail != "trace")
    own = np.c_[disorder, np.sqrt(disorder + 1e-3) - np.sqrt(1e-3), np.log1p(motion.rmsf)]
    nearby = _nearby(own, before, after)
    both = np.c_[own, nearby]
    relative = np.log((motion.rmsf + 0.2) / (np.median(motion.rmsf) + 0.2))[:, None]
    turning = np.hypot(*np.split(spread["torsions"], 2, 1))
    ends, moving = np.stack(structure.to_ends, 1), np.tanh(2 * motion.rmsf)[:, None]
    near_ends = np.concatenate([np.exp(-ends / length) for length in (1.5, 4, 10)], 1)
    in_tails = nearby[:, 1:, None] * np.exp(-ends / 4)[:, None]
    return {
        "motion": np.c_[both, relative, relative[before]],
        "motion_above_median": both - np.median(both, 0),
        "motion_far_above": np.maximum(relative - [0, 0.7, 1.4], 0),
        "motion_of_ends": np.c_[moving * near_ends, in_tails.reshape(len(own), -1)],
        "turning": np.c_[turning, turning[before], turning[after], _nearby(turning, before, after)],
    }


def _nearby(values: np.ndarray, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The mean over two residues to each side."""
    return (values[before] + values[before[before]] + values[after] + values[after[after]]) / 4


def _peptide_contacts(structure: Structure, graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """How closely each residue's amide H and carbonyl O are surrounded.

    Returns
    -------
    Nearness to each kind of site, shape (residues, SITES, 2). Residues next in the chain are left
    out, so H to O stands for hydrogen bonding. And the sum of exp(-r / Å) over the atoms that the
    sites stand for, outside the peptide; shape (residues, 2).
    """
    size = len(structure)
    side_chain = np.bincount(structure.residue[structure.side_chain_atoms], minlength=size)
    atoms_at = np.c_[np.tile([2, 1, 1], (size, 1)), 0.7 * side_chain, 0.3 * side_chain]
    atoms_at = atoms_at.astype(np.float32)
    outside = np.stack([graph.relation != _PREVIOUS, graph.relation != _NEXT], 1)
    weight = graph.weight[:, None] * outside
    distant = weight[:, :1] * outside[:, 1:]
    sites, atoms = np.empty((size, 1, SITES * 2), np.float32), np.empty((size, 2), np.float32)
    for rows in chunks(size):
        others = graph.sites.take(graph.target[rows], 0).reshape(-1, NEIGHBOURS * SITES, 5)
        # The graph's distance forms give 1 + r² / 12 Å².
        softened = (others @ graph.to_distances[rows, :, _H_AND_O]).astype(np.float32)
        cubed = 1 / (softened * softened * softened)
        sites[rows] = distant[rows] @ cubed.reshape(len(others), NEIGHBOURS, -1)
        decay = np.exp(-np.sqrt(12 * np.abs(softened - 1)))
        counted = np.repeat(weight[rows], SITES, 2)
        counted *= atoms_at.take(graph.target[rows], 0).reshape(len(others), 1, -1)
        atoms[rows] = np.diagonal(counted @ decay, axis1=1, axis2=2)
    return sites.reshape(size, SITES, 2), atoms


def _torsions(
    structure: Structure, before: np.ndarray, after: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """phi and psi as complex numbers of length 1; 0 where atoms are missing."""
    backbone = structure.backbone
    atoms = [backbone[before, C], *(backbone[:, atom] for atom in (N, CA, C)), backbone[after, N]]
    bonds = unit(np.diff(atoms, axis=0))
    normals = unit(np.cross(bonds[:-1], bonds[1:]))
    first, second = normals[:-1], normals[1:]
    phi, psi = dot(first, second) + 1j * dot(np.cross(first, second), bonds[1:-1])
    known = structure.has_backbone
    return phi * (known & known[before]), psi * (known & known[after])


def _as_columns(*angles: np.ndarray) -> np.ndarray:
    """The cosines, then the sines."""
    stacked = np.stack(angles, 1)
    return np.concatenate([stacked.real, stacked.imag], 1)
