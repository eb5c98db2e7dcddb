"""The network that reads pLDDT, from predicted models of proteins with chemical shifts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from sklearn.neural_network import MLPRegressor

from flexcore.models import weights
from flexcore.models.layers import joined
from flexcore.models.s2.disorder import confidence_inputs
from flexcore.models.s2.solution import read_state
from flexcore.models.weights import Weights

from ..datasets.shifts import ShiftSet
from ..datasets.solution_examples import TASKS

INPUTS = ("chezod_z", "expected", "plddt")
LOW_PLDDT = 50
HIDDEN, PENALTY = 32, 0.5


def fit_plddt(sets: Sequence[ShiftSet]) -> Weights:
    """What `with_plddt` takes. Only the predicted models among `sets` teach it pLDDT."""
    encoder, standardise = weights.load("s2_encoder"), TASKS["chezod_z"].standardise
    models, parts = [s for s in sets if s.predicted], []
    for s in models:
        structure = s.molecule.structure
        outputs = read_state(encoder, structure).outputs
        parts.append(confidence_inputs(encoder, structure, outputs, s.molecule.b))
    z = standardise(np.concatenate([s.chezod_z for s in models]))
    plddt = np.concatenate([s.molecule.b for s in models])

    # AlphaFold 2 draws disorder as ribbons, but its successors as packed helices. So each residue
    # of low confidence is shown again, with the surroundings of another picked at random.
    known = np.flatnonzero(np.isfinite(z))
    low = known[plddt[known] < LOW_PLDDT]
    own, drawn = np.r_[known, low], np.r_[known, np.random.default_rng(0).choice(known, len(low))]
    inputs = {
        name: np.concatenate([part[name] for part in parts])[own if name == "plddt" else drawn]
        for name in INPUTS
    }
    regressor = MLPRegressor(
        hidden_layer_sizes=(HIDDEN,), alpha=PENALTY, learning_rate_init=3e-3, random_state=0
    ).fit(joined(inputs, INPUTS), z[own] - inputs["chezod_z"][:, 0])

    both = np.concatenate([(standardise(s.chezod_z), s.s2_talosn) for s in sets], 1)
    shift_z, shift_s2 = both[:, np.isfinite(both).all(0)]
    slope, intercept = np.polyfit(shift_z, shift_s2, 1)
    layers = {
        **dict(zip(("up.weight", "down.weight"), regressor.coefs_)),
        **dict(zip(("up.bias", "down.bias"), regressor.intercepts_)),
        "to_s2.weight": np.array([[slope]]),
        "to_s2.bias": np.array([intercept]),
    }
    return {**layers, "inputs": np.array(INPUTS)}
