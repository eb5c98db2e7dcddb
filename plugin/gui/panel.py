"""The dockable panel. It only issues commands, and shows what they left behind."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from pymol import CmdException, cmd
from pymol.Qt import QtCore, QtWidgets

from flexcore.errors import FlexError
from flexcore.models import models_of, predictable
from flexcore.models.model import Model
from flexcore.profiles.quantities import QUANTITIES
from flexcore.profiles.scales import PALETTES

from ..display import legend
from ..display.windows import icon, main_window
from ..session.hooks import session_of
from . import watch
from .jobs import Cancelled, Job, issue
from .plot import ResiduePlot
from .wording import model_label, prediction_command

_EXPORTS = (
    ("Figure", "flex_figure", "PNG (*.png);;PDF (*.pdf);;SVG (*.svg)"),
    ("Plot", "flex_plot", "PNG (*.png);;PDF (*.pdf);;SVG (*.svg)"),
    ("Table", "flex_save", "CSV (*.csv);;JSON (*.json);;ChimeraX attributes (*.defattr)"),
)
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
        dock.setGeometry(
            main_window().geometry().right() + 1, main_window().geometry().top(), 380, 640
        )
    return dock


def open_panel() -> Panel:
    _dock().show()
    _dock().raise_()
    return _dock().widget()


def _row(*widgets: Any) -> Any:
    layout = QtWidgets.QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def _button(text: str, picture: str, tip: str, action: Callable[[], Any] | None = None) -> Any:
    button = QtWidgets.QPushButton(icon(picture), text, toolTip=tip)
    if action:
        button.clicked.connect(lambda *_: action())
    return button


class Panel(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.job: Job | None = None  # a command that the user started
        self._reading: Job | None = None  # the plot's data on its way
        self._names: list[str] = []
        self._plotted: tuple[Any, ...] = ()
        self._updated: tuple[Any, ...] = ()
        self._picked: list[int] | None = None
        self._make_controls()
        self._lay_out()
        self._list_models()
        self._timer = QtCore.QTimer(self)
        self._timer.timeout.connect(self._poll)
        self._timer.start(_IDLE_MS)

    def _make_controls(self) -> None:
        self.object, self.quantity, self.model, self.colours = (
            QtWidgets.QComboBox() for _ in range(4)
        )
        for word, quantity in predictable().items():
            self.quantity.addItem(QUANTITIES.get(word, quantity).name, word)
        self.colours.addItems(list(PALETTES))
        self.crystal = QtWidgets.QCheckBox(
            "In crystal", toolTip="Add the packing of symmetry mates"
        )
        self.putty = QtWidgets.QCheckBox(
            "Putty", icon=icon("putty"), toolTip="Thick where flexible"
        )
        self.legend = QtWidgets.QCheckBox(
            "Legend", icon=icon("legend"), toolTip="A colour bar in the viewer"
        )
        self.minimum, self.maximum = (
            QtWidgets.QDoubleSpinBox(
                minimum=-99999, maximum=99999, singleStep=0.05, keyboardTracking=False
            )
            for _ in range(2)
        )
        self.predict = _button("Predict", "flexibility", "Predict and colour", self._predict)
        self.measured = _button("Load data", "load", "Read measured values", self._load)
        self.restore = _button(
            "Restore",
            "restore",
            "Bring back B, colours and cartoon",
            partial(self._run, "flex_restore"),
        )
        self.export = _button("Export", "export", "Save a figure, a plot or a table")
        self.export.setMenu(QtWidgets.QMenu(self.export))
        for title, name, kinds in _EXPORTS:
            self.export.menu().addAction(f"{title}…", partial(self._export, title, name, kinds))
        self.cancel = _button("Cancel", "cancel", "Stop, and change nothing", self._cancel)
        self.progress = QtWidgets.QProgressBar(textVisible=False)
        self.status = QtWidgets.QLabel(wordWrap=True, textFormat=QtCore.Qt.TextFormat.PlainText)
        self.plot = ResiduePlot()

        self.quantity.currentIndexChanged.connect(self._list_models)
        self.model.currentIndexChanged.connect(self._describe_model)
        self.colours.activated.connect(
            lambda *_: self._run("flex_color", palette=self.colours.currentText())
        )
        self.putty.clicked.connect(
            lambda *_: self._run("flex_color", putty=int(self.putty.isChecked()))
        )
        self.legend.clicked.connect(
            lambda *_: self._run("flex_color", legend=int(self.legend.isChecked()))
        )
        for box in (self.minimum, self.maximum):
            box.valueChanged.connect(self._set_range)

    def _lay_out(self) -> None:
        self.controls, self.styling, self.busy = (QtWidgets.QWidget() for _ in range(3))
        form, style = QtWidgets.QFormLayout(self.controls), QtWidgets.QFormLayout(self.styling)
        form.addRow("Object", self.object)
        form.addRow("Quantity", self.quantity)
        form.addRow("Model", _row(self.model, self.crystal))
        form.addRow(_row(self.predict, self.measured))
        style.addRow("Palette", self.colours)
        style.addRow("Range", _row(self.minimum, self.maximum))
        style.addRow("Show", _row(self.putty, self.legend))
        style.addRow(_row(self.restore, self.export))
        width = self.fontMetrics().horizontalAdvance("Quantity") + 4
        for layout, first in ((form, self.object), (style, self.colours)):
            layout.labelForField(first).setMinimumWidth(width)
        self.busy.setLayout(_row(self.progress, self.cancel))
        whole = QtWidgets.QVBoxLayout(self)
        for part in (self.controls, self.styling, self.busy):
            part.layout().setContentsMargins(0, 0, 0, 0)
            whole.addWidget(part)
        whole.addWidget(self.status)
        whole.addWidget(self.plot, 1)
        self.controls.setEnabled(False)
        self.styling.setEnabled(False)
        self.busy.hide()
        self.status.hide()

    def _list_models(self, *_: Any) -> None:
        self.model.clear()
        self.model.addItems(list(map(model_label, models_of(self.quantity.currentData()))))

    def _chosen_model(self) -> Model:
        return models_of(self.quantity.currentData())[max(self.model.currentIndex(), 0)]

    def _describe_model(self, *_: Any) -> None:
        model = self._chosen_model()
        self.model.setToolTip(model.summary)
        self.crystal.setEnabled("crystal" in model.options)

    def _run(self, name: str, *before: str, **options: Any) -> None:
        if not self.job:
            self._say("")
            self.job = issue(name, *before, self.object.currentText(), **options)
            self._timer.setInterval(_BUSY_MS)

    def _predict(self) -> None:
        name, options = prediction_command(self._chosen_model(), not self.model.currentIndex())
        if self.crystal.isEnabled() and self.crystal.isChecked():
            options["crystal"] = 1
        self._run(name, **options)

    def _set_range(self, *_: Any) -> None:
        self._run(
            "flex_color",
            minimum=round(self.minimum.value(), 2),
            maximum=round(self.maximum.value(), 2),
        )

    def _load(self) -> None:
        path = QtWidgets.QFileDialog.getOpenFileName(self, "Load measured values")[0]
        if path:
            self._run("flex_load", path)

    def _export(self, title: str, name: str, kinds: str) -> None:
        dialog = QtWidgets.QFileDialog(
            self, f"Export {title.lower()}", self.object.currentText(), kinds
        )
        dialog.setAcceptMode(QtWidgets.QFileDialog.AcceptMode.AcceptSave)
        # The dialog adds the suffix itself, so that it asks before replacing the right file.
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(Path(kind[:-1]).suffix))
        dialog.filterSelected.emit(kinds.partition(";;")[0])
        if dialog.exec():
            self._run(name, dialog.selectedFiles()[0])

    def _cancel(self) -> None:
        if self.job:
            self.job.cancelled = True

    def _say(self, text: str) -> None:
        self.status.setText(text)
        self.status.setVisible(bool(text))

    def _poll(self) -> None:
        if self.job:
            self._follow_job(self.job)
        # Never wait for PyMOL here: the window would freeze while it is busy.
        if not self.job and self.isVisible() and cmd.lock_attempt():
            try:
                with suppress(CmdException):  # as when the object goes between two questions
                    self._follow_objects()
                    self._follow_painting()
                    self._follow_selection()
            finally:
                cmd.unlock()
        self._timer.setInterval(_BUSY_MS if self.job or self._reading else _IDLE_MS)

    def _follow_job(self, job: Job) -> None:
        running = job.is_alive()
        self.progress.setValue(round(100 * job.fraction))
        self.busy.setVisible(running)
        self.controls.setEnabled(not running)
        if running:
            self.styling.setEnabled(False)
            return
        self.job, self._plotted = None, ()
        cmd.refresh_wizard()  # see `watch`
        if isinstance(job.error, Cancelled):
            self._say("Cancelled; nothing was changed.")
        elif job.error:
            text = str(getattr(job.error, "message", job.error))
            self._say(f"Error: {text}")
            print(f" Error: {text}")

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
        self.controls.setEnabled(bool(names))
        self.legend.setChecked(legend.is_shown(cmd))

    def _follow_painting(self) -> None:
        name = self.object.currentText()
        seen = (name, session_of(cmd).revision, watch.glance(name) if name else 0)
        if self._reading and not self._reading.is_alive():
            job, self._reading = self._reading, None
            if seen == self._plotted:
                self._show(job.result, str(job.error) if isinstance(job.error, FlexError) else "")
        if seen != self._plotted and not self._reading:
            self._plotted = seen
            self._reading = Job(lambda: watch.painting(name) if name else None)

    def _show(self, painting: watch.Painting | None, problem: str) -> None:
        self.styling.setEnabled(bool(painting or problem))
        if not painting:
            hint = (
                "Press Predict to colour it and plot its profile."
                if self._names
                else "Load a protein to begin."
            )
            self.plot.show_message(problem or hint)
            return
        if painting.needs_update:
            self._update()
            return
        scale, self._picked = painting.scale, None
        self.plot.show_track(painting.track)
        self.putty.setChecked(painting.is_putty)
        stops = list(PALETTES.values())
        self.colours.setCurrentIndex(stops.index(scale.colours) if scale.colours in stops else -1)
        for box, value in ((self.minimum, scale.low), (self.maximum, scale.high)):
            box.blockSignals(True)
            box.setValue(value)
            box.blockSignals(False)

    def _update(self) -> None:
        """Make an outdated result again; but once only if that fails, and not during a drag."""
        state = self._plotted
        self.plot.show_message("The object was edited.")
        if QtWidgets.QApplication.mouseButtons() != QtCore.Qt.MouseButton.NoButton:
            self._plotted = ()
        elif state != self._updated:
            self._updated = state
            self._run("flex_update")
            self._say("The object was edited, so its results were brought up to date.")

    def _follow_selection(self) -> None:
        if self.plot.profile is not None and self._names:
            picked = [watch.glance(name) for name in watch.picks()]
            if picked != self._picked:
                self._picked = picked
                self.plot.mark_residues(watch.picked_residues(self.object.currentText()))
