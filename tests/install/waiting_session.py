"""Run inside a real PyMOL window: type a long command, and cancel it with a real click."""

import os
import subprocess
import sys
import threading
import time

from pymol import cmd
from pymol.Qt import QtCore, QtWidgets

import pymol_flex  # noqa: F401
from flexcore import progress
from flexcore.models import MODELS
from flexcore.models.model import Model

seen = []


def endless(molecule, options):
    sender = threading.Thread(target=cmd.do, args=["pseudoatom sent, b=9"])
    sender.start()
    sender.join()
    for step in range(3000):
        time.sleep(0.02)
        progress.report(step / 300)
        dialog = QtWidgets.QApplication.activeModalWidget()
        if dialog and dialog.value() > 45 and not seen:
            button = dialog.findChild(QtWidgets.QPushButton)
            at = button.mapToGlobal(button.rect().center())
            seen.append(cmd.get_names("all"))
            QtWidgets.QApplication.primaryScreen().grabWindow(0).save("waiting.png")
            subprocess.run(["xdotool", "mousemove", str(at.x()), str(at.y()), "click", "1"])
    raise AssertionError("never cancelled")


def finish():
    is_unchanged = not cmd.count_atoms("b < 1 and not hydro")
    is_closed = not QtWidgets.QApplication.activeModalWidget()
    if seen == [["il2"]] and cmd.count_atoms("sent or late") == 2 and is_unchanged and is_closed:
        print("CANCELLED IN ORDER", file=sys.__stdout__, flush=True)
    os._exit(0)


MODELS.append(Model(MODELS[0].quantity, "endless", "", endless))
cmd.extend("finish", finish)
LINES = [
    "load $PYMOL_DATA/demo/il2.pdb",
    "predict_s2 il2, endless",
    "pseudoatom late, b=9",
    "finish",
]
cmd._call_in_gui_thread(lambda: QtCore.QTimer.singleShot(500, lambda: list(map(cmd.do, LINES))))
