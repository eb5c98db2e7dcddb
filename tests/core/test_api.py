import doctest
import re
import runpy

import pytest

import flexcore
from tests.support import ROOT, molecule, path_of, pdb_bytes

PAGE = ROOT / "docs" / "api.md"


def test_reference_is_that_of_the_docstrings():
    page = runpy.run_path(str(ROOT / "docs" / "build_api.py"))["page"]()
    assert PAGE.read_text(encoding="utf-8") == page, "run python docs/build_api.py"


def test_examples_of_the_reference_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("il2", "1tii"):
        (tmp_path / f"{name}.pdb").write_bytes(pdb_bytes(name))
    text = "\n\n".join(re.findall(r"```pycon\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S))
    failed, tried = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, "api", None, 0)
    )
    assert not failed
    assert tried > 15


@pytest.mark.parametrize(
    "function",
    [
        flexcore.predict_s2,
        flexcore.predict_b,
        flexcore.predict_rmsf,
        lambda s: flexcore.feature(s, "asa"),
    ],
)
def test_functions_take_the_same_kinds_of_structure(function):
    path = path_of("pept")
    sources = (str(path), flexcore.read_structure(path), molecule("pept"))
    assert all((function(source).values == function(path).values).all() for source in sources)
