"""The plugin's windows and icons. Qt is imported only once there is a window to fill."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from pymol import cmd

from flexcore.errors import require


def main_window() -> Any:
    """PyMOL's Qt window, or None."""
    return getattr(sys.modules.get("pmg_qt.pymol_qt_gui"), "window", None)


def _qt() -> Any:
    return require("pymol.Qt", "A window")


def icon(name: str) -> Any:
    """One of the plugin's icons."""
    icons: Any = import_module("..icons", __package__)  # setup.py maps icons/ there
    return _qt().QtGui.QIcon(str(Path(icons.__file__).with_name(f"{name}.svg")))


def qt_backend() -> Any:
    """matplotlib follows the Qt binding that PyMOL has loaded."""
    return require("matplotlib.backends.backend_qtagg", "Plotting")


def in_gui_thread_soon(function: Callable[[], Any]) -> None:
    """Call a function once Qt's event loop is idle."""
    cmd._call_in_gui_thread(lambda: _qt().QtCore.QTimer.singleShot(0, function))


def show_figure(title: str, figure: Any) -> None:
    """Open a matplotlib figure in a window of its own."""
    backend, qt = qt_backend(), _qt()

    def show() -> None:
        dialog = qt.QtWidgets.QDialog(main_window())
        dialog.setAttribute(qt.QtCore.Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(title)
        dialog.setWindowIcon(icon("flexibility"))
        canvas, layout = backend.FigureCanvasQTAgg(figure), qt.QtWidgets.QVBoxLayout(dialog)
        layout.addWidget(backend.NavigationToolbar2QT(canvas, dialog))
        layout.addWidget(canvas)
        dialog.show()

    cmd._call_in_gui_thread(show)
