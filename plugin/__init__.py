# Version: 0.2.1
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

from pymol import cmd

from flexcore import __version__

from .commands import appearance, experiment, installing, modes, output, predict  # noqa: F401
from .commands.registry import COMMANDS
from .gui import menus
from .session.hooks import session_of
from .setup.folder import activate

globals().update(COMMANDS)
__all__ = ["__version__", *COMMANDS]


def __init_plugin__(app: object = None) -> None:
    menus.add_plugin_menu()


activate()
session_of(cmd)
menus.install()
