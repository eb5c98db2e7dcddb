"""Plots and figures of results."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from flexcore import progress
from flexcore.errors import FlexError, require
from flexcore.plots import check_format, save_figure
from flexcore.plots.axes import Range
from flexcore.plots.profiles import MOST_ROWS

from ..display import charts
from ..display.console import say
from ..display.figure import Request, check_count, compose
from ..display.stages import Subject, Turn
from ..display.windows import main_window
from ..objects.table import LEGEND_TITLE
from ..session import views
from ..session.workspace import Workspace
from .choosing import current
from .updating import update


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
    found = _plotted(Workspace(_self), selection, result)
    figure = charts.plot(found, overlay, _ranges(found, minimum, maximum))
    charts.present("flex_plot", lambda: figure, file, quiet and bool(file))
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
    result: str,
    turn: float,
    axis: str,
    letters: str,
    minimum: str,
    maximum: str,
    plot_minimum: str,
    plot_maximum: str,
    overlay: bool | None,
    _self: Any,
) -> str:
    check_format(file)
    request = Request(width, height, dpi, orient, Turn(axis.lower(), turn), letters)
    request.check()
    require("matplotlib", "flex_figure")
    workspace = Workspace(_self)
    with progress.step(0, 10):  # tracing takes most of the time
        if orient:
            subjects = _portraits(workspace, selection, result)
        else:
            selection = _in_view(workspace, selection, result)
            subjects = _scenes(workspace, selection, result)
        pictured = [view for subject in subjects for view in subject]
        bars = charts.bars(pictured, _ranges(pictured, minimum, maximum))
        rows: list[Any] | None = []
        if profile:
            plotted = _plotted(workspace, selection, result)
            rows = charts.rows(plotted, overlay, _ranges(plotted, plot_minimum, plot_maximum))
    if rows is None:
        raise FlexError(
            f"a figure holds at most {MOST_ROWS} profiles; select fewer, or use flex_plot"
        )
    save_figure(compose(subjects, bars, rows, request, _self), file, dpi, transparent)
    if not quiet:
        say(f"flex_figure: wrote {file}")
    return file


def _portraits(workspace: Workspace, selection: str, result: str) -> list[Subject]:
    """A subject for each object and result."""
    painted = _painted(workspace, selection) if not result else {}
    check_count(len(painted))
    chosen = _each_result(workspace, selection, result, plotted=False)
    return [[painted.get(view.target.name, view)] for part in chosen for view in part]


def _in_view(workspace: Workspace, selection: str, result: str) -> str:
    """The selection without the objects that are switched off or unpainted, unless all are."""
    workspace.objects(selection)  # refuses a bad one
    enabled = f"({selection}) and enabled and not ?{LEGEND_TITLE}"
    if workspace.cmd.count_atoms(enabled):
        selection = enabled
    targets = workspace.objects(selection)
    left_alone = [t.name for t in targets if not (views.held(t) if result else views.shown(t))]
    if not 0 < len(left_alone) < len(targets):
        return selection
    return f"({selection}) and not ({' or '.join(f'%{name}' for name in left_alone)})"


def _scenes(workspace: Workspace, selection: str, result: str) -> list[Subject]:
    """A subject for each result: the selected objects with it, and all else that is painted."""
    whole = f"byobject ({selection})"
    painted = _painted(workspace, f"({whole}) or enabled")
    subjects: list[Subject] = []
    for part in _each_result(workspace, whole, result, plotted=False):
        chosen = {view.target.name: view for view in part}
        if result:
            rest = [view for name, view in painted.items() if name not in chosen]
            subjects.append([*part, *rest])
        else:
            subjects.append(list({**chosen, **painted}.values()))
    return subjects


def _painted(workspace: Workspace, selection: str) -> dict[str, views.View]:
    """All that each painted object shows, up to date, by its name."""
    targets = workspace.objects(selection)
    update(workspace, list(filter(None, map(views.shown, targets))))
    return {view.target.name: view for view in map(views.shown, targets) if view}


def _plotted(workspace: Workspace, selection: str, result: str) -> list[views.View]:
    """A view of one quantity for each row of a plot, with those of an object together."""
    chosen = _each_result(workspace, selection, result, plotted=True)
    by_object: dict[str, list[views.View]] = {}
    for view in chain.from_iterable(chosen):
        by_object.setdefault(view.target.name, []).append(view)
    return _not_repeated(charts.by_quantity(list(chain.from_iterable(by_object.values()))))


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
