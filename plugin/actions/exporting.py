"""Lists, tables, plots and figures of results."""

from __future__ import annotations

from typing import Any

from flexcore.errors import FlexError
from flexcore.io.saving import save_table
from flexcore.plots import check_format, save_figure
from flexcore.plots.profiles import profile_figure
from flexcore.profiles.profile import join

from ..display import charts
from ..display.console import say
from ..display.figure import Request, compose
from ..display.windows import main_window
from ..session import views
from ..session.workspace import Workspace
from .choosing import current
from .updating import is_stale


def flex_results(selection: str, quiet: bool, _self: Any) -> list[tuple[str, str]]:
    workspace, listed = Workspace(_self), []
    for target in workspace.objects(selection):
        for view in views.held(target):
            listed.append((target.name, view.name))
            if not quiet:
                say(f"flex_results: {target.name}, {view.name}: {_described(workspace, view)}")
    if not quiet and not listed:
        say("flex_results: there are none; run predict_s2, predict_b or flex_load")
    return listed


def _described(workspace: Workspace, view: views.View) -> str:
    holdings, profile = view.target.holdings, view.profile
    words = [f"{profile.quantity.label} ({profile.source})", f"{len(profile)} {profile.row_name}s"]
    if any(
        (holdings.records.shown[link.rows >= 0] == link.result.made).any() for link in view.links
    ):
        words.append("shown")
    if any(is_stale(workspace, holdings, link.result) for link in view.links):
        words.append("made before the last edit")
    return ", ".join(words)


def flex_save(file: str, selection: str, quiet: bool, result: str, _self: Any) -> str:
    profile = join([view.profile for view in current(Workspace(_self), selection, result)])
    save_table(file, profile)
    if not quiet:
        say(f"flex_save: wrote {profile.quantity.label} ({profile.source}) to {file}")
    return file


def flex_plot(file: str, selection: str, quiet: bool, result: str, _self: Any) -> str:
    if not file and not main_window():
        raise FlexError("there is no window to plot in; name a .png, .svg or .pdf file")
    found = current(Workspace(_self), selection, result, plotted=True)
    tracks = list(map(charts.track, found))
    charts.present("flex_plot", lambda: profile_figure(tracks), file, quiet and bool(file))
    return file


def flex_figure(
    file: str,
    selection: str,
    width: float | str,
    height: float | str,
    dpi: int,
    transparent: bool,
    profile: bool,
    orient: bool,
    quiet: bool,
    _self: Any,
) -> str:
    check_format(file)
    found = current(Workspace(_self), selection, plotted=profile)
    figure = compose(found, Request(width, height, dpi, profile, orient), _self)
    save_figure(figure, file, dpi, transparent)
    if not quiet:
        say(f"flex_figure: wrote {file}")
    return file
