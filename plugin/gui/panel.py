"""The dockable panel. It only issues commands, and shows what they left behind."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from pymol import CmdException, cmd
from pymol.Qt import QtCore, QtWidgets

from ..display import legend
from ..display.windows import icon, main_window
from ..session.hooks import session_of
from . import watch
from .jobs import Cancelled, Job, issue
from .making import MakingControls
from .overview import Overview, read_overview
from .plot import ResiduePlot
from .result_controls import ResultControls
from .widgets import Message, add_field, button, combo_box, form, row

_IDLE_MS, _BUSY_MS = 150, 15  # between looks at PyMOL


@cache
def _dock() -> Any:
    dock = QtWidgets.QDockWidget("Flexibility", main_window())
    dock.setObjectName("pymol_flex")
    dock.setWindowIcon(icon("flexibility"))
    dock.setWidget(Panel())
    main_window().addDockWidget(QtCore.Qt.DockWidgetArea.RightDockWidgetArea, dock)
    # With Qt 6 on Mesa, PyMOL's viewer goes black once it is resized, as docking would do.
    if sys.platform == "linux" and main_window().pymolwidget.inherits("QOpenGLWidget"):
        dock.setFloating(True)
        window, screen = main_window().geometry(), main_window().screen().availableGeometry()
        dock.setGeometry(min(window.right(), screen.right() - 380) + 1, window.top(), 380, 640)
    return dock


def open_panel() -> Panel:
    """Show the one panel."""
    _dock().show()
    _dock().raise_()
    return _dock().widget()


class Panel(QtWidgets.QWidget):
    """At first one object and one button. Commands run in turn, on another thread."""

    def __init__(self) -> None:
        super().__init__()
        self.job: Job | None = None  # the command that is running
        self._waiting: deque[Callable[[], Job]] = deque()
        self._reading: Job | None = None  # the overview on its way
        self._names: list[str] = []
        self._read: Hashable = None  # the state of things when the overview was asked for
        self._updated: Hashable = None  # the same when flex_update was last issued
        self._picked: Hashable = None
        self._coordinates, self._labels = watch.Probe(watch.coordinates), watch.Probe(watch.labels)
        self._picks = watch.Probe(watch.picked_atoms)
        self._make_controls()
        self._lay_out()
        self._timer = QtCore.QTimer(self)
        self._timer.timeout.connect(self._poll)
        self._timer.start(_IDLE_MS)

    def _make_controls(self) -> None:
        self.object = combo_box()
        self.making, self.results = MakingControls(self.issue), ResultControls(self.issue)
        self.predict = button("", "flexibility", "Predict and colour", self.making.predict)
        self.making.quantity.currentTextChanged.connect(self._name_prediction)
        self._name_prediction(self.making.quantity.currentText())
        self.more = QtWidgets.QToolButton(text="More", checkable=True, autoRaise=True)
        self.more.setToolTip("Other quantities, measured data, differences and modes")
        self.more.toggled.connect(self.making.setVisible)
        self.cancel = button("Cancel", "cancel", "Stop, and change nothing", self._cancel)
        self.progress = QtWidgets.QProgressBar(textVisible=False)
        self.status, self.score = Message(), Message()
        self.plot = ResiduePlot(install=partial(self._enqueue, partial(issue, "flex_setup")))

    def _lay_out(self) -> None:
        self.first, self.busy = QtWidgets.QWidget(enabled=False), QtWidgets.QWidget(visible=False)
        layout = form(self.first)
        add_field(layout, "Object", self.object)
        layout.addRow(row(self.predict, self.more))
        layout.addRow(self.making)
        form(self.busy).addRow(row(self.progress, self.cancel))
        whole = QtWidgets.QVBoxLayout(self)
        for part in (self.first, self.results, self.score):
            whole.addWidget(part)
        whole.addWidget(self.plot, 1)
        # Beneath the rest, so that no control moves from under the pointer when these appear.
        whole.addWidget(self.status)
        whole.addWidget(self.busy)

    def _name_prediction(self, quantity: str) -> None:
        self.predict.setText(f"Predict {quantity}")

    def issue(self, name: str, *before: str, **options: Any) -> None:
        """Run a command on the chosen object, after any that are still running or waiting."""
        self.status.say("")
        self._enqueue(partial(issue, name, *before, self.object.currentText(), **options))

    def _enqueue(self, start: Callable[[], Job]) -> None:
        self._waiting.append(start)
        self._timer.setInterval(_BUSY_MS)
        self._follow_jobs()

    def _cancel(self) -> None:
        self._waiting.clear()
        if self.job:
            self.job.cancelled = True

    def _poll(self) -> None:
        self._follow_jobs()
        # Never wait for PyMOL here: the window would freeze while it is busy.
        if not self.job and self.isVisible() and not _user_is_busy() and cmd.lock_attempt():
            try:
                with suppress(CmdException):  # as when the object goes between two questions
                    self._follow_objects()
                    self._follow_results()
                    self._follow_selection()
            finally:
                cmd.unlock()
        self._timer.setInterval(_BUSY_MS if self.job or self._reading else _IDLE_MS)

    def _follow_jobs(self) -> None:
        if self.job and not self.job.is_alive():
            self._report(self.job.error)
            self.job, self._read = None, None
            watch.redraw_object_list()
        if not self.job and self._waiting:
            self.job = self._waiting.popleft()()
        self.busy.setVisible(bool(self.job and self.job.is_slow))
        if self.job:
            self.progress.setValue(round(100 * self.job.fraction))

    def _report(self, error: Exception | None) -> None:
        if isinstance(error, Cancelled):
            self.status.say("Cancelled; nothing was changed.")
        elif error:
            text = f"Error: {getattr(error, 'message', error)}"
            self.status.say(text)
            print(f" {text}")

    def _follow_objects(self) -> None:
        names, current = watch.molecules(), self.object.currentText()
        if names != self._names:
            new = [name for name in names if name not in self._names]
            if current not in names:  # renamed, or deleted
                current = (new or names or [""])[0]
            self._names = names
            self.object.clear()
            self.object.addItems(names)
            self.object.setCurrentText(current)
        self.first.setEnabled(bool(names))
        self.making.offer(
            [name for name in names if name != current], cmd.count_states(current or "all")
        )
        self.results.legend.setChecked(legend.is_shown(cmd))

    def _state_of_things(self, name: str) -> Hashable:
        """Changes with whatever the overview depends on. A partner may be any other object."""
        revision = session_of(cmd).revision
        is_new = not isinstance(self._read, tuple) or self._read[:2] != (name, revision)
        return name, revision, self._coordinates("all", is_new), name and self._labels(name, is_new)

    def _follow_results(self) -> None:
        name = self.object.currentText()
        state = self._state_of_things(name)
        if self._reading and not self._reading.is_alive():
            job, self._reading = self._reading, None
            if state == self._read:
                self._show(job.result, job.error)
        if state != self._read and not self._reading and not self.job:
            self._read = state
            self._reading = Job(lambda: read_overview(name) if name else None)

    def _show(self, overview: Overview | None, error: Exception | None) -> None:
        self.results.setVisible(bool(overview))
        self.score.say(overview.score if overview else "")
        if not overview:
            hint = (
                "Press Predict to colour it and plot its profile."
                if self._names
                else "Load a protein to begin."
            )
            self.plot.show_message(str(error) if error else hint)
            return
        self.results.reflect(overview)
        if overview.track:
            self._picked = None
            self.plot.show_track(overview.track)
        else:
            self.plot.show_message(overview.problem or "The object has changed.")
        # Once only, should it fail.
        if overview.needs_update and self._read != self._updated:
            self._updated = self._read
            self.issue("flex_update")
            self.status.say("The object was edited, so its results are brought up to date.")

    def _follow_selection(self) -> None:
        if self.plot.profile is not None and self._names:
            picked = self._picks("")
            if picked != self._picked:
                self._picked = picked
                self.plot.mark_residues(watch.picked_residues(self.object.currentText()))


def _user_is_busy() -> bool:
    """Dragging, choosing from a list, or at a dialog, which may be that of a running command."""
    application = QtWidgets.QApplication
    is_pressing = application.mouseButtons() != QtCore.Qt.MouseButton.NoButton
    return is_pressing or bool(application.activePopupWidget() or application.activeModalWidget())
