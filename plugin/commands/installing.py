"""The command that installs what the others need."""

from __future__ import annotations

from typing import Any

from pymol import cmd

from .arguments import Path
from .registry import command

_EXTRAS = [lambda: cmd.Shortcut(["esm", "movie", "shifts"]), "extra", " "]


@command("setup.consent", _EXTRAS, needs_core=False)
def flex_setup(extras: str = "", wheels: Path = "", quiet: bool = True, _self: Any = cmd) -> None:
    """
    DESCRIPTION

        Install the libraries that this PyMOL lacks: scipy, matplotlib, pynmrstar and openpyxl.
        They go in a folder of yours, under ~/.pymol, and work at once. PyMOL's own packages
        stay as they are.

    USAGE

        flex_setup [ extras [, wheels ]]

    ARGUMENTS

        extras = also shifts (S2 from chemical shifts), movie (GIF and MP4) or esm (model=esm;
            up to several GB)
        wheels = a folder that pip download has filled, for a machine without a network

    EXAMPLE

        flex_setup
        flex_setup shifts

    SEE ALSO

        predict_s2, predict_b
    """
