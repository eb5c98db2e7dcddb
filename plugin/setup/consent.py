"""The two ways to an installation: `flex_setup`, and a yes in the dialog."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, TypeVar

from pymol import cmd

from flexcore.errors import FlexError, MissingPackages

from ..display.console import say
from ..display.windows import main_window
from .advice import hint
from .folder import activate, packages_folder
from .installation import Installation
from .libraries import Library, library_of, missing, names

T = TypeVar("T")


def flex_setup(extras: str, wheels: str, quiet: bool, _self: Any) -> None:
    """What the command does."""
    if wheels and not os.path.isdir(wheels):
        raise FlexError(f"there is no folder {wheels}; wheels= names one that pip download filled")
    activate()  # another PyMOL may have installed them meanwhile
    libraries = missing(extras.lower().replace("+", " ").split())
    if libraries:
        left = _install(libraries, wheels and os.path.abspath(wheels), quiet)
        if left:
            raise FlexError(f"cancelled; {names(left)} not installed")
    elif not quiet:
        say("flex_setup: nothing is missing")


def run_or_offer(work: Callable[[], T]) -> T:
    """Do some work. If it fails for want of a library, offer that, and on a yes do it again.

    Raises
    ------
    FlexError
        As the work does; for a library that is still missing, with a hint for PyMOL's prompt.
    """
    while True:
        try:
            return work()
        except FlexError as error:
            cause: BaseException | None = error
            while isinstance(cause, FlexError) and not isinstance(cause, MissingPackages):
                cause = cause.__cause__
            if not isinstance(cause, MissingPackages):
                raise
            if not offer(cause):
                raise FlexError(hint(cause)) from None


def offer(error: MissingPackages) -> bool:
    """Ask, if there is a window, and install all that is missing. May be called in any thread.

    Returns whether the library of `error` has been installed, so that the work can be tried again.

    Raises
    ------
    FlexError
        If the user agreed and it could not be installed.
    """
    needed = library_of(error.module)
    if needed is None or needed not in missing([needed.extra]):
        return False
    activate()
    libraries = missing([needed.extra])
    if needed not in libraries:  # another PyMOL has installed it meanwhile
        return True
    if not main_window() or not cmd._call_in_gui_thread(lambda: _dialogs().ask(libraries)):
        return False
    try:
        return needed not in _install(libraries, "", quiet=False)
    except FlexError as failure:
        if needed in missing([needed.extra]):
            raise
        say(f"flex_setup: {failure}")
        return True


def _install(libraries: Sequence[Library], wheels: str, quiet: bool) -> list[Library]:
    """Returns those that are left because the user cancelled."""

    def tell(line: str) -> None:
        if not quiet:
            say(f"flex_setup: {line}")

    if main_window():
        installation = Installation(libraries, wheels, lambda line: None)
        cmd._call_in_gui_thread(lambda: _dialogs().run_with_progress(installation))
    else:
        installation = Installation(libraries, wheels, tell)
        installation.run()
    left = installation.lacking()
    if not left:
        tell(f"installed {names(libraries)} in {packages_folder()}")
    return left


def _dialogs() -> Any:
    return import_module(".dialogs", __package__)  # Qt is there only with a window
