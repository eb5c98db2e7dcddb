"""What tests of every kind share. Nothing here needs PyMOL."""

import csv
import gzip
import os
from pathlib import Path

import pytest

from flexcore import read_structure

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("PYMOL_FLEX_DATA", ROOT.parent / "shared" / "data"))
STRUCTURES = ROOT / "tests" / "structures"
CASES = ROOT / "tests" / "cases"
RELEASED = ROOT / "tests" / "released"
FULL = bool(os.environ.get("PYMOL_FLEX_FULL"))


def needs(present, what):
    if not present:
        pytest.skip(f"needs {what}")


def path_of(name):
    """Where il2, 1tii or pept is."""
    return STRUCTURES / f"{name}.pdb.gz"


def pdb_bytes(name):
    return gzip.decompress(path_of(name).read_bytes())


def molecule(name):
    return read_structure(path_of(name)).molecule()


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))
