"""The commands that compute a profile and paint it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from flexcore.analysis.prediction import predict
from flexcore.errors import FlexError
from flexcore.models import MODELS, find_model
from flexcore.models.model import Model, Options
from flexcore.profiles import origins
from flexcore.profiles.profile import Profile
from flexcore.profiles.quantities import B_NORM, RMSF, Quantity, order_parameter_at

from ..objects.table import objects_in
from ..session.results import States
from ..session.surroundings import EACH_CHAIN, Site, sites_without
from ..session.targets import Target
from ..session.workspace import Workspace
from .choosing import last_prediction
from .makers import ENSEMBLE, FEATURE, MAKERS, PREDICT, Arguments, prediction_arguments
from .publishing import Made, each, publish

# The widths of a prediction that flex_feature paints: the words for their ends, and what they need.
WIDTHS = {
    "uncertainty": (("sure", "unsure"), "a model with a band, such as the default"),
    "spread": (("steady", "varying"), "several states"),
}


def _make(targets: Sequence[Target], maker: str, arguments: Arguments) -> list[Made]:
    def make(target: Target) -> Made:
        profile = MAKERS[maker](target, **arguments)
        if not np.isfinite(target.selected_part(profile)[0].values).any():
            raise FlexError(
                f"no selected residue has the atoms that are needed for {profile.quantity.name} "
                f"({profile.model}); select a part that has them"
            )
        return Made(target, profile, maker, arguments)

    return each(targets, make)


def _predict(
    command: str,
    model: Model,
    options: Options,
    targets: Sequence[Target],
    color: bool,
    quiet: bool,
) -> Profile:
    return publish(
        command, _make(targets, PREDICT, prediction_arguments(model, options)), color, quiet
    )


def flex_predict(
    selection: str,
    quantity: str,
    model: str,
    state: int,
    context: str,
    color: bool,
    quiet: bool,
    _self: Any,
) -> Profile:
    chosen = find_model(quantity, model)
    targets = Workspace(_self).proteins(selection, state, context)
    return _predict("flex_predict", chosen, Options(), targets, color, quiet)


def predict_s2(
    selection: str,
    model: str,
    state: int,
    context: str,
    color: bool,
    quiet: bool,
    site: str,
    plddt: bool | None,
    _self: Any,
) -> Profile:
    chosen = find_model(order_parameter_at(site).key, model)
    targets = Workspace(_self).proteins(selection, state, context)
    return _predict("predict_s2", chosen, Options(plddt=plddt), targets, color, quiet)


def predict_b(
    selection: str,
    model: str,
    state: int,
    context: str,
    crystal: bool,
    scale: bool,
    color: bool,
    weights: str,
    quiet: bool,
    atoms: bool,
    _self: Any,
) -> Profile:
    chosen = find_model(B_NORM.key, model, atoms)
    targets = Workspace(_self).proteins(selection, state, context)
    return _predict("predict_b", chosen, Options(crystal, scale, weights), targets, color, quiet)


def predict_rmsf(
    selection: str, model: str, state: int, context: str, color: bool, quiet: bool, _self: Any
) -> Profile:
    chosen = find_model(RMSF.key, model)
    targets = Workspace(_self).proteins(selection, state, context)
    return _predict("predict_rmsf", chosen, Options(), targets, color, quiet)


def flex_feature(
    selection: str,
    name: str,
    offset: int,
    state: int,
    context: str,
    color: bool,
    quiet: bool,
    _self: Any,
) -> Profile:
    workspace, key = Workspace(_self), name.lower()
    targets = workspace.proteins(selection, state, context)
    if key in WIDTHS:
        made = each(targets, lambda target: Made(target, _width(workspace, target, key), maker=""))
    else:
        made = _make(targets, FEATURE, {"name": name, "offset": offset})
    return publish("flex_feature", made, color, quiet)


def _width(workspace: Workspace, target: Target, name: str) -> Profile:
    """The band or the spread of the last prediction, or else of the first model's."""
    profile = last_prediction(workspace, target) or predict(MODELS[0], target.molecule)
    profile = target.on_structure(profile)
    widths, (ends, needs) = profile.columns().get(name), WIDTHS[name]
    if widths is None:
        raise FlexError(f"the last prediction has no {name}; that needs {needs}")
    of = profile.quantity
    quantity = Quantity(name, f"{name} of {of.name}", True, of.unit, site=of.site, ends=ends)
    values = np.where(np.isfinite(profile.values), widths, np.nan)
    return profile.derived(values, quantity, origins.COMPUTED)


def flex_ensemble(
    selection: str,
    quantity: str,
    context: str,
    color: bool,
    quiet: bool,
    fit: str,
    start: int,
    stop: int,
    step: int,
    _self: Any,
) -> Profile:
    if step < 1 or 0 < stop < start or stop < 0:
        raise FlexError("start, stop and step must rise from state 1; a stop of 0 is the last")
    targets = Workspace(_self).proteins(selection, States(start, stop, step), context)
    made = []
    for target in targets:
        arguments = {"quantity": quantity, "unfitted": _unfitted(target, fit or context)}
        made += _make([target], ENSEMBLE, arguments)
    return publish("flex_ensemble", made, color, quiet)


def _unfitted(target: Target, fit: str) -> tuple[Site, ...] | None:
    """The residues that a named selection leaves out of the superposition."""
    if fit.strip().lower() in ("", EACH_CHAIN):
        return None
    objects_in(fit, target.table.cmd)
    return sites_without(target.table, target.table.within(fit))
