"""Run inside a real PyMOL window: use the menus and the panel, and leave screenshots.

Prints GUI OK if every step held. Steps are parted by `yield`, which lets Qt's event loop run.
"""

import importlib
import os
import subprocess
import time

from pymol import cmd, gui, menu
from pymol.Qt import QtCore, QtWidgets
from stepping import grab_screen, run_steps

OUT = os.environ["FLEX_GUI_OUT"]
window = gui.get_qtwindow()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        yield


def screenshot(name):
    yield from [None] * 12
    grab_screen(name)


def b_values(name):
    found = []
    cmd.iterate(f"{name} and name CA", "found.append(b)", space={"found": found})
    return found


def pause(seconds):
    end = time.monotonic() + seconds
    yield from until(lambda: time.monotonic() > end)


def move_to(widget, x, y):
    at = widget.mapToGlobal(QtCore.QPoint(int(x), int(y)))
    subprocess.run(["xdotool", "mousemove", str(at.x()), str(at.y())], check=True)
    yield from pause(0.25)


def point(from_right, down):
    yield from move_to(window.pymolwidget, window.pymolwidget.width() - from_right, down)


def button(action):
    subprocess.run(["xdotool", action, "1"], check=True)
    yield from pause(0.25)


def slow_click(from_right, down):
    """With the real pointer, and slower than the panel looks at PyMOL."""
    yield from point(from_right, down)
    yield from button("mousedown")
    yield from button("mouseup")


def click(widget):
    yield from until(lambda: widget.isVisible() and widget.isEnabled())
    yield from pause(0.1)
    yield from move_to(widget, 12, widget.height() / 2)
    yield from button("mousedown")
    yield from button("mouseup")


def choose(box, text):
    yield from click(box)
    view = box.view()
    yield from until(view.isVisible)
    yield from pause(0.3)
    index = box.findText(text, QtCore.Qt.MatchFlag.MatchStartsWith)
    assert index >= 0, [box.itemText(i) for i in range(box.count())]
    centre = view.visualRect(box.model().index(index, 0)).center()
    yield from move_to(view.viewport(), centre.x(), centre.y())
    yield from button("mousedown")
    yield from button("mouseup")


def over(plot, residue):
    x = plot.axes.transData.transform((residue, 0))[0] / plot.canvas.devicePixelRatioF()
    yield from move_to(plot.canvas, x, plot.canvas.height() / 2)


def idle(panel):
    yield from until(lambda: not panel.job and not panel._reading)
    yield from pause(0.3)


def plotted(panel, key):
    yield from until(
        lambda: panel.plot.profile is not None and panel.plot.profile.quantity.key == key
    )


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


def first_look(panel):
    yield from until(lambda: "Load a protein" in panel.plot.message.text())
    assert not panel.predict.isEnabled()
    assert not panel.predict.icon().pixmap(16).isNull()
    cmd.load("$PYMOL_DATA/demo/il2.pdb", "il2")
    cmd.orient()
    yield from until(lambda: "Press Predict" in panel.plot.message.text())
    assert [b for b in panel.findChildren(QtWidgets.QPushButton) if b.isVisible()] == [
        panel.predict
    ]
    yield from screenshot("first")
    [flexibility] = [m for m in window.findChildren(QtWidgets.QMenu) if m.title() == "Flexibility"]
    flexibility.actions()[0].trigger()
    yield from plotted(panel, "s2")
    assert max(b_values("il2")) < 1


def style_and_select(panel):
    yield from click(panel.results.putty)
    yield from click(panel.results.legend)
    yield from until(lambda: "flex_legend" in cmd.get_names())
    yield from idle(panel)
    yield from over(panel.plot, 30)
    assert panel.plot.pointed.text().startswith("ASN30: 0."), panel.plot.pointed.text()
    yield from button("mousedown")
    yield from over(panel.plot, 40)
    yield from button("mouseup")
    yield from until(lambda: "sele" in cmd.get_names("selections"))
    assert (
        cmd.count_atoms("sele and name CA")
        == cmd.count_atoms("sele and name CA and resi 30-40")
        == 11
    )
    cmd.select("sele", "il2 and resi 100-104 and name CB", enable=1)
    yield from until(lambda: panel.plot.marked.sum() == 5)


def data_and_results(panel):
    path, ids = os.path.join(OUT, "s2.csv"), panel.plot.profile.ids
    values = panel.plot.profile.values + [0.03 * (row * 7 % 5 - 2) for row in range(126)]
    with open(path, "w") as stream:
        stream.writelines(
            f"{a},{b},{c}\n"
            for a, b, c in [("resi", "resn", "S2"), *zip(ids.resi, ids.resn, values)]
        )
    panel.issue("flex_load", path)
    yield from until(lambda: "RMSE = 0.04" in panel.score.text())
    assert len(panel.plot._others) == 1
    yield from choose(panel.results.result, "S², network")
    yield from until(lambda: panel.plot.profile.origin == "predicted")
    yield from idle(panel)
    yield from screenshot("data")
    yield from use_the_object_list("il2")


def edits(panel):
    cmd.set_name("il2", "renamed")
    yield from until(lambda: panel.object.currentText() == "renamed")
    cmd.alter("renamed", "resv += 100")
    yield from until(lambda: panel.plot.profile.ids.resi[0] == "104")
    before = b_values("renamed")[:100]
    cmd.remove("resi 213-233")
    yield from until(lambda: b_values("renamed")[:100] != before)
    assert "up to date" in panel.status.text()
    cmd.delete("renamed")
    cmd.load("$PYMOL_DATA/demo/il2.pdb", "renamed")
    yield from until(
        lambda: "Press Predict" in panel.plot.message.text() and panel.plot.profile is None
    )


def more(panel):
    original, making = b_values("renamed"), panel.making
    yield from click(panel.more)
    yield from choose(making.quantity, "B")
    yield from click(making.crystal)
    yield from click(panel.predict)
    yield from until(lambda: "unit cell" in panel.status.text())
    yield from click(making.crystal)
    yield from click(panel.predict)
    yield from until(lambda: "against b column: r = 0." in panel.score.text())
    yield from screenshot("more")
    panel.results.maximum.setValue(1.0)
    yield from idle(panel)
    assert cmd.flex_color("renamed") == (-1.5, 1.0)
    panel.issue("flex_figure", os.path.join(OUT, "a; b's.png"), dpi=60, orient=0)
    yield from idle(panel)
    assert os.path.exists(os.path.join(OUT, "a; b's.png")), panel.status.text()
    cmd.png(os.path.join(OUT, "own.png"))  # PyMOL's own, after ours ran on another thread
    cmd.flex_figure(os.path.join(OUT, "typed.png"), "renamed", dpi=30)  # on the window's thread
    yield from until(lambda: all(os.path.exists(f"{OUT}/{n}.png") for n in ("own", "typed")))

    cmd.create("cut", "renamed and resi 1-110", zoom=0)
    yield from click(making.subtract)
    yield from plotted(panel, "b_norm_change")
    yield from until(lambda: [d for d in window.findChildren(QtWidgets.QDialog) if d.isVisible()])
    for dialog in window.findChildren(QtWidgets.QDialog):
        dialog.close()
    yield from click(panel.results.restore)
    yield from until(lambda: panel.plot.profile is None)
    assert b_values("renamed") == original
    yield from click(making.animate)
    yield from until(lambda: max(map(cmd.count_states, cmd.get_object_list())) > 5)
    cmd.mstop()
    yield from idle(panel)


def slow_work(panel):
    """With a model that runs until it is let go."""
    from flexcore import progress
    from flexcore.models import MODELS

    is_held, model = [True], MODELS[0]

    def held_up(molecule, options):
        while is_held:
            time.sleep(0.02)
            progress.report(0.5)
        return model.from_molecule(molecule, options)

    cmd.delete("all")
    cmd.load("$PYMOL_DATA/demo/pept.pdb", "pept")
    cmd.predict_b("pept")
    MODELS[0], original = model._replace(from_molecule=held_up), b_values("pept")
    yield from choose(panel.making.quantity, "S²")
    yield from click(panel.predict)
    yield from click(panel.cancel)
    yield from until(lambda: "Cancelled" in panel.status.text())
    assert b_values("pept") == original

    yield from click(panel.predict)
    yield from click(panel.results.putty)  # while the prediction runs
    is_held.clear()
    yield from plotted(panel, "s2")
    yield from idle(panel)
    assert panel.results.putty.isChecked()

    is_held.append(True)
    yield from click(panel.predict)
    yield from until(panel.cancel.isVisible)
    cmd.delete("pept")
    is_held.clear()
    yield from until(lambda: not panel.job and panel.object.count() == 0)
    assert "deleted" in panel.status.text(), panel.status.text()


def session():
    import pymol_flex

    if not window.pymolwidget.inherits("QOpenGLWidget"):  # which goes black when resized
        window.resize(1280, 800)
    window.move(0, 0)
    panel = pymol_flex.flex_panel()
    for steps in (first_look, style_and_select, data_and_results, edits, more, slow_work):
        yield from steps(panel)

    jobs = importlib.import_module(f"{pymol_flex.__name__}.gui.jobs")
    cmd.load("$PYMOL_DATA/demo/pept.pdb", "pept")
    path = os.path.join(OUT, 'x; "y", z.csv')
    cmd.do(jobs.script_line("flex_save", path, "pept"))
    yield from until(lambda: os.path.exists(path))


run_steps(session(), "GUI OK")
