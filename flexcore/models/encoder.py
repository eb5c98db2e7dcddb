"""The encoder that all structure models share. `training.networks.graph` is its torch twin."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from .. import progress
from ..features.graph import EDGE_FEATURES, Graph, build_graph, chain_features, edge_features
from ..structure import Structure
from ..structure.crystal import Crystal
from .layers import chunks, joined, layer_names, linear, relu, rms_norm
from .weights import Weights


class Encoding(NamedTuple):
    """What the layers that know nothing of chains make of a structure.

    Attributes
    ----------
    edges : float32 array, shape (residues, neighbours, edge width)
    state : float32 array, shape (residues, width)
    """

    graph: Graph
    edges: np.ndarray
    state: np.ndarray


class ChainState(NamedTuple):
    """The last layers' state of each residue, and its chain's mean; both (residues, width)."""

    own: np.ndarray
    pooled: np.ndarray


def encode_structure(
    weights: Weights, structure: Structure, crystal: Crystal | None = None
) -> Encoding:
    """Run the encoder's `weights` on a structure alone, or in its crystal."""
    with progress.step(0, 2):
        graph = build_graph(structure, crystal)
    geometry, relation = np.split(weights["edge_in.weight"], [EDGE_FEATURES])
    edges = np.empty((*graph.weight.shape, geometry.shape[1]), np.float32)
    for rows in chunks(len(edges)):
        first = edge_features(graph, rows).reshape(-1, EDGE_FEATURES) @ geometry
        first += relation.take(graph.relation[rows].ravel(), 0)
        edges[rows] = relu(linear(weights, "edge_mix", relu(first))).reshape(edges[rows].shape)
    state = linear(weights, "node_in", joined(graph.nodes, weights["inputs"]))
    state += linear(weights, "edge_out", (graph.weight[:, None] / 4 @ edges)[:, 0])
    with progress.step(1, 2):
        for name in progress.tracked(layer_names(weights, "local_layers")):
            _add_layer(weights, name, state, graph, edges)
    return Encoding(graph, edges, state)


def local_outputs(weights: Weights, encoding: Encoding) -> np.ndarray:
    """Predicted local parts of B, with rigid-body motion taken out; shape (residues, 5)."""
    return linear(
        weights, "local_down", relu(linear(weights, "local_up", rms_norm(encoding.state)))
    )


def chain_outputs(weights: Weights, structure: Structure, encoding: Encoding) -> np.ndarray:
    """B on the scale of a z-score, and the half-width of its 80 % band; shape (residues, 2)."""
    return b_outputs(weights, chain_state(weights, structure, encoding))


def chain_state(weights: Weights, structure: Structure, encoding: Encoding) -> ChainState:
    """Run the layers that know each residue's place in its chain."""
    graph, chain = encoding.graph, structure.chain
    share = (graph.packing / np.bincount(chain, graph.packing)[chain]).astype(np.float32)
    pool = csr_matrix((share, np.arange(len(chain)), np.r_[0, np.cumsum(np.bincount(chain))]))
    context = [(pool @ rms_norm(encoding.state))[chain], chain_features(structure, graph)]
    state = encoding.state + linear(weights, "chain_in", np.concatenate(context, 1))
    for name in layer_names(weights, "chain_layers"):
        progress.report(1)
        _add_layer(weights, name, state, graph, encoding.edges)
    state = rms_norm(state)
    return ChainState(state, (pool @ state)[chain])


def b_outputs(weights: Weights, state: ChainState) -> np.ndarray:
    """`chain_outputs`, from the state."""
    mixed = relu(linear(weights, "chain_up", np.concatenate(state, 1)))
    out = linear(weights, "chain_down", mixed).astype(float)
    return np.c_[out[:, 0], np.exp(np.minimum(out[:, 2], 3))]


def _add_layer(
    weights: Weights, name: str, state: np.ndarray, graph: Graph, edges: np.ndarray
) -> None:
    """One round of messages, added to `state` in place."""
    sent = linear(weights, f"{name}.send", rms_norm(state))
    for rows in chunks(len(state)):
        x, weight = rms_norm(state[rows]), graph.weight[rows, None] / 4
        own, messages = linear(weights, f"{name}.own", x), sent.take(graph.neighbour[rows], 0)
        flat = messages.reshape(-1, messages.shape[2])
        flat += linear(weights, f"{name}.edge", edges[rows].reshape(len(flat), -1))
        # relu(m + own) is max(m, -own) + own, which saves a pass over the messages.
        np.maximum(messages, -own[:, None], out=messages)
        received = (weight @ messages)[:, 0] + own * weight.sum(2)
        hidden = relu(linear(weights, f"{name}.up", np.concatenate([x, received], 1)))
        state[rows] += linear(weights, f"{name}.down", hidden)
