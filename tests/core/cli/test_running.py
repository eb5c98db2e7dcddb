"""Failures, processes, clusters and consoles."""

import gzip
import signal
from pathlib import Path

import pytest

import flexcore
from tests.core.cli.support import contents, copies, start, values, wait_until
from tests.support import path_of, pdb_bytes

CLUSTER = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_one_bad_file_does_not_end_the_run(folder, predict, jobs):
    (folder / "in" / "sub").mkdir()
    (folder / "in" / "sub" / "il2.PDB.gz").write_bytes(gzip.compress(pdb_bytes("il2")))
    (folder / "in" / "two.fasta").write_text(">a\nMKVLAAGIVGL\n>b\nGGSGG\n")
    (folder / "in" / "bad.cif").write_text("data_x\nloop_\n_a\n_b\n1")
    (folder / "in" / "cut.pdb.gz").write_bytes(gzip.compress(b"ATOM" * 999)[:30])
    status, printed = predict("--jobs", jobs)
    assert status == 1
    assert "3 written" in printed
    assert "bad.cif: failed" in printed
    assert "cut.pdb.gz: failed" in printed
    expected = flexcore.predict_s2(path_of("il2")).values
    assert values("out/sub/il2.s2.csv") == pytest.approx(expected, abs=1e-4)
    assert len(values("out/two.b.csv")) == 16


def test_a_model_that_one_file_cannot_use_fails_only_that_file(folder, predict):
    (folder / "in" / "one.fasta").write_text(">a\nMKVLAAGIVGL\n")
    status, printed = predict("--model", "contact")
    assert status == 1
    assert "one.fasta: failed: a sequence gives only" in printed
    assert list(contents()) == ["helix.s2.contact.csv"]


def test_an_output_folder_that_is_a_file_is_named(folder, predict):
    (folder / "out").write_text("mine")
    status, printed = predict()
    assert (status, (folder / "out").read_text()) == (2, "mine")
    assert "choose another --out" in printed


def test_two_runs_on_one_folder_write_each_output_once(folder):
    copies(40)
    runs = [start("in", "-o", "out") for _ in range(2)]
    summaries = sorted(run.communicate()[0].splitlines()[-1] for run in runs)
    assert summaries == [
        "0 written to out, 40 already done, 0 failed",
        "40 written to out, 0 already done, 0 failed",
    ]
    assert len(contents()) == 40


@pytest.mark.parametrize("ending", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_workers_end_with_their_parent_and_the_run_resumes(folder, predict, ending):
    copies(100)
    run = start("in", "-o", "out", "-j", "2", "-m", "contact")
    wait_until(lambda: Path("out").exists() and contents())
    run.send_signal(getattr(signal, ending))
    # The pipe closes only when the last process that inherited it has ended.
    assert "Traceback" not in run.communicate(timeout=60)[0]
    finished = len(contents())
    assert f"{100 - finished} written to out, {finished} already" in predict("-m", "contact")[1]
    assert len(contents()) == 100


@pytest.mark.parametrize("console", ["cp1251", "cp932"])
def test_a_console_without_the_letters_gets_escapes(folder, console):
    (folder / "in" / "helix.pdb").rename(folder / "in" / "hélice.pdb")
    for arguments in (["--help"], ["in", "-o", "résultats", "--scale"]):
        run = start(*arguments, PYTHONIOENCODING=console)
        printed = run.communicate()[0]
        assert run.returncode == 0, printed
    assert r"1 written to r\xe9sultats" in printed


def test_dask_cluster(folder, predict):
    distributed = pytest.importorskip("distributed")
    copies(3)
    with distributed.LocalCluster(n_workers=1, **CLUSTER) as cluster:
        assert predict("--scheduler", cluster.scheduler_address)[0] == 0
        assert cluster.scheduler.n_tasks == 3
    expected = flexcore.predict_s2("in/helix.pdb").values
    assert values("out/copy2.s2.csv") == pytest.approx(expected, abs=1e-4)


def test_a_scheduler_that_stops_is_named_and_the_run_resumes(folder, predict):
    distributed = pytest.importorskip("distributed")
    copies(3)
    with distributed.LocalCluster(n_workers=0, **CLUSTER) as cluster:
        address = cluster.scheduler_address
        run = start("in", "-o", "out", "--scheduler", address)
        wait_until(lambda: len(cluster.scheduler.tasks) == 3)
    printed = run.communicate(timeout=120)[0]
    assert run.returncode == 2
    assert f"the Dask scheduler at {address} stopped" in printed
    assert "Traceback" not in printed
    assert "3 written" in predict()[1]
