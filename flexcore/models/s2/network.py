"""The default S² model: a small head on what the structure network learnt from B-factors.

It blends a logistic regression with a forest of extremely randomised trees.
"""

from __future__ import annotations

import numpy as np
from scipy.special import expit

from ...dynamics.ensemble import measure_motion
from ...features.graph import WIDTHS, Blocks, peptide_contacts
from ...structure import Structure
from ...structure.molecule import Molecule
from .. import encoder, weights
from ..layers import chunks, joined, rms_norm
from ..model import Estimate, Options

CEILING = 0.92
DISORDERED = 0.35  # the most that a residue with only its own chain for neighbours gets
MOTION_FEATURES = 14
_DENSITIES = [f"{kind}_log_density_{width}" for kind in ("atom", "residue") for width in WIDTHS]


def state_features(structure: Structure) -> Blocks:
    """Blocks of inputs from one state. An amide shares its peptide with the residue before."""
    parameters = weights.load("structure")
    encoding = encoder.encode_structure(parameters, structure)
    local, hidden = encoder.local_outputs(parameters, encoding), rms_norm(encoding.state)
    before, nodes = structure.clamped(-1), encoding.graph.nodes
    near = np.concatenate([peptide_contacts(encoding.graph, r) for r in chunks(len(local))])
    return {
        "packing": encoding.graph.packing[:, None],
        "local": np.c_[local, local[before]],
        "nearby": np.c_[local[structure.clamped(1)], _nearby(structure, local)],
        "contacts": np.c_[near[:, 0::2], near[before, 1::2]],
        "density": joined(nodes, _DENSITIES),
        "type": nodes["type"],
        "geometry": nodes["geometry"],
        "hidden": np.c_[hidden, hidden[before]],
    }


def motion_features(molecule: Molecule) -> np.ndarray:
    """How much the states differ at each residue; all 0 for one state."""
    structure, sample = molecule.structure, molecule.sample
    if len(sample) == 1:
        return np.zeros((len(structure), MOTION_FEATURES))
    motion = measure_motion(len(sample), lambda i: molecule.bonds(sample[i]))
    disorder = (1 - motion.s2) * (structure.detail != "trace")
    own = np.c_[disorder, np.sqrt(disorder + 1e-3) - np.sqrt(1e-3), np.log1p(motion.rmsf)]
    relative = np.log((motion.rmsf + 0.2) / (np.median(motion.rmsf) + 0.2))
    # An end counts only as far as it is seen to move: in a crystal it is often not the real one.
    ends, moving = np.stack(structure.to_ends, 1), np.tanh(2 * motion.rmsf)[:, None]
    tails = [moving * np.exp(-ends / length) for length in (1.5, 4, 10)]
    return np.c_[(own, _nearby(structure, own), relative, relative[structure.clamped(-1)], *tails)]


def regression(head: weights.Weights, features: np.ndarray) -> np.ndarray:
    """The logistic part. Without motion columns, as for a single state."""
    return CEILING * expit(features @ head["slopes"][: features.shape[1]] + head["intercept"])


def tree_inputs(head: weights.Weights, features: np.ndarray) -> np.ndarray:
    """The features, with the hidden block cut down to its main components."""
    start = features.shape[1] - MOTION_FEATURES - len(head["components"])
    hidden = features[:, start:-MOTION_FEATURES] @ head["components"]
    parts = [features[:, :start], hidden, features[:, -MOTION_FEATURES:]]
    return np.concatenate(parts, 1, dtype=np.float32)


def forest(head: weights.Weights, inputs: np.ndarray) -> np.ndarray:
    """All trees descend together. A node's children are adjacent, and a leaf is its own child."""
    column, threshold, left = head["column"], head["threshold"], head["left"]
    values = np.empty(len(inputs))
    for rows in chunks(len(inputs)):
        block = inputs[rows]
        starts = np.arange(0, block.size, block.shape[1], dtype=np.int32)
        node = np.repeat(head["roots"][:, None], len(block), 1)
        for _ in range(head["depth"]):
            node = left.take(node) + (block.take(column.take(node) + starts) > threshold.take(node))
        values[rows] = head["value"].take(node).mean(0)
    return values


def apply_head(head: weights.Weights, features: np.ndarray) -> np.ndarray:
    trees = forest(head, tree_inputs(head, features))
    s2 = head["blend"] * trees + (1 - head["blend"]) * regression(head, features)
    # Few measured sets have a long extended tail, so the fit alone leaves those too rigid.
    loose = np.clip((0.25 - features[:, 0]) / 0.15, 0, 1)
    return s2 - loose * np.maximum(s2 - DISORDERED, 0)


def band(coefficients: np.ndarray, s2: np.ndarray) -> np.ndarray:
    """Half-width of the 80 % band, which is widest where S² is low."""
    return np.interp(s2, [0.5, 0.75, 0.83, 0.88], coefficients)


def predict(molecule: Molecule, options: Options) -> Estimate:
    head = weights.load(f"s2_{molecule.structure.detail}")

    def inputs(structure: Structure) -> np.ndarray:
        features = joined(state_features(structure), head["inputs"])
        return np.c_[features, regression(head, features).astype(np.float32)]

    mean, spread = molecule.average(inputs)
    parts = (mean[:, :-1], motion_features(molecule))
    batches = (
        np.concatenate([part[rows] for part in parts], 1, dtype=np.float32)
        for rows in chunks(len(mean), 1024)
    )
    s2 = np.clip(np.concatenate([apply_head(head, batch) for batch in batches]), 0, 1)
    return Estimate(s2, band(head["band"], s2), spread[:, -1])


def _nearby(structure: Structure, values: np.ndarray) -> np.ndarray:
    return np.mean([values[structure.clamped(k)] for k in (-2, -1, 1, 2)], 0)
