"""Lists, tables, plots and figures of results."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from flexcore.errors import FlexError
from flexcore.io.saving import save_table
from flexcore.plots import check_format, save_figure
from flexcore.plots.axes import Range
from flexcore.profiles.profile import join

from ..display import charts
from ..display.console import say
from ..display.figure import Request, compose
from ..display.windows import main_window
from ..session import views
from ..session.workspace import Workspace
from .choosing import current
from .updating import is_stale, update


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


def flex_plot(
    file: str,
    selection: str,
    quiet: bool,
    result: str,
    overlay: bool | None,
    minimum: str,
    maximum: str,
    _self: Any,
) -> str:
    if file:
        check_format(file)
    elif not main_window():
        raise FlexError("there is no window to plot in; name a .png, .svg or .pdf file")
    chosen = _each_result(Workspace(_self), selection, result, plotted=True)
    found = _not_repeated(charts.by_quantity([view for part in chosen for view in part]))
    figure = charts.plot(found, overlay, _ranges(found, minimum, maximum))
    charts.present("flex_plot", lambda: figure, file, quiet and bool(file))
    return file


def _each_result(
    workspace: Workspace, selection: str, result: str, plotted: bool
) -> list[list[views.View]]:
    """The objects' views of each result that is named: "s2 + noe", or "all" that they hold."""
    if result.lower() != "all":
        names = [words.strip() for words in result.split("+") if words.strip()] or [""]
        return [current(workspace, selection, words, plotted) for words in names]
    targets = workspace.objects(selection)
    update(workspace, [view for target in targets for view in views.held(target)])
    by_name: dict[str, list[views.View]] = {}
    for target in targets:
        for view in reversed(views.held(target)):
            by_name.setdefault(view.name, []).append(view)
    return list(by_name.values()) or [current(workspace, selection, "", plotted)]


def _not_repeated(found: Sequence[views.View]) -> list[views.View]:
    """The views, without those that an earlier one's plot has beside it."""
    kept, drawn = [], set[tuple[str, str]]()
    for view in found:
        if (view.target.name, view.name) not in drawn:
            kept.append(view)
            alike = [other for other in charts.beside(view) if other.quantity == view.quantity]
            drawn.update((view.target.name, other.name) for other in (view, *alike))
    return kept


def _ranges(found: Sequence[views.View], minimum: str, maximum: str) -> dict[str, Range]:
    """The range that is asked for each quantity, by its key. Several are written "0.5 + auto"."""
    keys = list(dict.fromkeys(view.quantity.key for view in charts.by_quantity(found)))

    def ends(text: str) -> list[float | None]:
        words = re.split(r"(?<=[^eE\s])\s*\+", text) if text else [""] * len(keys)
        if len(words) != len(keys):
            raise FlexError(
                f"give an end of the range for each of {' + '.join(keys)}, joined by +, "
                f"with auto for any that stays; not {text!r}"
            )
        return list(map(_end, words))

    return dict(zip(keys, map(Range, ends(minimum), ends(maximum))))


def _end(word: str) -> float | None:
    if word.strip().lower() in ("", "auto"):
        return None
    with suppress(ValueError):
        if math.isfinite(float(word)):
            return float(word)
    raise FlexError(f"an end of a range must be a number or auto, not {word.strip()!r}")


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
