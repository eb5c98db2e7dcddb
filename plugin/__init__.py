# Version: 0.1.0
"""Protein flexibility in PyMOL: predict_s2, predict_b and the flex_* commands.

Importing this package registers the commands. numpy and scipy load at the first prediction.
"""

from __future__ import annotations

import os
import sys

_BUNDLE = os.path.join(os.path.dirname(__file__), "bundled")
if os.path.isdir(_BUNDLE):  # the Plugin Manager's zip carries flexcore inside
    sys.path.insert(0, _BUNDLE)
    sys.modules.setdefault("pymol_flex", sys.modules[__name__])

from flexcore import __version__

from . import menus, store
from .commands.experiment import flex_analyze, flex_compare, flex_diff, flex_load
from .commands.output import flex_figure, flex_panel, flex_plot, flex_save
from .commands.predict import flex_ensemble, flex_feature, predict_b, predict_s2
from .commands.style import flex_color, flex_restore, flex_select

__all__ = [
    "__version__",
    "flex_analyze",
    "flex_color",
    "flex_compare",
    "flex_diff",
    "flex_ensemble",
    "flex_feature",
    "flex_figure",
    "flex_load",
    "flex_panel",
    "flex_plot",
    "flex_restore",
    "flex_save",
    "flex_select",
    "predict_b",
    "predict_s2",
]


def __init_plugin__(app: object = None) -> None:
    menus.add_plugin_menu()


store.follow_sessions()
menus.install()
