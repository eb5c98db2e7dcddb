"""Scoring one result against another."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from flexcore.analysis import b_column
from flexcore.analysis.comparison import Comparison, compare
from flexcore.analysis.differences import pair_residues
from flexcore.analysis.prediction import predict
from flexcore.errors import FlexError
from flexcore.models import find_model, predictable
from flexcore.plots.profiles import comparison_figure
from flexcore.profiles import origins
from flexcore.profiles.normalisation import of_residues
from flexcore.profiles.profile import Profile

from ..display.charts import present, secondary_of
from ..display.summary import print_comparison
from ..session import views
from ..session.targets import Target
from ..session.workspace import Workspace, only
from .choosing import fresh, last_prediction, named, whole_object
from .publishing import Made, publish

# What a prediction is scored against unless the user says, the likeliest first.
REFERENCES = (origins.LOADED, origins.LOADED_PREDICTION, origins.ENSEMBLE)
_B_COLUMN = ("b", origins.B_COLUMN)


def flex_compare(
    selection: str,
    model: str,
    against: str,
    file: str,
    residual: bool,
    quiet: bool,
    result: str,
    other: str,
    _self: Any,
) -> Comparison:
    workspace = Workspace(_self)
    target = only(workspace.proteins(selection))
    source = only(workspace.proteins(other)) if other else target
    comparison = compared(workspace, target, source, model, result, against.lower())
    if not quiet:
        print_comparison(comparison)
    present(
        "flex_compare",
        lambda: comparison_figure(comparison, secondary_of(target, comparison.predicted)),
        file,
        quiet,
    )
    if residual:
        values = target.on_structure(comparison.residual)
        publish("flex_compare", [Made(target, values, maker="")], colour=True, quiet=True)
    return comparison


def compared(
    workspace: Workspace,
    target: Target,
    source: Target,
    model: str = "",
    result: str = "",
    against: str = "",
) -> Comparison:
    """A result of `target`, by default a prediction, against one of `source` or its own."""
    whole = whole_object(target)
    scored = fresh(workspace, named(whole, result)) if result else None
    reference = _reference(workspace, source, against, scored)
    own = scored.profile if scored else _prediction(workspace, target, reference, model)
    if own.atom is not None and reference.origin == origins.B_COLUMN and own.quantity.normalised:
        reference = b_column.b_column(source.molecule, atoms=True)
    if own.atom is None or reference.atom is None:
        own, reference = target.on_structure(of_residues(own)), of_residues(reference)
    if source is not target:
        reference = _relabelled(reference, source, own)
    return compare(own, reference.on(own.ids, own.atom), target.has_chosen(own))


def _reference(
    workspace: Workspace, source: Target, against: str, scored: views.View | None
) -> Profile:
    whole = whole_object(source)
    if against in _B_COLUMN:
        return _measured_b(source)
    if against:
        try:
            return fresh(workspace, named(whole, against)).profile
        except FlexError as error:
            raise FlexError(
                f"nothing to compare with: {error}; or read values with flex_load"
            ) from error
    held = [view for view in views.held(source) if view.origin in REFERENCES]
    if scored and scored.target.holdings is source.holdings:
        held = [view for view in held if view.result.slot != scored.result.slot]
    if not held:
        return _measured_b(source)
    predicted = (view for view in views.held(source) if view.origin == origins.PREDICTED)
    like = scored or next(predicted, None)
    words = [like.quantity.word] if like else []
    best = min(
        held,
        key=lambda view: (
            view.quantity.word not in predictable(),
            REFERENCES.index(view.origin),
            view.quantity.word not in words,
        ),
    )
    return fresh(workspace, named(whole, best.name)).profile


def _measured_b(source: Target) -> Profile:
    try:
        return b_column.measured_b(source.molecule)
    except FlexError as error:
        raise FlexError(
            f"nothing to compare with: {error}; read measured values with flex_load"
        ) from error


def _prediction(workspace: Workspace, target: Target, reference: Profile, model: str) -> Profile:
    word = reference.quantity.word
    if word not in predictable():
        raise FlexError(
            f"no model predicts {reference.quantity.label}; choose a result= to correlate it with"
        )
    last = None if model else last_prediction(workspace, whole_object(target), word)
    if last is not None:
        return last
    return predict(find_model(word, model, atoms=reference.atom is not None), target.molecule)


def _relabelled(profile: Profile, source: Target, like: Profile) -> Profile:
    """The selected rows of another object's profile that align with `like`, under its labels."""
    profile = profile.take(source.has_chosen(profile))
    residues = like.by_residue()
    theirs, own = pair_residues(profile.by_residue(), residues)
    partner = np.full(profile.residue[-1] + 1, -1)
    partner[theirs] = own
    rows = partner[profile.residue]
    return replace(profile.take(rows >= 0), ids=residues.ids.take(rows[rows >= 0]))
