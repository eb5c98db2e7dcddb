"""Originals outlive the fields that hold them, and what the user does after painting is theirs."""

import pickle

import pytest
from pymol import cmd, util

from pymol_flex.session.hooks import session_of
from tests.plugin.support import ca_values, column, snapshot
from tests.support import RELEASED

OVERWRITES = {
    "text_type": lambda name: cmd.alter(name, "text_type = 'CT'"),
    "numeric_type": lambda name: cmd.alter(name, "numeric_type = 3"),
    "both": lambda name: cmd.alter(name, "text_type = ''; numeric_type = 0"),
}
PAINTS = {
    "prediction": lambda name: cmd.predict_s2(name),
    "uncoloured": lambda name: cmd.predict_b(name, color=0),
    "classes": lambda name: cmd.flex_feature(name, "ss3"),
    "uncoloured classes": lambda name: cmd.flex_feature(name, "ss3", color=0),
    "nearly all 0": lambda name: cmd.flex_feature(name, "tail_1", color=0),
    "two parts": lambda name: (cmd.predict_s2(name), cmd.predict_b(f"{name} and resi 20-40")),
}
MAGENTA = cmd.get_color_index("magenta")


def looks(selection="all"):
    return dict(column(selection, "(rank, (b, color, cartoon, reps))"))


def reopen():
    """As in a new PyMOL, which remembers nothing but what the file holds."""
    saved = pickle.dumps(cmd.get_session())
    assert not any(module in saved for module in (b"numpy", b"flexcore", b"pymol_flex."))
    cmd.reinitialize()
    session_of(cmd).keep_only(())
    cmd.set_session(pickle.loads(saved))


@pytest.mark.parametrize("paint", PAINTS)
@pytest.mark.parametrize("overwrite", OVERWRITES)
@pytest.mark.parametrize("then", [lambda: None, reopen, lambda: cmd.predict_b("resi 30-60")])
def test_restore_is_exact_after_borrowed_fields_are_overwritten(il2, paint, overwrite, then):
    before = looks()
    PAINTS[paint](il2)
    OVERWRITES[overwrite](il2)
    then()
    cmd.flex_restore()
    assert looks() == before


def test_pymols_own_atom_typing_loses_nothing_and_its_types_stay(toxin):
    cmd.remove("not chain D")
    cmd.alter("resi 10", "alt = 'A'")
    before = dict(column("all", "((resi, name), b)"))
    cmd.predict_s2(toxin)
    util.protein_assign_charges_and_radii(toxin)
    types = column(toxin, "text_type")
    cmd.flex_restore()
    assert dict(column("not hydro and not name OXT", "((resi, name), b)")).items() <= before.items()
    assert min(column("hydro")) > 2
    assert column(toxin, "text_type") == types


def test_overwritten_atoms_are_found_after_copying_renumbering_and_moving(toxin):
    before = looks()
    cmd.predict_b(toxin)
    cmd.create("moved", toxin)
    cmd.delete(toxin)
    OVERWRITES["both"]("moved")
    cmd.alter("moved", "resv += 7; segi = 'X'")
    cmd.rotate("x", 50, "moved")
    reopen()
    cmd.flex_restore()
    assert looks() == before


def test_twins_with_one_prediction_keep_their_own_originals(il2):
    cmd.create("twin", il2)
    cmd.alter("twin", "b += 100")
    before = column("all")
    cmd.predict_s2()
    OVERWRITES["both"]("all")
    cmd.flex_restore()
    assert column("all") == before


@pytest.mark.parametrize("paint", PAINTS)
@pytest.mark.parametrize("b", [55.5, 0, 1])
def test_fresh_object_of_the_same_name_is_not_taken_for_the_painted_one(il2, paint, b):
    cmd.create("spare", il2)
    cmd.alter("spare", f"b = {b}")
    PAINTS[paint](il2)
    cmd.delete(il2)
    cmd.set_name("spare", il2)
    assert cmd.flex_restore() == 0
    assert set(column(il2)) == {b}


def test_colours_set_after_painting_stay(il2):
    before = looks()
    cmd.predict_s2(il2)
    cmd.color("magenta", "resi 20-30")
    for options in ({"legend": 1}, {"putty": 1}, {"palette": "viridis"}, {"minimum": 0.5}):
        cmd.flex_color(il2, **options)
        assert set(column("resi 20-30", "color")) == {MAGENTA}
    cmd.flex_restore()
    assert set(column("resi 20-30", "color")) == {MAGENTA}
    assert looks("not resi 20-30").items() <= before.items()


def test_object_coloured_whole_keeps_that_until_colouring_is_asked_for(il2):
    cmd.predict_s2(il2)
    cmd.color("magenta", il2)
    cmd.flex_color(il2, legend=1)
    assert set(column(il2, "color")) == {MAGENTA}
    cmd.flex_color(il2, "viridis")
    assert MAGENTA not in column(il2, "color")
    cmd.flex_restore()
    assert set(column(il2, "color")) == {MAGENTA}


def test_painting_that_a_scene_recalls_is_not_taken_for_the_users(il2):
    before = looks()
    cmd.predict_s2(il2)
    cmd.scene("painted", "store")
    cmd.predict_b(il2)
    cmd.scene("painted", "recall")
    cmd.flex_restore()
    assert looks() == before


def test_cartoon_changed_after_painting_stays(il2):
    cmd.predict_s2(il2)
    cmd.cartoon("tube", "resi 20-30")
    cmd.hide("cartoon", "resi 40-50")
    cmd.flex_color(il2, "viridis", legend=1)
    cmd.flex_restore()
    assert cmd.count_atoms("resi 40-50 and rep cartoon") == 0
    assert set(column("resi 20-30", "cartoon")) == {4}


def test_own_b_is_noticed_and_kept_beside_the_original(il2, capsys, tmp_path):
    before = snapshot()
    cmd.predict_s2(il2)
    cmd.alter("resi 20", "b = 77")
    cmd.flex_color(il2, "viridis", legend=1)
    cmd.flex_save(tmp_path / "x.csv")
    assert set(column("resi 20")) == {77}
    assert "of your own" in capsys.readouterr().out
    cmd.predict_b(il2)
    assert "replaced your b values" in capsys.readouterr().out
    reopen()
    cmd.flex_restore()
    assert set(column("resi 20")) == {77}
    assert "original=1" in capsys.readouterr().out
    cmd.flex_restore(original=1)
    assert snapshot() == before


def test_painting_a_copy_leaves_the_first_alone(il2):
    values = cmd.predict_s2(il2).values
    cmd.create("twin", il2)
    cmd.predict_b("twin")
    cmd.flex_restore("twin")
    cmd.flex_color(il2, result="s2")
    assert ca_values(il2) == pytest.approx(values)


def test_format_1_gets_a_second_home_as_it_opens():
    cmd.load(str(RELEASED / "format-1.pse"))
    painted = ca_values("pep")
    OVERWRITES["both"]("pep")
    reopen()
    assert cmd.flex_results() == [("pep", "s2 predicted")]
    assert cmd.flex_update() == 0
    assert ca_values("pep") == pytest.approx(painted)
    cmd.flex_restore()
    assert set(column("pep")) == {42.5}
