"""The change from one form of a protein to another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from flexcore.analysis.differences import difference, predicted_change
from flexcore.errors import FlexError
from flexcore.models import find_model
from flexcore.plots.profiles import Track, profile_figure
from flexcore.profiles.normalisation import as_z_scores
from flexcore.profiles.profile import Profile

from ..display.charts import present, secondary_of
from ..display.summary import print_profile
from ..session.surroundings import Surroundings, own_chains, sites_without
from ..session.targets import Target
from ..session.workspace import Workspace, only
from .choosing import fresh, named
from .publishing import Made, publish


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
    first_result: str,
    second_result: str,
    _self: Any,
) -> Profile:
    workspace = Workspace(_self)
    sides = [
        _side(workspace, selection, context)
        for selection, context in ((first, first_context), (second, second_context))
    ]
    if first_result or second_result:
        changes = _held_change(
            workspace, sides, (first_result or second_result, second_result or first_result)
        )
    else:
        rows = [np.flatnonzero(side.chosen) for side in sides]
        molecules = [side.molecule for side in sides]
        changes = predicted_change(find_model(quantity, model), molecules, rows)
    change = changes[1]
    present(
        "flex_diff",
        lambda: profile_figure([Track(change, secondary_of(sides[1], change))]),
        file,
        quiet,
    )
    # Of two selections in one object, the second is painted.
    painted = {
        side.name: Made(side, side.on_structure(profile), maker="")
        for side, profile in zip(sides, changes)
    }
    publish("flex_diff", list(painted.values()), color, quiet=True)
    if not quiet:
        print_profile(
            "flex_diff",
            change,
            f"{second} minus {first}" if first != second else f"{second}, second minus first",
        )
    return change


def _side(workspace: Workspace, selection: str, context: str) -> Target:
    """One form. Its chain alone is the same as that chain for a context."""
    target = only(workspace.proteins(selection, 0, context))
    if not target.surroundings.each_chain:
        return target
    if len(set(target.molecule.structure.chain[target.chosen])) > 1:
        raise FlexError("with chain for its context, a form must be one chain; select one")
    own = own_chains(target.table, target.selected)
    return Target(
        target.holdings,
        target.selected,
        surroundings=Surroundings(sites_without(target.table, own)),
    )


def _held_change(
    workspace: Workspace, sides: Sequence[Target], names: Sequence[str]
) -> tuple[Profile, Profile]:
    """The difference of two named results. B of two crystals compares only once normalised."""
    first, second = (
        fresh(workspace, named(side, name)).profile for side, name in zip(sides, names)
    )
    if first.quantity.normalised and second.quantity.normalised:
        first, second = as_z_scores(first), as_z_scores(second)
    return difference(first, second)
