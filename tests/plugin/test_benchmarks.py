import pytest

from benchmarks.timing import run
from tests.plugin.support import ca_values


def test_a_benchmark_fails_when_its_command_does(il2):
    run("predict_s2 il2")
    assert ca_values(il2).max() < 1
    for line in ("predict_s2 il2, nonsense", "predict_s2 il2, no_such=1", "predict_nothing il2"):
        with pytest.raises(RuntimeError, match="failed"):
            run(line)
