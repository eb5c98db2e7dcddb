import pytest
from pymol import cmd

import pymol_flex  # noqa: F401
from tests.plugin.support import DEMO


@pytest.fixture(autouse=True)
def fresh_pymol():
    cmd.reinitialize()


@pytest.fixture
def il2():
    cmd.load(str(DEMO / "il2.pdb"), "il2")
    return "il2"


@pytest.fixture
def toxin():
    """Seven chains, with waters and a unit cell."""
    cmd.load(str(DEMO / "1tii.pdb"), "toxin")
    return "toxin"
