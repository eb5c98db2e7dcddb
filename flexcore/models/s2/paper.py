"""The two S² models of Trott, Siggers, Rost and Palmer (2008)."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from ...errors import FlexError
from ...features import dssp, topology
from ...features.contacts import contact_sum
from ...structure import Structure
from ...structure.molecule import Molecule
from .. import weights
from ..model import Estimate, Options

# The paper does not give its input scaling. These are the largest sums in our S² sets.
CONTACT_SCALES = (29.4, 8.9)


def contact_model(structure: Structure) -> np.ndarray:
    """Zhang and Brüschweiler's formula, Eq. 6, kept from going below 0."""
    oxygen = contact_sum(structure, "exp", "O", 1)[structure.clamped(-1)]
    hydrogen = contact_sum(structure, "exp", "H", 1)
    return np.maximum(np.tanh(2.656 * (oxygen + 0.8 * hydrogen)) - 0.1, 0)


def six_features(structure: Structure) -> np.ndarray:
    """The inputs of Table 4, in its order; shape (residues, 6)."""
    states = dssp.dssp_continuous(structure)
    columns = [
        contact_sum(structure, "exp", "O", 3)[structure.clamped(-1)] / CONTACT_SCALES[0],
        contact_sum(structure, "exp", "H", 2) / CONTACT_SCALES[1],
        topology.secondary(states),
        states[:, dssp.L],
        dssp.bend(structure, 1),
        topology.tail(structure, 4),
    ]
    return np.stack(columns, 1)


def feed_forward(parameters: weights.Weights, features: np.ndarray) -> np.ndarray:
    """Eq. 2, with any number of hidden units."""
    hidden = expit(features @ parameters["w1"] + parameters["b1"])
    return expit(hidden @ parameters["w2"] + parameters["b2"])


def perceptron(structure: Structure) -> np.ndarray:
    """S² of each residue by the paper's network, with refitted weights."""
    return feed_forward(weights.load("perceptron"), six_features(structure))


def predict_perceptron(molecule: Molecule, options: Options) -> Estimate:
    """`perceptron`, averaged over states."""
    return _averaged(perceptron, molecule)


def predict_contact(molecule: Molecule, options: Options) -> Estimate:
    """`contact_model`, averaged over states."""
    return _averaged(contact_model, molecule)


def _averaged(function: Callable[[Structure], np.ndarray], molecule: Molecule) -> Estimate:
    if molecule.structure.detail != "atoms":
        raise FlexError(
            "this model needs backbone and side-chain atoms, but here is only a C-alpha "
            "trace or a bare backbone; the default model, network, reads those"
        )
    mean, spread = molecule.average(function)
    return Estimate(mean, spread=spread)
