"""Which result of each object a command means, brought up to date."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flexcore.analysis.b_column import b_column
from flexcore.errors import FlexError
from flexcore.models import MODELS
from flexcore.models.model import Options
from flexcore.profiles import origins
from flexcore.profiles.profile import Profile

from ..display import charts
from ..display.console import say
from ..session import views
from ..session.targets import Target
from ..session.workspace import Workspace, with_protein
from .makers import MAKERS, PREDICT, prediction_arguments
from .publishing import Made, as_links, each
from .updating import update

_OWN_COLUMN = (origins.B_COLUMN, "column", "original")


def named(target: Target, words: str) -> views.View:
    """The newest result that answers to some words; failing that, perhaps the B column."""
    found = views.held(target)
    words = " ".join(words.lower().split())
    if words not in _OWN_COLUMN:
        for view in found:
            if view.answers_to(words):
                return view
    try:
        column = unheld([Made(target, b_column(target.molecule))])[0]
        if words in _OWN_COLUMN or column.answers_to(words):
            return column
    except FlexError:
        if words in _OWN_COLUMN:
            raise
    listing = ", ".join([*(view.name for view in found), origins.B_COLUMN])
    raise FlexError(f"{target.name} has no result {words!r}; choose from {listing}")


def unheld(made: Sequence[Made]) -> list[views.View]:
    """Views of new profiles, which leave their objects as they are."""
    return [views.View(item.target, [link]) for item, link in zip(made, as_links(made))]


def _chosen(target: Target, words: str) -> views.View | None:
    if words:
        return named(target, words)
    view = views.shown(target)
    return view and views.foremost(view)


def current(
    workspace: Workspace, selection: str, words: str = "", plotted: bool = False
) -> list[views.View]:
    """For each object, the result that `words` name, or else what it shows.

    An unpainted object is predicted like the others, or by the first model, without being painted.
    With `plotted`, the results that a plot draws beside these are brought up to date too.
    """
    targets = workspace.objects(selection)
    if words and len(targets) > 1:
        targets = with_protein(targets)
    found = [_chosen(target, words) for target in targets]
    held = [view for view in found if view]
    beside = [other for view in held for other in charts.beside(view)] if plotted else []
    revision = workspace.session.revision
    update(workspace, [*held, *beside])
    if workspace.session.revision != revision:
        found = [_chosen(target, words) for target in targets]
    for view in filter(None, found):
        mention_own_b(view)
    unpainted = [target for target, view in zip(targets, found) if not view]
    extra = {view.target.name: view for view in _predicted_like(unpainted, held)}
    return list(
        filter(None, (view or extra.get(target.name) for target, view in zip(targets, found)))
    )


def mention_own_b(view: views.View) -> None:
    """Say so if the b column no longer holds a result, because the user has written to it."""
    count = np.count_nonzero(view.target.holdings.shows_own_b & view.atoms)
    if count and view.origin != origins.B_COLUMN:
        say(
            f"{view.target.name}: {count} atoms have b values of your own, which stay; "
            f"this is {view.quantity.name} ({view.result.profile.source}) as it was made"
        )


def _predicted_like(unpainted: list[Target], painted: list[views.View]) -> list[views.View]:
    if not unpainted:
        return []
    arguments = prediction_arguments(MODELS[0], Options())
    if painted:
        recipe = painted[0].result.recipe
        if (
            not recipe
            or recipe.maker != PREDICT
            or any(value is True for value in recipe.arguments["options"].values())
        ):
            for target in unpainted:
                say(f"pymol-flex skipped {target.name}: it is not painted")
            return []
        arguments = recipe.arguments
    proteins = with_protein(unpainted, may_be_none=bool(painted))
    profiles = each(proteins, lambda target: MAKERS[PREDICT](target, **arguments))
    return unheld([Made(target, profile) for target, profile in zip(proteins, profiles)])


def whole_object(target: Target) -> Target:
    """The same object with all of it selected, as B is normalised over whole chains."""
    return Target(target.holdings, np.ones(len(target.table), bool))


def last_prediction(workspace: Workspace, target: Target, word: str = "") -> Profile | None:
    """An object's newest prediction, perhaps of one quantity, up to date; or None."""
    for view in views.held(target):
        if view.origin == origins.PREDICTED and word in ("", view.quantity.word):
            return fresh(workspace, view).profile
    return None


def fresh(workspace: Workspace, view: views.View) -> views.View:
    """A view of one quantity and origin, brought up to date."""
    revision = workspace.session.revision
    update(workspace, [view])
    if workspace.session.revision == revision:
        return view
    return next(new for new in views.held(view.target) if new.result.slot == view.result.slot)
