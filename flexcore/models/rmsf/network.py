"""The default RMSF model: a small head on the elastic network and the shared encoder.

The network knows how far whole domains swing, and the encoder which loops and ends are loose.
"""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ... import progress
from ...dynamics.covariance import fluctuations, notes_on
from ...dynamics.network import build_network
from ...features.graph import Blocks, Graph
from ...profiles.confidence import asked_plddt
from ...structure import Structure
from ...structure.molecule import Molecule
from .. import encoder, weights
from ..layers import joined, linear, relu, rms_norm
from ..model import Estimate, Options

CEILING = 20.0  # Å; about the most that the simulations reach
# The ranges that the head has seen; it is not asked to extrapolate past them.
_SWINGS, _DEVIATIONS = (1.0, 100.0), 5.0
_WIDEST_GAP = 24.0  # Å


def predict(molecule: Molecule, options: Options) -> Estimate:
    """Each C-alpha's RMSF in Å, averaged over states."""
    head, notes = weights.load("rmsf"), []
    plddt = asked_plddt(molecule, options.plddt)

    def one_state(structure: Structure) -> np.ndarray:
        same_residues = structure.ids is molecule.structure.ids
        network = build_network(structure, plddt if same_residues else None)
        if structure is molecule.structure:
            notes.extend(notes_on(network, network.fold))
        with progress.step(0, 2):
            encoding = encoder.encode_structure(weights.load("structure"), structure)
        with progress.step(1, 2):
            swing = fluctuations(network)
        return apply_head(head, head_inputs(head, structure, encoding, swing))

    mean, spread = molecule.average(one_state)
    return Estimate(mean, head["band"] * mean, spread, notes=tuple(notes))


def entropy_inputs(structure: Structure, encoding: encoder.Encoding) -> Blocks:
    """What the variety of a residue's backbone conformations is predicted from."""
    hidden = rms_norm(encoding.state)
    return {
        "hidden": hidden,
        "hidden_before": hidden[structure.clamped(-1)],
        "hidden_after": hidden[structure.clamped(1)],
        **{name: encoding.graph.nodes[name] for name in ("type", "geometry", "ends")},
    }


def head_inputs(
    head: weights.Weights, structure: Structure, encoding: encoder.Encoding, swing: np.ndarray
) -> Blocks:
    """The head's named inputs, each of shape (residues, columns).

    Parameters
    ----------
    head : only its layer that predicts backbone entropy is read
    swing : the network's `fluctuations`, shape (nodes,)
    """
    for_entropy = entropy_inputs(structure, encoding)
    own = {
        "network": np.log(np.clip(swing[: len(structure), None], *_SWINGS)),
        "local": encoder.local_outputs(weights.load("structure"), encoding),
        "entropy": linear(head, "entropy", joined(for_entropy, head["entropy_inputs"])),
    }
    nearby = {f"{name}_nearby": _nearby(structure, encoding.graph, own[name]) for name in own}
    return {**own, **nearby, "ends": _ends(structure), "hidden": for_entropy["hidden"]}


def standardised(head: weights.Weights, blocks: Blocks) -> np.ndarray:
    """The inputs side by side, as z-scores over the training set."""
    z = (joined(blocks, head["inputs"]) - head["mean"]) / head["deviation"]
    return np.clip(z, -_DEVIATIONS, _DEVIATIONS)


def apply_head(head: weights.Weights, blocks: Blocks) -> np.ndarray:
    """RMSF in Å, shape (residues,): a power of the network's fluctuation, times a learnt factor."""
    factor = linear(head, "down", relu(linear(head, "up", standardised(head, blocks))))
    rmsf = np.exp(factor + head["power"] * blocks["network"])[:, 0]
    return CEILING * np.tanh(rmsf / CEILING)


def _ends(structure: Structure) -> np.ndarray:
    """Nearness to a true N and C terminus, at two ranges, and to a gap; shape (residues, 5).

    A gap is told from geometry: another stretch of the same chain carries on near by.
    """
    segment, count = structure.segment, structure.segment[-1] + 1
    first = np.searchsorted(segment, np.arange(count))
    last = np.r_[first[1:], len(segment)] - 1
    apart = np.c_[structure.ca, 2 * _WIDEST_GAP * structure.chain]
    free = []
    for own, opposite in ((first, last), (last, first)):
        distance, nearest = cKDTree(apart[opposite]).query(apart[own], 2)
        other = np.where(nearest[:, 0] == np.arange(count), distance[:, 1], distance[:, 0])
        free.append(np.clip(2 * other / _WIDEST_GAP - 1, 0, 1)[segment])
    to_ends, is_free = np.stack(structure.to_ends, 1), np.stack(free, 1)
    termini = [is_free * np.exp(-to_ends / length) for length in (1.5, 5)]
    return np.c_[(*termini, np.exp(-to_ends.min(1) / 2))]


def _nearby(structure: Structure, graph: Graph, values: np.ndarray) -> np.ndarray:
    """Means over the next residues, over four on either side, and over neighbours in space."""
    along = {k: values[structure.clamped(k)] for k in range(-4, 5) if k}
    weight = graph.weight[:, None] / (graph.weight.sum(1)[:, None, None] + 1e-3)
    around = (weight @ values[graph.neighbour])[:, 0]
    return np.c_[(along[-1] + along[1]) / 2, np.mean(list(along.values()), 0), around]
