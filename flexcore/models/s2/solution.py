"""The encoder as fine-tuned on solution data. `training.networks.solution` is its torch twin."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ...features.graph import Graph
from ...structure import Structure
from ..encoder import encode_structure
from ..layers import linear, relu, rms_norm
from ..weights import Weights

# Each is three of the last, for windows of 3, 9 and 27 residues: disorder shows in long stretches.
STRIDES = (1, 3, 9)


class Reading(NamedTuple):
    """What the encoder makes of one state.

    Attributes
    ----------
    before, after : as `strides` gives them
    hidden : float32 array, shape (residues, width), the last layer
    outputs : float32 array, shape (residues, outputs), the quantities that it was taught, each
        standardised. The weights' `outputs` names them.
    """

    graph: Graph
    before: np.ndarray
    after: np.ndarray
    hidden: np.ndarray
    outputs: np.ndarray


def read_state(weights: Weights, structure: Structure) -> Reading:
    """Run the encoder, then the layers that look along the chain."""
    encoding = encode_structure(weights, structure)
    before, after = strides(structure)
    state = rms_norm(encoding.state)
    along = linear(weights, "along", state)
    parts = [state, along[before[:, 0]], along[after[:, 0]], *window_means(along, before, after)]
    hidden = relu(linear(weights, "up", np.concatenate(parts, 1)))
    return Reading(encoding.graph, before, after, hidden, linear(weights, "down", hidden))


def named_outputs(weights: Weights, outputs: np.ndarray, *names: str) -> np.ndarray:
    """The columns of `Reading.outputs` with these names."""
    taught = weights["outputs"].tolist()
    return outputs[:, [taught.index(name) for name in names]]


def strides(structure: Structure) -> tuple[np.ndarray, np.ndarray]:
    """The rows at each of `STRIDES` before and after a residue; shapes (residues, strides)."""
    sides = []
    for direction in (-1, 1):
        steps = [structure.clamped(direction)]
        for _ in STRIDES[1:]:
            last = steps[-1]
            steps.append(last[last[last]])
        sides.append(np.stack(steps, 1))
    return sides[0], sides[1]


def window_means(values: Any, before: Any, after: Any) -> list[Any]:
    """Ever wider means along the chain of an array or a tensor of shape (residues, columns)."""
    means = []
    for back, forth in zip(before.T, after.T):
        values = (values[back] + values + values[forth]) / 3
        means.append(values)
    return means
