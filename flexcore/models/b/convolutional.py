"""Dilated convolutions along a sequence, for `sequence` and for the head on ESM-2.

`training.networks.convolutional` is the torch twin.
"""

from __future__ import annotations

import numpy as np

from ...profiles.normalisation import normalised_prediction
from ...structure.sequences import codes
from ..layers import layer_names, linear, relu, rms_norm
from ..model import Estimate, Options
from ..weights import Weights, load
from . import language_model

DILATIONS = (1, 2, 4, 1, 3, 8, 2, 16, 1, 4)
PLACE_FEATURES = 9


def predict_from_letters(sequence: str, options: Options) -> Estimate:
    """Normalised B of each residue, from the one-letter codes alone."""
    return _estimate(load("sequence"), sequence)


def predict_from_language_model(sequence: str, options: Options) -> Estimate:
    """Normalised B of each residue, from ESM-2's reading of the one-letter codes."""
    return _estimate(load("esm"), sequence, language_model.embed(sequence, options.weights))


def _estimate(members: Weights, sequence: str, embedding: np.ndarray | None = None) -> Estimate:
    raw, half_width = run_all(members, sequence, embedding).T
    one_chain = np.zeros(len(raw), np.intp)
    return Estimate(normalised_prediction(raw, one_chain), half_width * members["stretch"])


def place_features(length: int) -> np.ndarray:
    """Closeness to each end, and the chain's length."""
    ends = np.c_[np.arange(length), np.arange(length)[::-1]]
    size = np.full((length, 1), np.log(np.clip(length, 30, 1000) / 200))
    closeness = [np.exp(-ends / scale) for scale in (1.5, 5, 20, 80)]
    return np.concatenate([*closeness, size], 1, dtype=np.float32)


def run_all(members: Weights, sequence: str, embedding: np.ndarray | None = None) -> np.ndarray:
    """`run` averaged over the networks whose arrays are named NUMBER/NAME."""
    networks: dict[str, Weights] = {}
    for key, array in members.items():
        number, _, name = key.partition("/")
        if name:
            networks.setdefault(number, {})[name] = array
    return np.mean([run(network, sequence, embedding) for network in networks.values()], 0)


def run(weights: Weights, sequence: str, embedding: np.ndarray | None = None) -> np.ndarray:
    """B on the scale of a z-score, and the half-width of its 80 % band; shape (residues, 2)."""
    length = len(sequence)
    state = weights["letters.weight"][codes(sequence)]
    state += linear(weights, "place", place_features(length))
    if embedding is not None:
        state += linear(weights, "embedding", rms_scaled(embedding))
    for name, reach in zip(layer_names(weights, "blocks"), DILATIONS):
        x = rms_norm(state)
        padded = np.zeros((length + 2 * reach, x.shape[1]), np.float32)
        padded[reach:-reach] = x
        hidden = linear(weights, f"{name}.mix", np.c_[padded[:length], x, padded[2 * reach :]])
        hidden += linear(weights, f"{name}.pool", x.mean(0))
        state += linear(weights, f"{name}.down", relu(hidden))
    out = linear(weights, "out", rms_norm(state)).astype(float)
    return np.c_[out[:, 0], np.exp(np.minimum(out[:, -1], 3))]


def rms_scaled(embedding: np.ndarray) -> np.ndarray:
    """Each of the two ESM-2 layers at unit size, as they differ a hundredfold."""
    return rms_norm(embedding.reshape(2 * len(embedding), -1)).reshape(embedding.shape)
