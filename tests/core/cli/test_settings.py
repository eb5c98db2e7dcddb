"""The options that the shell takes from the tables."""

import shutil

import pytest

import flexcore
from flexcore.models import predictable
from tests.core.cli.support import contents, values
from tests.support import CASES, path_of


@pytest.mark.parametrize("word", predictable())
def test_every_quantity_is_offered(predict, word):
    assert predict("--quantity", word)[0] == 0
    expected = flexcore.predict("in/helix.pdb", word).values
    assert values(f"out/helix.{word}.csv") == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ("", "s2.csv"),
        ("--site amide", "s2.csv"),
        ("--site methyl", "s2_axis.csv"),
        ("-q s2 --site methyl", "s2_axis.csv"),
        ("--atoms --scale", "b.atoms.scaled.csv"),
        ("--plddt 0 --context chain", "s2.no-plddt.chain.csv"),
        ("--scale --state 1 -f json", "b.scaled.state1.json"),
        ("--model svr", "b.svr.csv"),
        ("--model network --scale", "b.network.scaled.csv"),
    ],
)
def test_settings_choose_the_quantity_and_the_name(predict, arguments, name):
    assert predict(*arguments.split())[0] == 0
    assert list(contents()) == [f"helix.{name}"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-q b --site amide", "--site is only for"),
        ("-q b -m contact", "unknown model 'contact'"),
        ("-q s2 --atoms", "gives no values for atoms"),
        ("-q s2 --crystal", "--crystal is only for"),
        ("--state -1", "counts from 1"),
    ],
)
def test_settings_that_do_not_fit_are_refused(predict, arguments, cause):
    status, printed = predict(*arguments.split())
    assert status != 0
    assert cause in printed
    assert not contents()


def test_partners_are_named_and_can_be_left_out(predict):
    shutil.copy(path_of("1tii"), "in")
    assert "use --context chain" in predict("-m", "contact")[1]
    assert "counted as" not in predict("-m", "contact", "--context", "chain")[1]
    together, alone = (values(f"out/1tii.s2.contact{word}.csv") for word in ("", ".chain"))
    assert (together >= alone).all()
    assert (together - alone).max() > 0.1


def test_an_assembly_file_is_found_in_a_folder(predict):
    shutil.copy(CASES / "helix.pdb", "in/whole.pdb1")
    predict()
    assert "whole.s2.csv" in contents()
