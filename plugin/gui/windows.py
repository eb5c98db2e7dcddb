"""matplotlib figures in Qt, and the icons."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from pymol import cmd
from pymol.Qt import QtCore, QtGui, QtWidgets

from flexcore.errors import require

from .. import icons  # type: ignore[attr-defined]  # setup.py maps icons/ here
from ..menus import main_window


def icon(name: str) -> Any:
    return QtGui.QIcon(str(Path(icons.__file__).with_name(f"{name}.svg")))


def qt_backend() -> Any:
    """matplotlib follows the Qt binding that PyMOL has loaded."""
    return require("matplotlib.backends.backend_qtagg", "Plotting")


def show_figure(title: str, figure: Any) -> None:
    backend = qt_backend()

    def show() -> None:
        dialog = QtWidgets.QDialog(main_window())
        dialog.setAttribute(QtCore.Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(title)
        dialog.setWindowIcon(icon("flexibility"))
        canvas, layout = backend.FigureCanvasQTAgg(figure), QtWidgets.QVBoxLayout(dialog)
        layout.addWidget(backend.NavigationToolbar2QT(canvas, dialog))
        layout.addWidget(canvas)
        dialog.show()

    cmd._call_in_gui_thread(show)
