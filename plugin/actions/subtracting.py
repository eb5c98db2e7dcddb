"""The change from one form of a protein to another."""

from __future__ import annotations

from typing import Any

from flexcore.analysis.differences import difference
from flexcore.analysis.prediction import predict
from flexcore.models import find_model
from flexcore.plots.profiles import Track, profile_figure
from flexcore.profiles.profile import Profile

from ..display.charts import present, secondary_of
from ..display.summary import print_profile
from ..session.workspace import Workspace, only
from .publishing import Made, each, publish


def flex_diff(
    first: str,
    second: str,
    quantity: str,
    model: str,
    file: str,
    first_context: str,
    second_context: str,
    color: bool,
    quiet: bool,
    _self: Any,
) -> Profile:
    chosen, workspace = find_model(quantity, model), Workspace(_self)
    sides = [
        only(workspace.proteins(selection, 0, context))
        for selection, context in ((first, first_context), (second, second_context))
    ]
    changes = difference(*each(sides, lambda t: t.selected_part(predict(chosen, t.molecule))[0]))
    result = changes[1]
    present(
        "flex_diff",
        lambda: profile_figure([Track(result, secondary_of(sides[1], result))]),
        file,
        quiet,
    )
    # Of two selections in one object, the second is painted.
    painted = {
        target.name: Made(target, change.on(target.molecule.structure.ids), maker="")
        for target, change in zip(sides, changes)
    }
    publish("flex_diff", list(painted.values()), color, quiet=True)
    if not quiet:
        print_profile("flex_diff", result)
    return result
