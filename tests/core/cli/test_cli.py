import gzip
import os

import numpy as np
import pytest

import flexcore
from flexcore.cli.main import main
from tests.support import path_of, pdb_bytes, rows_of


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in" / "sub").mkdir(parents=True)
    (tmp_path / "in" / "il2.pdb").write_bytes(pdb_bytes("il2"))
    (tmp_path / "in" / "sub" / "toxin.PDB.gz").write_bytes(gzip.compress(pdb_bytes("1tii")))
    (tmp_path / "in" / "two.fasta").write_text(">a\nMKVLAAGIVGL\n>b\nGGSGG\n")
    return tmp_path


def values(path):
    return np.array([float(row["value"]) for row in rows_of(path)])


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_one_bad_file_does_not_end_the_run(folder, capsys, jobs):
    (folder / "in" / "bad.cif").write_text("data_x\nloop_\n_a\n_b\n1")
    (folder / "in" / "cut.pdb.gz").write_bytes(gzip.compress(b"ATOM" * 999)[:30])
    assert main(["predict", "in", "-o", "out", "--jobs", jobs]) == 1
    printed = capsys.readouterr()
    assert "3 written" in printed.out
    assert "bad.cif: failed" in printed.err
    assert "cut.pdb.gz: failed" in printed.err
    assert values(folder / "out" / "il2.s2.csv") == pytest.approx(
        flexcore.predict_s2(path_of("il2")).values, abs=1e-4
    )
    assert len(values(folder / "out" / "two.b.csv")) == 16
    assert (folder / "out" / "sub" / "toxin.s2.csv").exists()


def test_a_model_that_one_file_cannot_use_fails_only_that_file(folder, capsys):
    assert main(["predict", "in", "-o", "out", "--model", "contact"]) == 1
    assert "two.fasta: failed: a sequence gives only" in capsys.readouterr().err
    assert (folder / "out" / "il2.s2.contact.csv").exists()


def test_resumption_redoes_only_what_is_missing_or_changed(folder, capsys):
    main(["predict", "in", "-o", "out"])
    (folder / "out" / "il2.s2.csv").unlink()
    (folder / "in" / "two.fasta").write_text(">a\nMKV\n")
    main(["predict", "in", "-o", "out"])
    assert "2 written to out, 1 already done" in capsys.readouterr().out
    assert len(values(folder / "out" / "two.b.csv")) == 3


def test_no_input_or_other_file_is_overwritten(folder):
    (folder / "in" / "il2.s2.pdb").write_bytes(pdb_bytes("pept"))
    (folder / "in" / "il2.ent").write_bytes(pdb_bytes("pept"))
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    counts = []
    for _ in range(2):
        main(["predict", "in", "-o", "in", "-f", "pdb"])
        counts.append(len(os.listdir("in")))
    assert all(path.read_bytes() == content for path, content in before.items())
    assert counts == [9, 9]


def test_dask_cluster(folder):
    distributed = pytest.importorskip("distributed")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster:
        assert main(["predict", "in", "-o", "far", "--scheduler", cluster.scheduler_address]) == 0
        assert cluster.scheduler.n_tasks == 3
    main(["predict", "in", "-o", "near"])
    assert values(folder / "far" / "il2.s2.csv") == pytest.approx(
        values(folder / "near" / "il2.s2.csv"), abs=1e-4
    )
