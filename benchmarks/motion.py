"""Time predict_rmsf and flex_modes beside ProDy, and on a whole capsid. Prints Markdown tables.

Times are of the processor, so run it on one thread: OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1.
"""

from __future__ import annotations

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from pymol import cmd

import pymol_flex  # noqa: F401
from flexcore.errors import require
from training.datasets.folder import arguments

from . import inputs

COMMANDS = ("predict_rmsf p", "flex_modes p", "flex_modes p, count=20")
STRUCTURES = ("inputs/pdb1ubi", "s2/structures/1axb", "inputs/1IHM")
CAPSID_COPIES = 60
_RSS_PER_GIB = 2**30 if sys.platform == "darwin" else 2**20


def seconds(work: Callable[[], Any]) -> float:
    """The processor time of one call."""
    start = time.process_time()
    work()
    return time.process_time() - start


def command_seconds(line: str, path: Path) -> float:
    """The time of a typed command on a freshly loaded object."""
    cmd.delete("all")
    cmd.load(str(path), "p")
    name, words = line.split(" ", 1)
    selection, *options = words.split(", ")
    return seconds(partial(getattr(cmd, name), selection, **dict(o.split("=") for o in options)))


def prody_modes(ca: np.ndarray) -> None:
    """ProDy's twenty slowest modes, with its defaults."""
    prody = require("prody", "The ProDy peer")
    prody.LOGGER.verbosity = "none"
    model = prody.ANM()
    model.buildHessian(ca)
    model.calcModes(20)


def beside_prody(data: Path) -> None:
    """Whole commands against ProDy's modes alone; the least of five runs, and of two for ProDy."""
    print(f"\n| residues | ProDy, 20 modes | {' | '.join(f'`{line}`' for line in COMMANDS)} |")
    print("|---" * (2 + len(COMMANDS)) + "|")
    for name in STRUCTURES:
        path = data / f"{name}.pdb.gz"
        ours = [min(command_seconds(line, path) for _ in range(5)) for line in COMMANDS]
        ca = cmd.get_coords("%p and polymer and name CA and alt ''+A").astype(float)
        peer = min(seconds(partial(prody_modes, ca)) for _ in range(2))
        cells = " | ".join(f"{own:.3f} s ({peer / own:.1f}×)" for own in ours)
        print(f"| {len(ca)} | {peer:.3f} s | {cells} |", flush=True)


def _alone(line: str, path: Path) -> tuple[float, float]:
    taken = command_seconds(line, path)
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _RSS_PER_GIB


def capsid(data: Path) -> None:
    """Each command in a new process, so that its peak memory is its own and PyMOL's."""
    print("\n| on the capsid | seconds | peak memory with PyMOL (GiB) |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = inputs.assembly(data / "inputs" / "1IHM.pdb.gz", CAPSID_COPIES, Path(folder))
        for line in COMMANDS[:2]:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                taken, memory = process.submit(_alone, line, path).result()
            print(f"| `{line}` | {taken:.0f} | {memory:.1f} |", flush=True)


def main() -> None:
    """Print both tables, or one."""
    parts = {"prody": beside_prody, "capsid": capsid}
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    for part in args.only:
        parts[part](args.data)


if __name__ == "__main__":
    main()
