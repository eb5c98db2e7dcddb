import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from tests.support import ROOT, rows_of


def values(path):
    return np.array([float(row["value"] or "nan") for row in rows_of(path)])


def contents(folder="out"):
    """The visible files under a folder, by their path in it."""
    files = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def copies(count):
    """Fill the folder "in" up to this many structures."""
    for number in range(1, count):
        Path(f"in/copy{number}.pdb").write_bytes(Path("in/helix.pdb").read_bytes())


def start(*arguments, **variables):
    """The command in a process of its own, with all that it prints in stdout."""
    return subprocess.Popen(
        [sys.executable, "-m", "flexcore", "predict", *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT), **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="latin-1",
    )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
