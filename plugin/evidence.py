"""Which predicted and measured values of an object a comparison or an analysis uses."""

from __future__ import annotations

import numpy as np

from flexcore.analysis import b_column
from flexcore.analysis.comparison import Comparison, compare
from flexcore.analysis.prediction import predict
from flexcore.api import predict_b
from flexcore.errors import FlexError
from flexcore.models import find_model
from flexcore.profiles.normalisation import as_z_scores
from flexcore.profiles.profile import Profile
from flexcore.profiles.quantities import B_NORM, RMSF, S2, B

from .layers import layer_profile
from .targets import Target

_KINDS = {S2.key: "s2", B.key: "b", B_NORM.key: "b", RMSF.key: "b"}


def only(found: list[Target]) -> Target:
    if len(found) > 1:
        raise FlexError(
            f"name one object; the selection has {', '.join(t.table.name for t in found[:6])}"
        )
    return found[0]


def _last_prediction(target: Target, kind: str) -> Profile | None:
    last = layer_profile(target, "predicted")
    return (
        last.on(target.molecule.structure.ids)
        if last and _KINDS[last.quantity.key] == kind
        else None
    )


def compared(target: Target, model: str, against: str) -> Comparison:
    if against not in ("", "loaded", "b"):
        raise FlexError(f"against must be loaded or b, not {against!r}")
    molecule, structure = target.molecule, target.molecule.structure
    measured = None if against == "b" else layer_profile(target, "measured")
    if not measured:
        reason = (
            "no values were loaded"
            if against == "loaded"
            else b_column.why_not_measured(target.molecule)
        )
        if reason:
            raise FlexError(
                f"nothing to compare with: {reason}; read measured values with flex_load"
            )
        measured = Profile.of(structure, molecule.b, B, "b column", "b column")
    kind = _KINDS.get(measured.quantity.key)
    if not kind:
        raise FlexError(f"no model predicts {measured.quantity.label}; load S2 or B")
    predicted = None if model else _last_prediction(target, kind)
    predicted = predicted or predict(find_model(kind, model), molecule)
    return compare(predicted, measured.on(structure.ids), target.rows)


def b_to_analyze(target: Target, wanted: str) -> tuple[np.ndarray, str, str]:
    """Normalised B, "measured" or "predicted", and why the b column was passed over, if it was."""
    molecule, last = target.molecule, _last_prediction(target, "b")
    reason = b_column.why_not_measured(target.molecule)
    if wanted == "measured" or not (wanted or last or reason):
        return b_column.normalised_b(molecule), "measured", ""
    return as_z_scores(last or predict_b(molecule)).values, "predicted", "" if wanted else reason
