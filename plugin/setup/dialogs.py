"""The question, and the progress bar. Call these in Qt's thread."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from pymol.Qt import QtCore, QtWidgets

from ..display.windows import main_window
from .folder import packages_folder
from .installation import Installation
from .libraries import Library

TITLE = "pymol-flex setup"
_LONGEST_STATUS = 60  # letters


def ask(libraries: Sequence[Library]) -> bool:
    """Whether the user agrees to have these installed."""
    box = QtWidgets.QMessageBox(main_window())
    box.setWindowTitle(TITLE)
    box.setTextFormat(QtCore.Qt.TextFormat.PlainText)
    listing = "\n".join(f"•  {library.module}, for {library.purpose}" for library in libraries)
    box.setText(
        f"pymol-flex needs libraries that this PyMOL lacks:\n\n{listing}\n\n"
        f"pip will download them into\n{packages_folder()}\n\n"
        "PyMOL's own packages stay as they are, and your command then runs."
    )
    install = box.addButton("Install", QtWidgets.QMessageBox.ButtonRole.AcceptRole)
    decline = box.addButton("Not now", QtWidgets.QMessageBox.ButtonRole.RejectRole)
    # The user may still be typing commands, and a stray Enter is no consent.
    box.setDefaultButton(decline)
    box.setEscapeButton(decline)
    box.exec()
    agreed = box.clickedButton() is install
    box.deleteLater()
    return agreed


def run_with_progress(installation: Installation) -> None:
    """Run an installation on another thread, under a progress bar that can cancel it."""
    steps = len(installation.libraries) + 1
    dialog = QtWidgets.QProgressDialog("Starting pip", "Cancel", 0, steps, main_window())
    dialog.setWindowTitle(TITLE)
    dialog.setMinimumWidth(480)
    dialog.findChild(QtWidgets.QLabel).setTextFormat(QtCore.Qt.TextFormat.PlainText)
    timer = QtCore.QTimer(dialog)
    with ThreadPoolExecutor(1) as thread:
        work = thread.submit(installation.run)

        def update() -> None:
            if work.done():
                dialog.accept()
            elif installation.status:
                dialog.setLabelText(installation.status[:_LONGEST_STATUS])
                dialog.setValue(installation.done + 1)

        timer.timeout.connect(update)
        timer.start(100)
        dialog.exec()
        timer.stop()
        if not work.done():
            installation.cancel()
    dialog.deleteLater()
    work.result()
