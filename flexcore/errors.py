"""The one error that flexcore raises for bad input, and optional imports that raise it."""

from __future__ import annotations

import importlib
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from types import ModuleType


class FlexError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""


class MissingPackages(FlexError):
    """A library is not installed. The message gives the terminal command that installs it.

    Attributes
    ----------
    purpose : what needs it, such as "Plotting"
    module : the top-level module that could not be imported
    requirements : what to give pip, such as ("gemmi>=0.7.5",)
    """

    def __init__(self, purpose: str, module: str, requirements: Sequence[str]) -> None:
        super().__init__(purpose, module, requirements)
        self.purpose, self.module, self.requirements = purpose, module, tuple(requirements)

    def __str__(self) -> str:
        command = terminal_line([sys.executable, "-m", "pip", "install", *self.requirements])
        return f"{self.purpose} needs {self.module}. Install it with: {command}"


def terminal_line(words: Sequence[str]) -> str:
    """A command as it is typed in this system's terminal."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(f'"{w}"' if set(w) & set("<>") else subprocess.list2cmdline([w]) for w in words)


def require(module: str, purpose: str, packages: str = "") -> ModuleType:
    """Import an optional library.

    Parameters
    ----------
    module, purpose : its dotted name, and what needs it
    packages : pip's requirements, parted by spaces, if they are not the module's first name

    Raises
    ------
    MissingPackages
    """
    try:
        return importlib.import_module(module)
    except ImportError as error:
        name = module.partition(".")[0]
        raise MissingPackages(purpose, name, (packages or name).split()) from error
