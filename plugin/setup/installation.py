"""Installing libraries one by one, so that one that cannot be had does not hold back the rest."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from flexcore.errors import FlexError

from . import advice
from .folder import activate, packages_folder
from .libraries import Library, is_installed, names
from .pip import Pip, PipError


class Installation:
    """`run` does the work. Another thread may watch `done` and `status`, and call `cancel`.

    Parameters
    ----------
    wheels : a folder to install from in place of the index
    tell : is called with each line of progress
    """

    def __init__(
        self, libraries: Sequence[Library], wheels: str, tell: Callable[[str], None]
    ) -> None:
        self.libraries, self._wheels, self._tell = libraries, wheels, tell
        self.done, self.status, self.is_cancelled = 0, "", False
        self._pip: Pip | None = None

    def run(self) -> None:
        """Install, and make each library importable at once. Raises FlexError if any is left."""
        if not is_installed("pip"):
            raise self._failure("this PyMOL has no pip", advice.without_pip)
        folder = packages_folder()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".", dir=folder) as scratch:
                errors = self._install_each(Path(scratch))
        except OSError as error:
            raise FlexError(
                f"cannot install in {folder}: {error}. Set the environment variable "
                "PYMOL_FLEX_PACKAGES to a folder that you can write to, and start PyMOL again"
            ) from error
        if errors and not self.is_cancelled:
            raise self._failure(str(errors[0]), advice.without_index)

    def cancel(self) -> None:
        """Stop. The libraries that are whole stay, and nothing of the others."""
        self.is_cancelled = True
        if self._pip:
            self._pip.stop()

    def lacking(self) -> list[Library]:
        """The libraries that are not installed yet."""
        return [library for library in self.libraries if not is_installed(library.module)]

    def _install_each(self, scratch: Path) -> list[PipError]:
        self._pip = Pip(scratch, self._wheels, self._report)
        errors: list[PipError] = []
        for done, library in enumerate(self.libraries):
            self.done = done
            if self.is_cancelled or any(error.is_offline for error in errors):
                break
            if is_installed(library.module):  # it came with an earlier one
                continue
            self._report(f"{library.module}, {self.done + 1} of {len(self.libraries)}")
            target = scratch / f"{time.time_ns()}-{library.module}"
            try:
                self._pip.install(library.requirement, target)
            except PipError as error:
                errors.append(error)
                continue
            target.rename(packages_folder() / target.name)
            activate()
        return errors

    def _report(self, line: str) -> None:
        self.status = line
        self._tell(line)

    def _failure(self, cause: str, ways_on: Callable[[Sequence[Library]], str]) -> FlexError:
        lacking = self.lacking()
        return FlexError(
            f"could not install {names(lacking)}, as {cause}.\n"
            f"{advice.meanwhile(lacking)}\n{ways_on(lacking)}"
        )
