"""All that the panel shows of an object, read in one go."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from pymol import cmd

from flexcore.errors import FlexError
from flexcore.plots.profiles import Track
from flexcore.profiles import origins
from flexcore.profiles.scales import Scale

from ..actions.comparing import REFERENCES, compared
from ..actions.updating import can_be_made_again, is_stale
from ..display import charts, putty
from ..display.summary import scores
from ..session import views
from ..session.workspace import Workspace
from . import watch


class Overview(NamedTuple):
    """An object with results.

    Attributes
    ----------
    results : a title for each of its results, by the words that name it
    shown : those words for the result that it shows
    track : the plot; None if there is a `problem`, or if the object `needs_update`
    score : how the shown quantity's prediction agrees with data, if there are both
    """

    results: dict[str, str]
    shown: str
    scale: Scale
    is_putty: bool
    track: Track | None = None
    score: str = ""
    problem: str = ""
    needs_update: bool = False


def read_overview(name: str) -> Overview | None:
    """None for an object without results. This changes nothing, and predicts nothing anew."""
    try:
        return _read(Workspace(cmd), name)
    finally:
        watch.redraw_object_list()


def _read(workspace: Workspace, name: str) -> Overview | None:
    [target] = workspace.objects(f"%{name}")
    held, shown = views.held(target), views.shown(target)
    if not shown:
        return None
    view = views.foremost(shown)
    titles = {v.name: f"{v.quantity.label}, {v.result.profile.source}" for v in held}
    is_putty = bool((target.table.columns.cartoon == putty.CARTOON).any())
    overview = Overview(titles, view.name, view.result.scale, is_putty)

    related = [other for other in held if other.quantity.word == view.quantity.word]
    results = {link.result for used in (view, *related) for link in used.links}
    stale = [result for result in results if is_stale(workspace, target.holdings, result)]
    if not all(map(can_be_made_again, stale)):
        return overview._replace(problem=f"{name} has changed since; make this result again.")
    if stale:
        return overview._replace(needs_update=True)
    try:
        return overview._replace(track=charts.track(view), score=_score(workspace, view, related))
    except FlexError as error:
        return overview._replace(problem=str(error))


def _score(workspace: Workspace, view: views.View, related: list[views.View]) -> str:
    ordered = [view, *related]
    prediction = next((v for v in ordered if v.origin == origins.PREDICTED), None)
    data = next((v.name for v in ordered if v.origin in REFERENCES), "")
    if not data and view.quantity.normalised:
        data = origins.B_COLUMN
    if prediction and data:
        with suppress(FlexError):  # as when the b column holds no measured B
            found = compared(
                workspace, view.target, view.target, result=prediction.name, against=data
            )
            return f"{found.predicted.model} against {found.measured.source}: {scores(found)}"
    return ""
