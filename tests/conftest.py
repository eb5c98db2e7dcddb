import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import DATA, FULL

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def fail_a_skip(report):
    """With everything installed, as in CI, a skip would hide a test that never runs."""
    if FULL and report.skipped:
        report.outcome = "failed"
        report.longrepr = f"PYMOL_FLEX_FULL=1 allows no skip: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_a_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_a_skip((yield))


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("needs the reference data")
    return DATA


@pytest.fixture(scope="session")
def xray(data, tmp_path_factory):
    """A data folder with the test split unpacked."""
    pytest.importorskip("pyarrow")
    folder = tmp_path_factory.mktemp("data")
    subprocess.run([sys.executable, data / "unpack", folder / "xray", "test"], check=True)
    return folder
