"""The default S² model: a logistic head on the encoder that was fine-tuned on solution data."""

from __future__ import annotations

import numpy as np
from scipy.special import expit

from ...features.graph import Blocks
from ...profiles.confidence import asked_plddt
from ...structure import Structure
from ...structure.molecule import Molecule
from .. import weights
from ..layers import joined
from ..model import Estimate, Options
from .disorder import with_plddt
from .inputs import averaged, motion_inputs, state_inputs

CEILING = 0.93
BAND_KNOTS = (0.4, 0.6, 0.75, 0.83, 0.88)
# Predictions shrink towards the mean, so mobile loops lie well above the 0.7 of measured values.
# `training.s2_head` prints the cutoff that finds them in held-out proteins.
CUTOFF = 0.84
USED_PLDDT = "the b column holds pLDDT, which the model used; plddt=0 ignores it"


def predict(molecule: Molecule, options: Options) -> Estimate:
    """S² of each residue, with its band and its spread over states."""
    plddt = asked_plddt(molecule, options.plddt)
    encoder, head = weights.load("s2_encoder"), weights.load(f"s2_{molecule.structure.detail}")

    def one_state(structure: Structure) -> Blocks:
        inputs = state_inputs(encoder, structure)
        logit = state_logit(head, inputs)[:, None]
        # The head is linear, so its sum can be averaged in place of its many inputs.
        kept = {name: inputs[name] for name in ("outputs", "torsions")}
        return {**kept, "logit": logit, "s2": to_s2(logit)}

    mean, spread = averaged(molecule, one_state)
    logit = mean["logit"][:, 0]
    if molecule.count > 1:
        logit = logit + motion_logit(head, motion_inputs(molecule, spread))
    s2 = to_s2(logit)
    if plddt is not None:
        s2 = with_plddt(encoder, molecule.structure, mean["outputs"], plddt, s2)
    notes = () if plddt is None else (USED_PLDDT,)
    return Estimate(s2, band(head["band"], s2), spread["s2"][:, 0], notes=notes)


def state_logit(head: weights.Weights, inputs: Blocks) -> np.ndarray:
    """The head's sum over the inputs from a state; shape (residues,)."""
    return (joined(inputs, head["inputs"]) @ head["slopes"]).astype(float) + head["intercept"]


def motion_logit(head: weights.Weights, inputs: Blocks) -> np.ndarray:
    """What the differences between states add to `state_logit`."""
    return joined(inputs, head["motion_inputs"]) @ head["motion_slopes"]


def to_s2(logit: np.ndarray) -> np.ndarray:
    """The head's sum as S²."""
    return CEILING * expit(logit)


def band(half_widths: np.ndarray, s2: np.ndarray) -> np.ndarray:
    """Half-width of the 80 % band, from those at `BAND_KNOTS`."""
    return np.interp(s2, BAND_KNOTS, half_widths)
