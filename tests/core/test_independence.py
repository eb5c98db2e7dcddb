import subprocess
import sys

from tests.support import ROOT

WITHOUT_PYMOL = """
import sys, pytest
sys.modules.update(dict.fromkeys(["pymol", "pymol2", "pymol_flex", "PySide6", "PyQt5"]))
sys.exit(pytest.main(["--collect-only", "tests/core"]))
"""


def test_every_test_of_the_core_is_collected_where_pymol_cannot_be_imported():
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_PYMOL], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
