"""Work on another thread, so that the window stays responsive and can cancel it."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Callable
from typing import Any

from pymol import cmd

from flexcore import progress


class Cancelled(Exception):
    """The user stopped a job."""


class Job(threading.Thread):
    """The window polls `fraction` and `is_alive`, then reads `result` or `error`."""

    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(daemon=True)
        self.work = work
        self.fraction, self.cancelled = 0.0, False
        self.result: Any = None
        self.error: Exception | None = None
        self._started_at = time.monotonic()
        self.start()

    @property
    def is_slow(self) -> bool:
        """Whether it has run long enough for a progress bar not to flicker."""
        return time.monotonic() - self._started_at > 0.25

    def run(self) -> None:
        """Do the work, and keep its result or its error."""
        try:
            with progress.listening(self._report):
                self.result = self.work()
        except Exception as error:
            self.error = error

    def _report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = max(self.fraction, fraction)


def script_line(name: str, *args: Any, **options: Any) -> str:
    """A command as a .pml script has it; as a Python call if some text needs quoting."""
    if all(re.fullmatch(r"[\w./:+-][\w ./:+-]*", str(word)) for word in (*args, *options.values())):
        return f"{name} " + ", ".join([*map(str, args), *(f"{k}={v}" for k, v in options.items())])

    def literal(value: Any) -> str:
        return ascii(value).replace(";", r"\x3b")  # PyMOL cuts a line at each semicolon

    words = [*map(literal, args), *(f"{k}={literal(v)}" for k, v in options.items())]
    return f"cmd.{name}({', '.join(words)})"


def issue(name: str, *args: Any, **options: Any) -> Job:
    """Echo a command and start it."""
    line = script_line(name, *args, **options)
    print(f"PyMOL>{line}")
    cmd.log(f"{line}\n")
    return Job(lambda: getattr(cmd, name)(*args, **options, quiet=0))
