"""S² in a predicted model, whose low-confidence coordinates say little.

Measured order parameters hardly reach into long disorder, and chemical shifts do. A small network
turns the encoder's reading and pLDDT into the order that shifts would show.
"""

from __future__ import annotations

import numpy as np

from ...features.graph import Blocks
from ...structure import Structure
from .. import weights
from ..layers import joined, linear, relu
from ..weights import Weights
from .solution import named_outputs, strides, window_means

# The share of the shift-based value, against that value. Measured S² knows folded parts better.
_LEVELS, _SHARES = (0.6, 0.85), (1.0, 0.4)


def with_plddt(
    encoder: Weights, structure: Structure, outputs: np.ndarray, plddt: np.ndarray, s2: np.ndarray
) -> np.ndarray:
    """The head's `s2`, drawn towards what shifts would give, except where `plddt` is NaN.

    Parameters
    ----------
    encoder, outputs : the weights, and the `Reading.outputs` that they gave
    plddt, s2 : shape (residues,)
    """
    network = weights.load("s2_plddt")
    inputs = confidence_inputs(encoder, structure, outputs, plddt)
    hidden = relu(linear(network, "up", joined(inputs, network["inputs"])))
    z = inputs["chezod_z"] + linear(network, "down", hidden)
    from_shifts = linear(network, "to_s2", z)[:, 0]
    blended = s2 + np.interp(from_shifts, _LEVELS, _SHARES) * (from_shifts - s2)
    return np.where(np.isnan(blended), s2, np.clip(blended, 0, 1))


def confidence_inputs(
    encoder: Weights, structure: Structure, outputs: np.ndarray, plddt: np.ndarray
) -> Blocks:
    """The network's inputs, from `Reading.outputs` and each residue's pLDDT from 0 to 100."""
    centred = (plddt[:, None] - 70) / 20
    return {
        "chezod_z": named_outputs(encoder, outputs, "chezod_z"),
        "expected": named_outputs(encoder, outputs, "s2_talosn", "plddt"),
        "plddt": np.concatenate([centred, *window_means(centred, *strides(structure))], 1),
    }
