"""The table of ways to make a result from an object, and so to make it again after an edit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from flexcore.analysis.catalogue import compute_feature
from flexcore.analysis.context import by_chain, partners_note
from flexcore.analysis.ensembles import measure_ensemble
from flexcore.analysis.prediction import predict
from flexcore.models import find_model
from flexcore.models.model import Model, Options
from flexcore.profiles.profile import Profile
from flexcore.structure.molecule import Molecule

from ..session.surroundings import Site, atoms_outside
from ..session.targets import Target

Arguments = dict[str, Any]
PREDICT, FEATURE, ENSEMBLE = "predict", "feature", "ensemble"  # sessions hold these names
_FEWEST_TO_FIT = 3  # residues


def prediction_arguments(model: Model, options: Options) -> Arguments:
    """What `PREDICT` takes, in the plain form that a session holds."""
    return {
        "word": model.quantity.key,
        "model": model.name,
        "atoms": model.per_atom,
        "options": options._asdict(),
    }


def _in_context(target: Target, compute: Callable[[Molecule], Profile]) -> Profile:
    if target.surroundings.each_chain:
        return by_chain(target.molecule, compute)
    return compute(target.molecule)


def _predict(target: Target, word: str, model: str, atoms: bool, options: Arguments) -> Profile:
    chosen = find_model(word, model, atoms)
    profile = _in_context(target, lambda molecule: predict(chosen, molecule, Options(**options)))
    if target.surroundings.each_chain or chosen.from_sequence:
        return profile
    return profile.noting(*partners_note(target.molecule, np.flatnonzero(target.chosen)))


def _feature(target: Target, name: str, offset: int) -> Profile:
    return _in_context(target, lambda molecule: compute_feature(molecule, name, offset))


def _ensemble(target: Target, quantity: str, unfitted: Sequence[Site] | None) -> Profile:
    """Superposed on all but the `unfitted` residues; by default on the chosen, if they suffice."""
    if unfitted is not None:
        fit = target.residues_with(atoms_outside(target.table, unfitted))
        return measure_ensemble(target.molecule, quantity, fit)
    if target.surroundings.each_chain or target.chosen.sum() < _FEWEST_TO_FIT:
        return _in_context(target, lambda molecule: measure_ensemble(molecule, quantity))
    return measure_ensemble(target.molecule, quantity, target.chosen)


# Each gives a profile of the target's whole structure.
MAKERS: dict[str, Callable[..., Profile]] = {
    PREDICT: _predict,
    FEATURE: _feature,
    ENSEMBLE: _ensemble,
}
