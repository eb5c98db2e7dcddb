"""The table of ways to make a result from an object, and so to make it again after an edit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flexcore.analysis.catalogue import compute_feature
from flexcore.analysis.ensembles import measure_ensemble
from flexcore.analysis.prediction import predict
from flexcore.models import find_model
from flexcore.models.model import Model, Options
from flexcore.profiles.profile import Profile

from ..session.targets import Target

Arguments = dict[str, Any]
PREDICT, FEATURE, ENSEMBLE = "predict", "feature", "ensemble"  # sessions hold these names


def prediction_arguments(model: Model, options: Options) -> Arguments:
    """What `PREDICT` takes, in the plain form that a session holds."""
    return {
        "word": model.quantity.key,
        "model": model.name,
        "atoms": model.per_atom,
        "options": options._asdict(),
    }


def _predict(target: Target, word: str, model: str, atoms: bool, options: Arguments) -> Profile:
    return predict(find_model(word, model, atoms), target.molecule, Options(**options))


def _feature(target: Target, name: str, offset: int) -> Profile:
    return compute_feature(target.molecule, name, offset)


def _ensemble(target: Target, quantity: str) -> Profile:
    return measure_ensemble(target.molecule, quantity)


# Each gives a profile of the target's whole structure.
MAKERS: dict[str, Callable[..., Profile]] = {
    PREDICT: _predict,
    FEATURE: _feature,
    ENSEMBLE: _ensemble,
}
