import shutil

import pytest

from flexcore.cli.main import main
from tests.support import CASES


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with in/helix.pdb."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    shutil.copy(CASES / "helix.pdb", tmp_path / "in")
    return tmp_path


@pytest.fixture
def predict(folder, capsys):
    """Run `flexcore predict in -o out` with more arguments. Returns the status and all it printed."""

    def run(*arguments):
        status = main(["predict", "in", "-o", "out", *arguments])
        printed = capsys.readouterr()
        return status, printed.err + printed.out

    return run
