"""Run a session's steps inside a PyMOL window, with Qt's event loop running between them."""

import os
import sys
import traceback

from pymol import cmd
from pymol.Qt import QtCore, QtWidgets


def grab_screen(name):
    path = os.path.join(os.environ["FLEX_GUI_OUT"], f"{name}.png")
    QtWidgets.QApplication.primaryScreen().grabWindow(0).save(path)


def run_steps(steps, success):
    """Print `success` if every step held, or else the traceback, and end PyMOL."""

    def advance():
        try:
            next(steps)
            QtCore.QTimer.singleShot(30, advance)
            return
        except StopIteration:
            print(success, file=sys.__stdout__, flush=True)
        except BaseException:
            grab_screen("failed")
            traceback.print_exc(file=sys.__stdout__)
            sys.__stdout__.flush()
        os._exit(0)

    cmd._call_in_gui_thread(lambda: QtCore.QTimer.singleShot(500, advance))
