"""The Plugin menu, and the Flexibility entry in each A and C menu. They only issue commands."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from pymol import cmd, menu

_WRAPPED = ("mol_action", "sele_action", "sele_action2", "group_action", "all_action", "mol_color")
_STYLES = (
    ("Putty", "flex_color {}, putty=1"),
    ("Cartoon", "flex_color {}, putty=0"),
    ("Legend", "flex_color {}, legend=1"),
    ("Restore", "flex_restore {}"),
)
_TITLES = {"s2": "S2", "b": "B"}
_menu_added = False


def main_window() -> Any:
    """PyMOL's Qt window, or None. Does not import Qt."""
    return getattr(sys.modules.get("pmg_qt.pymol_qt_gui"), "window", None)


def install() -> None:
    for name in _WRAPPED:
        build = getattr(menu, name)
        if not hasattr(build, "with_flexibility"):
            setattr(menu, name, _with_flexibility(build))
    window = main_window()
    if window:
        from pymol.Qt import QtCore

        # Later, as PyMOL empties the Plugin menu after it has run the user's pymolrc.
        cmd._call_in_gui_thread(lambda: QtCore.QTimer.singleShot(0, add_plugin_menu))


def add_plugin_menu() -> None:
    global _menu_added
    from pymol import plugins

    if _menu_added or not plugins.HAVE_QT:
        return
    _menu_added = True
    entries = [
        *((f"Colour by {title}", f"predict_{key} {{}}") for key, title in _TITLES.items()),
        *_STYLES,
        ("-", ""),
        ("Panel", "flex_panel"),
    ]
    for label, line in entries:
        plugins.addmenuitemqt(f"Flexibility|{label}", partial(_issue, line.format("enabled")))


def _issue(line: str, checked: bool = False) -> None:
    cmd.do(line)


def _with_flexibility(build: Callable[..., list[Any]]) -> Callable[..., list[Any]]:
    @wraps(build)
    def extended(self_cmd: Any, selection: str, *rest: Any) -> list[Any]:
        return [
            *build(self_cmd, selection, *rest),
            [0, "", ""],
            [1, "flexibility", lambda: submenu(selection)],
        ]

    extended.with_flexibility = True  # type: ignore[attr-defined]
    return extended


def submenu(selection: str) -> list[Any]:
    from flexcore.models import model_names

    def item(label: str, line: str) -> list[Any]:
        return [1, label, f"cmd.do({line.format(selection)!r})"]

    entries = [[2, "Flexibility:", ""]]
    for key, title in _TITLES.items():
        others = [item(name, f"predict_{key} {{}}, {name}") for name in model_names(key)[1:]]
        entries += [
            item(f"colour by {title}", f"predict_{key} {{}}"),
            [1, "  other models", [[2, "Model:", ""], *others]],
        ]
    return [*entries, [0, "", ""], *(item(label.lower(), line) for label, line in _STYLES)]
