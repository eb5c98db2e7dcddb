"""The Plugin menu, and the Flexibility entry in each A and C menu. They only issue commands."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pymol import cmd, menu

from flexcore.profiles.quantities import QUANTITIES

from ..display.console import ascii_only
from ..display.windows import in_gui_thread_soon, main_window
from .wording import model_label, prediction_command

if TYPE_CHECKING:
    from flexcore.models.model import Model

_WRAPPED = ("mol_action", "sele_action", "sele_action2", "group_action", "all_action", "mol_color")
_OTHERS = (
    ("Slowest motion", "flex_modes {}"),
    ("Putty", "flex_color {}, putty=1"),
    ("Cartoon", "flex_color {}, putty=0"),
    ("Legend", "flex_color {}, legend=1"),
    ("Restore", "flex_restore {}"),
)
# The Plugin menu is built at start, before the table of models is worth importing.
_PREDICTIONS = (
    ("S2", "predict_s2 {}"),
    ("B", "predict_b {}"),
    ("RMSF", "predict_rmsf {}"),
    ("methyl S2", "predict_s2 {}, site=methyl"),
    ("B of every atom", "predict_b {}, atoms=1"),
)
_menu_added = False


def install() -> None:
    """Extend the A and C menus, once only."""
    for name in _WRAPPED:
        build = getattr(menu, name)
        if not hasattr(build, "with_flexibility"):
            setattr(menu, name, _with_flexibility(build))
    if main_window():
        # Later, as PyMOL empties the Plugin menu after it has run the user's pymolrc.
        in_gui_thread_soon(add_plugin_menu)


def add_plugin_menu() -> None:
    """Add Plugin > Flexibility, once only."""
    global _menu_added
    plugins = import_module("pymol.plugins")
    if _menu_added or not plugins.HAVE_QT:
        return
    _menu_added = True
    entries = [
        *((f"Colour by {title}", line) for title, line in _PREDICTIONS),
        *_OTHERS,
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
    """An entry for each quantity and each model in the table, then the other commands."""

    def item(label: str, line: str) -> list[Any]:
        return [1, label, f"cmd.do({line.replace('{}', selection)!r})"]

    entries = [[2, "Flexibility:", ""]]
    rest = [[0, "", ""], *(item(label.lower(), line) for label, line in _OTHERS)]
    if not import_module("..setup.libraries", __package__).is_installed("scipy"):
        # The table cannot be read yet. Any of these offers to install what it needs.
        return [
            *entries,
            *(item(f"colour by {title}", line) for title, line in _PREDICTIONS),
            *rest,
        ]
    models = import_module("flexcore.models")
    for word, quantity in models.predictable().items():
        default, *others = models.models_of(word)
        title = QUANTITIES.get(word, quantity).name
        entries.append(item(f"colour by {ascii_only(title)}", _line(default, is_default=True)))
        if others:
            listed = [item(model_label(model), _line(model)) for model in others]
            entries.append([1, "  other models", [[2, "Model:", ""], *listed]])
    return [*entries, *rest]


def _line(model: Model, is_default: bool = False) -> str:
    name, options = prediction_command(model, is_default)
    return ", ".join([f"{name} {{}}", *(f"{key}={value}" for key, value in options.items())])
