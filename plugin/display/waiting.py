"""Progress of a long command at PyMOL's command line, and a way to stop it."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from pymol import cmd

from flexcore import progress
from flexcore.errors import FlexError, require

from .console import say
from .windows import main_window

PATIENCE = 2.0  # seconds before progress shows, and between printed lines


@contextmanager
def others_waiting() -> Iterator[None]:
    """Hold back lines that other threads send, which PyMOL would run at our next call to it."""
    with ExitStack() as stack:
        if cmd.is_gui_thread() and cmd.lock_api_allow_flush:
            cmd.block_flush()
            stack.callback(cmd.unblock_flush)
        yield


@contextmanager
def showing_progress(command: str) -> Iterator[None]:
    """Show the progress of the block once it has taken a while, unless someone already listens."""
    with ExitStack() as stack:
        if not progress.has_listener():
            stack.enter_context(progress.listening(_Watcher(command, stack)))
        yield


class _Watcher:
    """A dialog with Cancel where the command holds up a window, and otherwise printed lines."""

    def __init__(self, command: str, stack: ExitStack) -> None:
        self.command, self._stack = command, stack
        self._due, self._percent = time.monotonic() + PATIENCE, 0
        self._dialog: Any = None
        self._printed = -1

    def __call__(self, fraction: float) -> None:
        self._percent = max(self._percent, min(round(100 * fraction), 99))
        if time.monotonic() < self._due:
            return
        if main_window() and threading.current_thread() is threading.main_thread():
            self._due = time.monotonic() + 0.05
            self._show_dialog()
        elif self._percent != self._printed:
            self._due, self._printed = time.monotonic() + PATIENCE, self._percent
            say(f"{self.command}: {self._percent} % done")

    def _show_dialog(self) -> None:
        qt = require("pymol.Qt", "A window")
        if not self._dialog:
            self._dialog = qt.QtWidgets.QProgressDialog(
                self.command, "Cancel", 0, 100, main_window()
            )
            self._dialog.setWindowTitle("pymol-flex")
            self._dialog.setWindowModality(qt.QtCore.Qt.WindowModality.ApplicationModal)
            self._stack.enter_context(_viewer_paused())
            self._stack.callback(self._dialog.deleteLater)
            self._stack.callback(self._dialog.close)
            self._dialog.show()
        qt.QtWidgets.QApplication.processEvents()
        if self._dialog.wasCanceled():
            raise FlexError(f"{self.command} was cancelled; nothing was changed")
        self._dialog.setValue(self._percent)


@contextmanager
def _viewer_paused() -> Iterator[None]:
    """The viewer's timer and its drawing would run PyMOL's next commands in the middle of ours."""
    viewer = main_window().pymolwidget
    viewer._timer.blockSignals(True)
    viewer.setUpdatesEnabled(False)
    try:
        yield
    finally:
        viewer.setUpdatesEnabled(True)
        viewer._timer.blockSignals(False)
        viewer._timer.start(20)
