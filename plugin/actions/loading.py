"""Reading measured values onto objects."""

from __future__ import annotations

from typing import Any

from flexcore.analysis.loading import Request, read_file
from flexcore.errors import FlexError
from flexcore.profiles import origins
from flexcore.profiles.profile import Profile

from ..display.console import say
from ..display.summary import described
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

    refusals: dict[str, FlexError] = {}

    def match(target: Target) -> tuple[Made, ...]:
        earlier = views.held(target) if loaded.is_to_fit else ()
        held = [view.profile for view in earlier if view.origin == origins.LOADED]
        try:
            profiles = loaded.onto(target.molecule.structure, target.chosen, held)
        except FlexError as error:  # a file is often for one of several loaded proteins
            refusals[target.name] = error
            return ()
        return tuple(Made(target, profile) for profile in profiles)

    found = tuple(filter(None, each(Workspace(_self).proteins(selection), match)))
    if not found:
        name, error = next(iter(refusals.items()))
        raise FlexError(f"{name}: {error}") from error
    for name, reason in refusals.items():
        say(f"flex_load skipped {name}: {reason}")
    unshown = [made for _, *others in found for made in others]
    return publish(
        "flex_load", [_noting_replaced(first) for first, *_ in found], color, quiet, unshown
    )


def _noting_replaced(made: Made) -> Made:
    """An object holds one loaded result of each quantity, and the user should know which."""
    for view in views.held(made.target):
        if view.result.slot == (made.profile.quantity.key, made.profile.origin):
            note = f"this takes the place of {described(view.result.profile)}"
            return made._replace(profile=made.profile.noting(note))
    return made
