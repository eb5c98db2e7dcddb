"""Reading measured values onto objects."""

from __future__ import annotations

from typing import Any

from flexcore.analysis.loading import Request, read_file
from flexcore.profiles import origins
from flexcore.profiles.profile import Profile

from ..session import views
from ..session.targets import Target
from ..session.workspace import Workspace
from .publishing import Made, each, publish


def flex_load(
    file: str,
    selection: str,
    list: str,
    column: str,
    quantity: str,
    offset: int | None,
    color: bool,
    quiet: bool,
    unit: str,
    field: float | None,
    tumbling: float | None,
    _self: Any,
) -> Profile:
    loaded = read_file(file, Request(list, column, quantity, offset, unit, field, tumbling))

    def match(target: Target) -> tuple[Made, ...]:
        earlier = views.held(target) if loaded.is_to_fit else ()
        held = [view.profile for view in earlier if view.origin == origins.LOADED]
        profiles = loaded.onto(target.molecule.structure, target.chosen, held)
        return tuple(Made(target, profile) for profile in profiles)

    found = each(Workspace(_self).proteins(selection), match)
    unshown = [made for _, *others in found for made in others]
    return publish("flex_load", [first for first, *_ in found], color, quiet, unshown)
