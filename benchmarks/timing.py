"""Timing work, and printing Markdown tables.

Every timed command starts from a freshly loaded object, and nothing is cached between runs but
the weights. Times are the least of several runs.
"""

from __future__ import annotations

import io
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from pymol import cmd

import pymol_flex  # noqa: F401

DEMO = Path(cmd.exp_path("$PYMOL_DATA/demo"))


def run(line: str) -> None:
    """A line as typed at PyMOL's prompt. Unlike `cmd.do`, this raises if the command fails."""
    with redirect_stdout(io.StringIO()) as printed:
        succeeded = cmd._parser.parse(line)
    if not succeeded:
        raise RuntimeError(f"{line!r} failed: {printed.getvalue()}")


def seconds(
    work: Callable[[], Any], before: Callable[[], Any] = lambda: None, budget: float = 1.0
) -> float:
    """The least time of up to 15 runs of `work`, within about `budget` seconds."""
    times: list[float] = []
    while len(times) < 15 and sum(times) < budget:
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def reload(path: Path, *then: str) -> None:
    """Have a file as the only object, p, and run some lines on it."""
    cmd.delete("all")
    cmd.load(str(path), "p")
    for line in then:
        run(line)


def command(line: str, path: Path, *first: str, budget: float = 1.0) -> float:
    """Seconds for a line, on a fresh object on which the lines `first` were run."""
    return seconds(partial(run, line), partial(reload, path, *first), budget)


def load(path: Path) -> float:
    """Seconds that PyMOL takes to load a file."""
    return seconds(partial(cmd.load, str(path), "p"), partial(cmd.delete, "all"))


def in_loads(line: str, path: Path, budget: float = 1.5) -> float:
    """A line's time over that of loading. The two take turns, so a busy spell slows both."""
    loading: list[float] = []

    def timed_reload() -> None:
        cmd.delete("all")
        loading.append(seconds(partial(cmd.load, str(path), "p"), budget=1e-9))

    return seconds(partial(run, line), timed_reload, budget) / min(loading)


def row(*cells: Any) -> None:
    """Print a table's row."""
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*cells: str) -> None:
    """Start a table."""
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def in_new_python(script: str, *words: Any) -> list[float]:
    """The numbers on the last line that a script prints. Raises if it fails."""
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, words)], check=True, capture_output=True, text=True
    )
    return list(map(float, done.stdout.splitlines()[-1].split()))
