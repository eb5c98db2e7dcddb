"""The panel's plot, whose residues are selected with those in the viewer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from pymol import cmd
from pymol.Qt import QtCore, QtWidgets

from flexcore.errors import FlexError, MissingPackages
from flexcore.plots import new_figure
from flexcore.plots.profiles import Track, draw_profile
from flexcore.profiles.profile import Profile
from flexcore.structure.groups import runs
from flexcore.structure.residues import ResidueIds

from ..display.windows import qt_backend
from .widgets import button

SELECTION_COLOUR = "#ff33a0"  # the pink of PyMOL's own selections
_HINT = "Click or drag to select residues."


class ResiduePlot(QtWidgets.QStackedWidget):
    """A track, or a message in its place. `install` gets what is missing for drawing."""

    def __init__(self, install: Callable[[], Any]) -> None:
        super().__init__()
        self.message = QtWidgets.QLabel(
            wordWrap=True, alignment=QtCore.Qt.AlignmentFlag.AlignCenter
        )
        self.message.setTextFormat(QtCore.Qt.TextFormat.PlainText)
        self.install = button("Install what is missing", "load", "Runs flex_setup", install)
        self.pointed = QtWidgets.QLabel(textFormat=QtCore.Qt.TextFormat.PlainText)
        self.pointed.setSizePolicy(
            QtWidgets.QSizePolicy.Policy.Ignored, QtWidgets.QSizePolicy.Policy.Fixed
        )
        self._page(self.message, self.install)
        self.install.hide()
        self.setMinimumSize(340, 210)
        self.canvas: Any = None
        self.profile: Profile | None = None
        self.marked = np.zeros(0, bool)
        self._others: tuple[Profile, ...] = ()
        self._pressed: float | None = None

    def _page(self, main: Any, beneath: Any) -> None:
        page = QtWidgets.QWidget()
        layout = QtWidgets.QVBoxLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(main, 1)
        layout.addWidget(beneath)
        self.addWidget(page)

    def show_message(self, text: str, can_install: bool = False) -> None:
        """Show a text in place of the plot."""
        self.profile = None
        self.message.setText(text)
        self.install.setVisible(can_install)
        self.setCurrentWidget(self.message.parentWidget())

    def show_track(self, track: Track) -> None:
        """Plot a track, with no residue marked."""
        try:
            self.canvas = self.canvas or self._new_canvas()
        except FlexError as error:
            is_missing = isinstance(error, MissingPackages)
            self.show_message(
                "The plot needs matplotlib." if is_missing else str(error), is_missing
            )
            return
        self.setCurrentWidget(self.canvas.parentWidget())
        self.pointed.setText(_HINT)
        self._others = track.others
        self.canvas.figure.clear()
        self.axes = self.canvas.figure.add_subplot()
        self.profile, self.x = track.profile.by_residue(), draw_profile(self.axes, track)
        self._shading: Any = None
        self.mark(np.zeros(len(self.x), bool))

    def mark_residues(self, residues: Iterable[tuple[str, str, str]]) -> None:
        """Mark residues by their (segi, chain, resi)."""
        if self.profile is not None and self._pressed is None:
            chosen = set(residues)
            self.mark(np.array([key in chosen for key in zip(*self.profile.ids[1:4])]))

    def mark(self, marked: np.ndarray) -> None:
        """Shade the residues in a mask."""
        assert self.profile is not None
        self.marked = marked
        if self._shading is not None:
            self._shading.remove()
        spans = [
            (self.x[i] - 0.5, self.x[j] - self.x[i] + 1)
            for i, j in runs(marked, self.profile.segment)
        ]
        self._shading = self.axes.broken_barh(
            spans,
            (0, 1),
            transform=self.axes.get_xaxis_transform(),
            color=SELECTION_COLOUR,
            alpha=0.3,
            lw=0.8,
        )
        self.canvas.draw_idle()

    def _new_canvas(self) -> Any:
        canvas = qt_backend().FigureCanvasQTAgg(new_figure(3.6, 2.4))
        canvas.mpl_connect("button_press_event", self._press)
        canvas.mpl_connect("motion_notify_event", self._drag)
        canvas.mpl_connect("button_release_event", self._release)
        canvas.mpl_connect("motion_notify_event", self._point)
        canvas.mpl_connect("figure_leave_event", lambda _: self.pointed.setText(_HINT))
        self._page(canvas, self.pointed)
        return canvas

    def _point(self, event: Any) -> None:
        """Name the residue under the pointer, with each plotted value."""
        if self.profile is None or not event.inaxes:
            self.pointed.setText(_HINT)
            return
        residue = self.profile.take(np.abs(self.x - event.xdata).argmin(keepdims=True))
        number = residue.ids.resi[0]
        nearby = (other.take(other.ids.resi == number) for other in self._others)
        found = [residue, *(other.on(residue.ids) for other in nearby if len(other))]
        values = (f"{p.values[0]:.2f} ({p.source})" for p in found if np.isfinite(p.values[0]))
        self.pointed.setText(f"{residue.label(0)}: {', '.join(values) or 'no value'}")

    def _press(self, event: Any) -> None:
        if self.profile is not None and event.inaxes:
            self._pressed = event.xdata
            self._drag(event)

    def _drag(self, event: Any) -> None:
        if self._pressed is not None and self.profile is not None:
            here = self.axes.transData.inverted().transform((event.x, event.y))[0]
            first, last = sorted(np.abs(self.x - end).argmin() for end in (self._pressed, here))
            self.mark((self.x >= self.x[first]) & (self.x <= self.x[last]))

    def _release(self, event: Any) -> None:
        if self._pressed is not None and self.profile is not None:
            self._drag(event)
            chosen = self.profile.take(np.flatnonzero(self.marked))
            cmd.do(f"select sele, {expression(chosen)}, enable=1")
        self._pressed = None


def expression(profile: Profile) -> str:
    """A selection of a profile's residues, as a person would write it."""
    chains = [_chain_expression(profile.ids.take(rows)) for rows in profile.ids.chains()]
    either = chains[0] if len(chains) == 1 else f"({' or '.join(chains)})"
    return f"%{profile.ids.object[0]} and {either}"


def _chain_expression(ids: ResidueIds) -> str:
    def literal(text: str) -> str:
        return re.sub(r"[^\w-]", "*", text).replace("-", r"\-") or '""'

    numbers, words = ids.numbers(), list(map(literal, ids.resi))
    is_range = len(words) > 2 and (np.diff(numbers) == 1).all() and all(map(str.isdigit, ids.resi))
    resi = f"{words[0]}-{words[-1]}" if is_range else "+".join(words)
    segi = f"segi {literal(ids.segi[0])} and " if ids.segi[0] else ""
    return f"{segi}chain {literal(ids.chain[0])} and resi {resi}"
