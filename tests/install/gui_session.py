"""Run inside a real PyMOL window: use the menus and the panel, and leave screenshots.

Prints GUI OK if every step held. Steps are parted by `yield`, which lets Qt's event loop run.
"""

import importlib
import os
import subprocess
import sys
import time
import traceback

from pymol import cmd, gui, menu
from pymol.Qt import QtCore, QtGui, QtWidgets

OUT = os.environ["FLEX_GUI_OUT"]
window = gui.get_qtwindow()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        yield


def screenshot(name):
    yield from [None] * 12
    QtWidgets.QApplication.primaryScreen().grabWindow(0).save(os.path.join(OUT, f"{name}.png"))


def b_values(name):
    found = []
    cmd.iterate(f"{name} and name CA", "found.append(b)", space={"found": found})
    return found


def mouse(plot, kind, residue):
    x, y = plot.axes.transData.transform((residue, 0.5)) / plot.canvas.devicePixelRatioF()
    at, left = QtCore.QPointF(x, plot.canvas.height() - y), QtCore.Qt.MouseButton.LeftButton
    plain = QtCore.Qt.KeyboardModifier.NoModifier
    event = QtGui.QMouseEvent(getattr(QtCore.QEvent.Type, kind), at, at, left, left, plain)
    QtWidgets.QApplication.sendEvent(plot.canvas, event)


def pause(seconds):
    end = time.monotonic() + seconds
    yield from until(lambda: time.monotonic() > end)


def point(from_right, down):
    at = window.pymolwidget.mapToGlobal(
        QtCore.QPoint(window.pymolwidget.width() - from_right, down)
    )
    subprocess.run(["xdotool", "mousemove", str(at.x()), str(at.y())], check=True)
    yield from pause(0.4)


def button(action):
    subprocess.run(["xdotool", action, "1"], check=True)
    yield from pause(0.4)


def slow_click(from_right, down):
    """With the real pointer, and slower than the panel looks at PyMOL."""
    yield from point(from_right, down)
    yield from button("mousedown")
    yield from button("mouseup")


def use_the_object_list(name):
    """The first object's row has its name, then the buttons A, S, H, L and C."""
    row = 27
    for enabled in (False, True):
        yield from slow_click(190, row)
        assert (name in cmd.get_names("objects", 1)) == enabled, "the click on the name was lost"

    opened = []
    for from_right, title in zip(
        (77, 60, 43, 26, 9), ("action", "show", "hide", "labels", "color")
    ):
        build = getattr(menu, f"mol_{title}")
        entry = [1, "chosen", f"cmd.chosen.append({title!r})"]
        setattr(menu, f"mol_{title}", lambda *_, entry=entry: [[2, "Test:", ""], entry])
        cmd.chosen = opened
        yield from point(from_right, row)
        yield from button("mousedown")
        yield from point(from_right + 5, row + 22)
        yield from button("mouseup")
        setattr(menu, f"mol_{title}", build)
        yield from pause(0.2)
        assert opened[-1:] == [title], f"the {title} menu was lost"


def session():
    import pymol_flex

    if not window.pymolwidget.inherits("QOpenGLWidget"):  # which goes black when resized
        window.resize(1280, 800)
    window.move(0, 0)
    panel = pymol_flex.flex_panel()
    yield from until(lambda: "Load a protein" in panel.plot.message.text())
    assert not panel.predict.isEnabled()
    assert not panel.predict.icon().pixmap(16).isNull()

    cmd.load("$PYMOL_DATA/demo/il2.pdb", "il2")
    cmd.orient()
    original = b_values("il2")
    yield from until(lambda: panel.object.currentText() == "il2")
    menus = [m for m in window.findChildren(QtWidgets.QMenu) if m.title() == "Flexibility"]
    assert len(menus) == 1
    menus[0].actions()[0].trigger()
    yield from until(lambda: panel.plot.profile is not None)
    assert max(b_values("il2")) < 1

    panel.putty.click()
    yield from until(lambda: not panel.job)
    yield from until(panel.legend.isEnabled)
    panel.legend.click()
    yield from until(lambda: "flex_legend" in cmd.get_names() and not panel.job)
    yield from screenshot("putty")

    mouse(panel.plot, "MouseButtonPress", 30)
    mouse(panel.plot, "MouseMove", 35)
    mouse(panel.plot, "MouseButtonRelease", 40)
    yield from until(lambda: "sele" in cmd.get_names("selections"))
    assert (
        cmd.count_atoms("sele and name CA")
        == cmd.count_atoms("sele and name CA and resi 30-40")
        == 11
    )
    cmd.select("sele", "il2 and resi 100-104 and name CB", enable=1)
    yield from until(lambda: panel.plot.marked.sum() == 5)
    yield from screenshot("selected")
    yield from use_the_object_list("il2")

    cmd.set_name("il2", "renamed")
    yield from until(lambda: panel.object.currentText() == "renamed")
    panel.quantity.setCurrentIndex(1)
    panel.crystal.click()
    panel.predict.click()
    yield from until(lambda: "unit cell" in panel.status.text())
    yield from screenshot("error")
    panel.crystal.click()
    panel.predict.click()
    yield from until(lambda: panel.plot.profile.quantity.key == "b_norm")
    panel.maximum.setValue(1.0)
    yield from until(lambda: not panel.job)
    assert cmd.flex_color("renamed") == (-1.5, 1.0)

    panel._run("flex_figure", os.path.join(OUT, "a; b's.png"))
    yield from until(lambda: not panel.job)
    assert os.path.exists(os.path.join(OUT, "a; b's.png")), panel.status.text()
    cmd.do("flex_analyze renamed")
    yield from until(lambda: [d for d in window.findChildren(QtWidgets.QDialog) if d.isVisible()])
    yield from screenshot("analysis")
    for dialog in window.findChildren(QtWidgets.QDialog):
        dialog.close()
    panel.restore.click()
    yield from until(lambda: panel.plot.profile is None)
    assert b_values("renamed") == original

    cmd.delete("all")
    cmd.load("$PYMOL_DATA/demo/1tii.pdb", "big")
    for state in range(2, 51):
        cmd.create("big", "big", 1, state)
    original = b_values("big")
    yield from until(lambda: panel.object.currentText() == "big")
    panel.predict.click()
    yield from until(lambda: panel.cancel.isVisible() and panel.progress.value() > 0)
    panel.cancel.click()
    yield from until(lambda: "Cancelled" in panel.status.text())
    assert b_values("big") == original

    panel.predict.click()
    yield from until(lambda: panel.progress.value() > 0 and panel.cancel.isVisible())
    cmd.delete("big")
    yield from until(lambda: not panel.job and panel.object.count() == 0)
    assert "deleted" in panel.status.text(), panel.status.text()

    jobs = importlib.import_module(f"{pymol_flex.__name__}.gui.jobs")
    cmd.load("$PYMOL_DATA/demo/pept.pdb", "pept")
    path = os.path.join(OUT, 'x; "y", z.csv')
    cmd.do(jobs.script_line("flex_save", path, "pept"))
    yield from until(lambda: os.path.exists(path))


def advance(steps=None):
    steps = steps or session()
    try:
        next(steps)
        QtCore.QTimer.singleShot(30, lambda: advance(steps))
        return
    except StopIteration:
        print("GUI OK", file=sys.__stdout__, flush=True)
    except BaseException:
        traceback.print_exc(file=sys.__stdout__)
        sys.__stdout__.flush()
    os._exit(0)


cmd._call_in_gui_thread(lambda: QtCore.QTimer.singleShot(500, advance))
