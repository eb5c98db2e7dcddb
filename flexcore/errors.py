"""The one error that flexcore raises for bad input, and optional imports that raise it."""

from __future__ import annotations

import importlib
import os
import shlex
import subprocess
import sys
from types import ModuleType


class FlexError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""


def require(module: str, purpose: str, packages: str = "") -> ModuleType:
    """Import an optional library, or give the command that installs it for this interpreter."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        name = module.partition(".")[0]
        words = [sys.executable, "-m", "pip", "install", *(packages or name).split()]
        command = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
        raise FlexError(f"{purpose} needs {name}. Install it with: {command}") from error
