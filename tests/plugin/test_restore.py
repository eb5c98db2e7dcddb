"""The b column may hold a user's only copy."""

import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pymol import CmdException, cmd

from flexcore import progress
from pymol_flex.objects.table import Batch
from pymol_flex.session.hooks import session_of
from tests.plugin.support import DEMO, ca_values, column, snapshot
from tests.support import ROOT

STEPS = [
    lambda name: cmd.predict_s2(name),
    lambda name: cmd.predict_b(f"{name} and resi 5-9", scale=1),
    lambda name: cmd.predict_s2(f"{name} and resi 1-6", "contact", color=0),
    lambda name: cmd.flex_feature(name, "asa"),
    lambda name: (cmd.predict_b(name), cmd.flex_color(name, "viridis", putty=1, legend=1)),
    lambda name: cmd.flex_restore(f"{name} and resi 3-7"),
    lambda name: cmd.set_name(name, f"{name}x"),
    lambda name: (cmd.create(f"{name}c", name), cmd.delete(name)),
    lambda name: (cmd.alter(name, "chain = 'Z' if resv < 4 else chain"), cmd.sort()),
    lambda name: cmd.remove(f"{name} and resi 8 and not backbone"),
    lambda name: cmd.h_add(name),
    lambda name: cmd.flex_update(name),
    lambda name: cmd.set_session(pickle.loads(pickle.dumps(cmd.get_session()))),
]


def by_atom():
    return dict(
        column("not hydro", "((resi, name), (b, color, cartoon, reps, text_type, numeric_type))")
    )


@given(st.lists(st.sampled_from(STEPS), min_size=2, max_size=9))
def test_restore_is_exact_after_any_commands_and_edits(steps):
    cmd.reinitialize()
    cmd.load(str(DEMO / "pept.pdb"), "pep")
    cmd.alter(
        "pep", "b = 10 + index / 7; text_type = 'C|2' * (index % 2); numeric_type = index % 3"
    )
    cmd.cartoon("tube", "resi 2-4")
    cmd.hide("cartoon", "resi 6-8")
    cmd.spectrum("count")
    before = by_atom()
    for step in steps:
        step(cmd.get_object_list()[0])
    cmd.flex_restore()
    after = by_atom()
    assert after == {atom: before[atom] for atom in after}
    assert all(b >= 10 or b == 0 for b in column("hydro"))


def test_cartoon_settings_come_back(il2):
    cmd.set("cartoon_color", "green", il2)
    cmd.set("cartoon_color", "red", "resi 10-20")
    cmd.set("cartoon_putty_radius", 0.75, il2)
    colours, settings = column(il2, "s.cartoon_color"), cmd.get_object_settings(il2)
    cmd.predict_s2(il2)
    cmd.flex_color(il2, putty=1)
    assert set(column("name CA", "s.cartoon_color")) <= {None, -1}
    cmd.flex_restore()
    assert column(il2, "s.cartoon_color") == colours
    assert sorted(cmd.get_object_settings(il2)) == sorted(settings)


def test_session_passes_through_a_pymol_without_the_plugin(il2, tmp_path):
    before, path = snapshot(), str(tmp_path / "saved.pse")
    profile = cmd.predict_s2(il2)
    cmd.save(path)
    script = (
        "import sys; from pymol import cmd; cmd.load(sys.argv[1]); cmd.save(sys.argv[1]); "
        "assert not {'flexcore', 'pymol_flex'} & set(sys.modules); assert cmd.count_atoms('b < 1')"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)
    cmd.reinitialize()
    session_of(cmd).keep_only(())
    cmd.load(path)
    assert cmd.flex_feature(il2, "uncertainty").values == pytest.approx(profile.uncertainty)
    cmd.flex_restore()
    assert snapshot() == before


def test_first_released_session_and_tables_still_open():
    cmd.load(str(ROOT / "tests" / "released" / "format-1.pse"))
    assert cmd.flex_color("pep") == (0.5, 1.0)
    painted = ca_values("pep")
    cmd.flex_restore()
    assert set(ca_values("pep")) == {42.5}
    for suffix in ("csv", "json", "defattr"):
        loaded = cmd.flex_load(ROOT / "tests" / "released" / f"format-1.{suffix}", "pep")
        assert loaded.values == pytest.approx(painted, abs=1e-4)


def test_original_b_needs_nothing_but_the_atoms(il2):
    before = column(il2, "(b, text_type)")
    cmd.predict_b(il2)
    session_of(cmd).keep_only(())
    cmd.predict_s2(il2)
    cmd.flex_restore()
    assert column(il2, "(b, text_type)") == before


def test_unused_ledgers_are_forgotten_and_used_ones_kept(il2):
    cmd.predict_s2(il2, "contact")
    cmd.fab("AAA", "pep")
    for _ in range(140):
        cmd.flex_feature("pep", "size")
    assert len(session_of(cmd).ledgers) < 110
    assert cmd.flex_color(il2) == (0.6, 0.9)


def test_interrupt_while_writing_changes_nothing(il2, monkeypatch):
    cmd.create("twin", il2)
    before, alter, calls = snapshot(), Batch._alter, []

    def interrupted(*arguments):
        alter(*arguments)
        calls.append(snapshot() != before)
        if len(calls) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(Batch, "_alter", interrupted)
    with pytest.raises(KeyboardInterrupt):
        cmd.predict_s2()
    assert calls == [True, False]
    assert snapshot() == before


@pytest.mark.parametrize("edit", ["delete il2", "remove resi 9", "alter il2, resv = -resv; sort"])
def test_object_edited_during_the_work_is_left_alone(il2, edit):
    done = []

    def meddle(fraction):
        if not done:
            done.append(edit)
            for line in edit.split("; "):
                cmd._parser.parse(line)  # at once, as a call from another thread would

    with progress.listening(meddle), pytest.raises(CmdException, match="changed or deleted"):
        cmd.predict_s2(il2)
    assert not any(column("all", "text_type.startswith('flex')"))


def test_values_of_atoms_show_as_sticks_until_another_result_or_restoring(il2):
    cmd.show_as("cartoon")
    for undo in (cmd.predict_s2, cmd.flex_restore):
        cmd.predict_b(atoms=1)
        assert cmd.count_atoms("rep sticks and name CB") == cmd.count_atoms("name CB")
        undo()
        assert not cmd.count_atoms("rep sticks")
    cmd.show("sticks", "resi 20")
    cmd.predict_b(atoms=1)
    cmd.flex_restore()
    assert set(column("rep sticks", "resi")) == {"20"}


def test_putty_is_thin_without_data_whatever_the_b_there(il2, tmp_path):
    rows = column("name CA and not resi 30-33", "f'{resi},{resn},0.8'")
    (tmp_path / "s2.csv").write_text("\n".join(["resi,resn,s2", *rows]))
    cmd.alter("all", "b = 0")
    before = snapshot()
    cmd.flex_load(tmp_path / "s2.csv")
    cmd.flex_color(putty=1)
    assert column("name CA and resi 29-34", "cartoon") == [7, 1, 1, 1, 1, 7]
    cmd.predict_s2()
    assert set(column("name CA", "cartoon")) == {7}
    cmd.flex_color(result="loaded")
    cmd.flex_restore()
    assert snapshot() == before
