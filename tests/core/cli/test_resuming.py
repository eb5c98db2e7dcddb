"""What counts as done, and that no file is ever lost."""

import json
import os
import shutil
from pathlib import Path

import pytest

from flexcore.cli import batch, jobs
from tests.core.cli.support import contents, copies, values
from tests.support import CASES, RELEASED, pdb_bytes

FORMATS_OF_0_1_0 = ("csv", "tsv", "json", "defattr", "pdb", "cif")


def test_only_what_is_missing_or_changed_is_done_again(folder, predict):
    copies(3)
    predict()
    before = contents()
    Path("out/copy1.s2.csv").unlink()
    Path("in/copy2.pdb").write_bytes(pdb_bytes("pept"))
    assert "2 written to out, 1 already done" in predict()[1]
    after = contents()
    assert len(values("out/copy2.s2.csv")) == 13
    assert after.keys() - before.keys() == {"copy2.s2.csv.old"}
    assert after["copy2.s2.csv.old"] == before["copy2.s2.csv"]


def test_a_file_put_at_the_name_of_a_failed_output_is_neither_trusted_nor_lost(folder, predict):
    Path("in/helix.pdb").write_text("not yet")
    assert predict()[0] == 1
    Path("out/helix.s2.csv").write_text("mine")
    assert "0 already done, 1 failed" in predict()[1]
    for source in (pdb_bytes("pept"), (CASES / "helix.pdb").read_bytes(), pdb_bytes("pept")):
        Path("in/helix.pdb").write_bytes(source)
        assert "1 written" in predict()[1]
        assert Path("out/helix.s2.csv").read_text() == "mine"
    assert len(values("out/helix-2.s2.csv")) == 13


def test_an_edited_output_is_the_users(folder, predict):
    predict()
    output = Path("out/helix.s2.csv")
    result, stamp = output.read_bytes(), output.stat()
    output.write_bytes(result.replace(b"SER", b"ser"))
    os.utime(output, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert "1 written" in predict()[1]
    assert "1 already done" in predict()[1]
    assert contents() == {"helix.s2.csv": result.replace(b"SER", b"ser"), "helix-2.s2.csv": result}


def test_no_old_file_is_overwritten(folder, predict):
    predict()
    result = Path("out/helix.s2.csv").read_bytes()
    Path("out/helix.s2.csv.old").write_text("mine")
    for _ in range(2):
        assert "1 written" in predict("--redo")[1]
    kept = dict.fromkeys(["helix.s2.csv", "helix.s2.csv.old-2", "helix.s2.csv.old-3"], result)
    assert contents() == {**kept, "helix.s2.csv.old": b"mine"}


def test_the_result_of_an_input_that_now_fails_is_set_aside(folder, predict):
    predict()
    Path("in/helix.pdb").write_text("damaged")
    assert predict()[0] == 1
    assert list(contents()) == ["helix.s2.csv.old"]


def test_a_file_that_appears_during_the_run_is_kept(folder, predict, monkeypatch):
    def outcomes(planned, *_):
        Path("out/helix.s2.csv").write_text("mine")
        yield from zip(planned, map(jobs.run, planned))

    monkeypatch.setattr(batch, "outcomes", outcomes)
    predict()
    assert Path("out/helix.s2.csv").read_text() == "mine"
    assert len(values("out/helix-2.s2.csv")) == 20


def test_a_link_at_an_outputs_name_is_not_followed(folder, predict):
    Path("out").mkdir()
    Path("out/helix.s2.csv").symlink_to(folder / "elsewhere.csv")
    predict()
    assert not Path("elsewhere.csv").exists()
    assert list(contents()) == ["helix-2.s2.csv"]


def test_names_stay_apart_where_case_and_accents_are_folded(folder, predict):
    for name in ("HELIX.ent", "\u00e9.pdb", "e\u0301.ent", "other.pdb"):
        Path("in", name).write_bytes(pdb_bytes("pept"))
    Path("out").mkdir()
    Path("out/OTHER.S2.CSV").write_text("mine")
    predict()
    assert "0 written to out, 5 already done" in predict()[1]
    stems = {name.partition(".")[0] for name in contents()}
    assert stems == {"HELIX", "helix-2", "e\u0301", "\u00e9-2", "OTHER", "other-2"}


def test_outputs_among_the_inputs_are_not_inputs_and_overwrite_none(folder, predict):
    for name in ("helix.s2.pdb", "helix.ent"):
        Path("in", name).write_bytes(pdb_bytes("pept"))
    before = contents("in")
    for _ in range(2):
        predict("-o", "in", "-f", "pdb")
        assert len(contents("in")) == 6
    assert before.items() <= contents("in").items()


def test_a_journal_that_was_cut_off_still_counts(folder, predict):
    predict()
    ledger = Path("out/.flexcore.json")
    [entry] = json.loads(ledger.read_text())["outputs"]
    ledger.unlink()
    Path("out/.flexcore.journal").write_text(json.dumps(entry) + '\n{"output": "hal')
    assert "1 already done" in predict()[1]


@pytest.mark.parametrize("text", ["{", "[1]", "7", '{"a": 1}', '{"format": 3}', '{"format": 2}'])
def test_a_damaged_ledger_is_named_and_kept(folder, predict, text):
    Path("out").mkdir()
    Path("out/.flexcore.json").write_text(text)
    status, printed = predict()
    assert (status, Path("out/.flexcore.json").read_text()) == (2, text)
    assert "choose another folder" in printed


@pytest.fixture
def released(folder):
    """What release 0.1.0 left after a run in each format, as if it had run here."""
    shutil.rmtree("in")
    shutil.copytree(RELEASED / "batch-0.1.0", folder, dirs_exist_ok=True)
    ledger = Path("out/.flexcore.json")
    planned = json.loads(ledger.read_text())
    for record in planned.values():
        source, _, changed, _ = record
        record[0] = str(folder.resolve() / Path(source).relative_to("/project"))
        os.utime(record[0], ns=(changed, changed))
    ledger.write_text(json.dumps(planned))
    return contents()


def test_a_folder_of_release_0_1_0_resumes_whole(released, predict):
    for form in FORMATS_OF_0_1_0:
        done = 2 if form in ("pdb", "cif") else 3  # a sequence has no B column
        assert f"0 written to out, {done} already done" in predict("-f", form)[1]
    assert contents() == released


def test_such_a_folder_is_finished_and_brought_up_to_date(released, predict):
    Path("out/pep.s2.csv").unlink()
    Path("in/pep.pdb").write_bytes(pdb_bytes("pept"))
    assert "2 written to out, 1 already done" in predict()[1]
    assert "1 written to out, 1 already done" in predict("-f", "pdb")[1]
    now = contents()
    assert now.keys() - released.keys() == {"pep-2.s2.csv.old", "pep-2.s2.pdb.old"}
    assert now["pep-2.s2.pdb.old"] == released["pep-2.s2.pdb"]
    assert len(values("out/pep-2.s2.csv")) == 13


@pytest.mark.parametrize("form", FORMATS_OF_0_1_0)
def test_what_release_0_1_0_only_planned_is_not_trusted(released, predict, form):
    mine = Path("in/pep.ent").read_bytes()
    for name in ("bad", "pep"):
        Path(f"out/{name}.s2.{form}").write_bytes(mine)
    printed = predict("-f", form)[1]
    assert "bad.pdb: failed" in printed
    assert "1 written" in printed
    assert contents()[f"bad.s2.{form}"] == contents()[f"pep.s2.{form}"] == mine
