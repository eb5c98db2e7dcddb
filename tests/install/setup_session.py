"""Run inside the window of a PyMOL that lacks libraries: type and click as a new user would.

Prints SETUP OK if every step held. Steps are parted by `yield`, which lets Qt's event loop run;
they go on inside a dialog's own loop too.
"""

import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

from pymol import cmd, gui
from pymol.Qt import QtCore, QtWidgets
from stepping import grab_screen, run_steps

window = gui.get_qtwindow()


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"timed out:\n{console()}"
        yield


def pause(seconds):
    end = time.monotonic() + seconds
    yield from until(lambda: time.monotonic() > end)


def xdotool(*words):
    process = subprocess.Popen(["xdotool", *map(str, words)])
    yield from until(lambda: process.poll() is not None)
    yield from pause(0.3)


def click(widget):
    at = widget.mapToGlobal(widget.rect().center())
    yield from xdotool("mousemove", at.x(), at.y(), "sleep", 0.2, "click", 1)


def enter(line):
    # There is no window manager to give the keyboard back after a dialog.
    yield from xdotool("windowfocus", int(window.winId()))
    yield from click(window.lineedit)
    yield from xdotool("type", line)
    yield from xdotool("key", "Return")


def shown(kind):
    return [
        w for w in QtWidgets.QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()
    ]


def press(kind, label):
    yield from until(lambda: shown(kind))
    yield from pause(0.5)
    [dialog] = shown(kind)
    grab_screen(label)
    [button] = [b for b in dialog.findChildren(QtWidgets.QPushButton) if b.text() == label]
    yield from click(button)
    yield from until(lambda: not shown(kind))


def console():
    return window.browser.toPlainText()


def installed():
    return list(Path.home().glob(".pymol/flex-packages/*/*"))


def b_of_a10():
    return cmd.get_model("A/10/CA").atom[0].b


def session():
    import numpy

    question, progress = QtWidgets.QMessageBox, QtWidgets.QProgressDialog
    own_numpy, before = numpy.__file__, cmd.load("homodimer.pdb") or b_of_a10()
    assert find_spec("pynmrstar") is None, "this PyMOL is not bare"

    if find_spec("scipy") is None:  # a new user's first click
        [menu] = [m for m in window.findChildren(QtWidgets.QMenu) if m.title() == "Flexibility"]
        QtCore.QTimer.singleShot(0, menu.actions()[0].trigger)
        yield from press(question, "Not now")

    job = ThreadPoolExecutor(1).submit(cmd.flex_load, "homodimer.str")  # as the panel does
    yield from press(question, "Not now")
    yield from until(job.done)
    assert "flex_setup" in str(job.exception())

    yield from enter("flex_load homodimer.str")
    yield from press(question, "Not now")
    yield from until(lambda: "\nflex_setup" in console())
    assert not installed()

    with socket.create_server(("127.0.0.1", 0)) as silent:  # an index that keeps pip waiting
        index = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with mock.patch.dict(os.environ, PIP_INDEX_URL=index, no_proxy="127.0.0.1"):
            yield from enter(console().splitlines()[-1])  # the hint
            yield from press(progress, "Cancel")
            yield from until(lambda: "cancelled" in console())
    assert not installed()
    assert b_of_a10() == before

    # The second command must wait for the first, and ask nothing more.
    yield from enter("flex_load homodimer.str; flex_plot plot.png")
    yield from press(question, "Install")
    yield from until(lambda: any(bar.value() > 1 for bar in shown(progress)), 400)
    grab_screen("progress")
    yield from until(Path("plot.png").exists, 400)
    assert round(b_of_a10(), 2) == 0.9
    assert sys.modules["numpy"].__file__ == own_numpy
    assert not [folder for folder in installed() if (folder / "numpy").exists()]

    yield from enter("flex_panel")
    yield from until(lambda: "matplotlib.backends.backend_qtagg" in sys.modules)
    assert not shown(question)
    assert "Traceback" not in console(), console()


run_steps(session(), "SETUP OK")
