import os
from pathlib import Path

import numpy as np
import pymol_flex  # noqa: F401
import pytest
from hypothesis import HealthCheck, settings
from pymol import cmd

from flexcore import read_structure

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("PYMOL_FLEX_DATA", ROOT.parent / "shared" / "data"))
DEMO = Path(cmd.exp_path("$PYMOL_DATA/demo"))

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def needs(present, what):
    """Skip without something that is optional, except in CI, which installs everything."""
    if not present:
        (pytest.fail if os.environ.get("PYMOL_FLEX_FULL") else pytest.skip)(f"needs {what}")


@pytest.fixture(autouse=True)
def fresh_pymol():
    cmd.reinitialize()


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("needs the reference data")
    return DATA


@pytest.fixture(scope="session")
def xray(data, tmp_path_factory):
    """A data folder with the test split unpacked."""
    import subprocess
    import sys

    pytest.importorskip("pyarrow")
    folder = tmp_path_factory.mktemp("data")
    subprocess.run([sys.executable, data / "unpack", folder / "xray", "test"], check=True)
    return folder


@pytest.fixture
def il2():
    cmd.load(str(DEMO / "il2.pdb"), "il2")
    return "il2"


@pytest.fixture
def toxin():
    """Seven chains, with waters and a unit cell."""
    cmd.load(str(DEMO / "1tii.pdb"), "toxin")
    return "toxin"


def molecule(name):
    return read_structure(DEMO / f"{name}.pdb").molecule()


def column(selection, expression="b"):
    found = []
    cmd.iterate(selection, f"found.append({expression})", space={"found": found})
    return found


def ca_values(selection):
    return np.array(column(f"({selection}) and name CA and not elem Ca"))


def snapshot(selection="all"):
    fields = (
        "(model, segi, chain, resi, name, alt, b, color, cartoon, reps, text_type, numeric_type)"
    )
    return column(selection, fields)
