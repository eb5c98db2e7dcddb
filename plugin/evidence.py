"""Which predicted and measured values of an object a comparison or an analysis uses."""

from __future__ import annotations

import numpy as np

from flexcore import bfactors
from flexcore.comparison import Comparison, compare, normalised
from flexcore.errors import FlexError
from flexcore.models import find_model
from flexcore.prediction import predict, predict_b
from flexcore.profile import B_NORM, RMSF, S2, B, Profile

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
            else bfactors.why_not_measured(structure, molecule.b)
        )
        if reason:
            raise FlexError(
                f"nothing to compare with: {reason}; read measured values with flex_load"
            )
        measured = Profile.of(structure, molecule.b, B, "measured")
    kind = _KINDS.get(measured.quantity.key)
    if not kind:
        raise FlexError(f"no model predicts {measured.quantity.label}; load S2 or B")
    predicted = None if model else _last_prediction(target, kind)
    predicted = predicted or predict(find_model(kind, model), molecule)
    return compare(predicted, measured.on(structure.ids), target.rows)


def b_to_analyze(target: Target, wanted: str) -> tuple[np.ndarray, str, str]:
    """Normalised B, "measured" or "predicted", and why the b column was passed over, if it was."""
    molecule, last = target.molecule, _last_prediction(target, "b")
    reason = bfactors.why_not_measured(molecule.structure, molecule.b)
    if wanted == "measured" or not (wanted or last or reason):
        return bfactors.measured(molecule.structure, molecule.b), "measured", ""
    return normalised(last or predict_b(molecule)).values, "predicted", "" if wanted else reason
