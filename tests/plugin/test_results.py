"""An object holds several results, and each knows what it is and what it was made from."""

import numpy as np
import pytest
from pymol import CmdException, cmd

from benchmarks.inputs import add_states
from pymol_flex.display import charts
from pymol_flex.session import views
from pymol_flex.session.workspace import Workspace
from tests.plugin.support import ca_values, column
from tests.support import rows_of


@pytest.fixture
def saved(tmp_path):
    def values(selection="all", **options):
        cmd.flex_save(tmp_path / "saved.csv", selection, **options)
        return np.array([float(row["value"] or "nan") for row in rows_of(tmp_path / "saved.csv")])

    return values


@pytest.fixture
def table(il2, tmp_path):
    rows = column("il2 and name CA and not resn PRO", "(resv, resn)")
    lines = [f"{resi},{resn},{0.5 + resi % 41 / 100:.2f}" for resi, resn in rows]
    (tmp_path / "s2.csv").write_text("\n".join(["resi,resn,s2", *lines]))
    return tmp_path / "s2.csv"


def afresh(name, command=None, **options):
    cmd.create("afresh", name)
    values = (command or cmd.predict_s2)("afresh", **options).values
    cmd.delete("afresh")
    return values


def mutate(residue, to):
    cmd.wizard("mutagenesis")
    cmd.get_wizard().do_select(residue)
    cmd.get_wizard().set_mode(to)
    cmd.get_wizard().apply()
    cmd.set_wizard()


EDITS = {
    "partner removed": lambda: cmd.remove("chain E"),
    "chain moved": lambda: cmd.translate([9, 0, 0], "chain E"),
    "atom moved": lambda: cmd.translate([1, 0, 0], "/toxin//D/30/O"),
    "mutated": lambda: mutate("/toxin//D/30/", "TRP"),
    "same residue rebuilt": lambda: mutate("/toxin//D/30/", column("/toxin//D/30/CA", "resn")[0]),
    "renamed residue": lambda: cmd.alter("/toxin//D/30/", "resn = 'PRO'"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_edit_brings_the_prediction_up_to_date(toxin, saved, capsys, edit):
    cmd.remove("not chain D+E")
    colours = set(column(toxin, "color"))
    cmd.predict_b(toxin)
    EDITS[edit]()
    assert saved(toxin) == pytest.approx(afresh(toxin, cmd.predict_b), abs=1e-4)
    assert "up to date" in capsys.readouterr().out
    assert ca_values(toxin) == pytest.approx(saved(toxin), abs=1e-4)
    assert "up to date" not in capsys.readouterr().out
    cmd.flex_restore()
    assert set(column(f"{toxin} and not hydro", "color")) <= colours
    assert ca_values(f"{toxin} and not resi 30").min() > 2


@pytest.mark.parametrize("command", ["flex_plot", "flex_compare", "flex_select", "flex_update"])
def test_other_commands_update_too(toxin, tmp_path, capsys, command):
    cmd.predict_b(toxin)
    cmd.remove("not chain D")
    getattr(cmd, command)(*[tmp_path / "x.png"][: command == "flex_plot"])
    assert "up to date" in capsys.readouterr().out
    assert ca_values(toxin) == pytest.approx(afresh(toxin, cmd.predict_b), abs=1e-4)


@pytest.mark.parametrize(
    "harmless",
    [
        lambda: (cmd.rotate("x", 77, "toxin"), cmd.translate([300, -200, 100], "toxin")),
        lambda: cmd.translate([5, 0, 0], object="toxin"),
        lambda: (cmd.alter("toxin", "resv += 10"), cmd.set_name("toxin", "renamed")),
        lambda: (cmd.remove("solvent"), cmd.h_add("toxin")),
    ],
)
def test_moving_or_renumbering_a_whole_object_changes_nothing(toxin, saved, capsys, harmless):
    values = cmd.predict_b(toxin, crystal=1).values
    harmless()
    assert saved() == pytest.approx(values, abs=1e-4)
    assert not capsys.readouterr().out


def test_update_keeps_model_selection_context_scale_and_the_users_colours(toxin, saved):
    cmd.predict_s2("chain D and resi 10-40", "contact", context="chain E")
    cmd.flex_color(toxin, "viridis", 0.5, 0.8)
    cmd.color("magenta", "chain D and resi 12")
    cmd.set_name(toxin, "renamed")
    mutate("/renamed//D/30/", "TRP")
    cmd.create("pair", "renamed and chain D+E")
    expected = cmd.predict_s2("pair and chain D and resi 10-40", "contact").values
    assert saved("renamed") == pytest.approx(expected, abs=1e-4)
    assert set(column("renamed and chain D and resi 12", "color")) == {
        cmd.get_color_index("magenta")
    }
    assert cmd.flex_color("renamed", legend=0) == (0.5, 0.8)


def test_partner_object_is_followed_until_it_is_deleted(toxin, saved):
    cmd.extract("single", "chain D")
    bound = cmd.predict_s2("single", context=toxin).values
    cmd.set_name(toxin, "renamed")
    assert saved("single") == pytest.approx(bound, abs=1e-4)
    cmd.delete("renamed")
    assert saved("single") == pytest.approx(afresh("single"), abs=1e-4)


def test_restored_part_stays_out_of_an_update(il2, saved):
    cmd.predict_s2(il2)
    cmd.flex_restore("resi 4-20")
    cmd.remove("resi 133")
    assert len(saved()) == 126 - 17 - 1


def test_outdated_difference_is_refused(il2, saved):
    cmd.create("cut", "il2 and resi 1-100")
    cmd.flex_diff(il2, "cut")
    cmd.remove("cut and resi 90-100")
    with pytest.raises(CmdException, match="run the command that made it again"):
        saved("cut")


def test_object_holds_several_results_and_shows_any(il2, table, saved):
    own = ca_values(il2)
    s2, b = cmd.predict_s2(il2).values, cmd.predict_b(il2).values
    loaded = cmd.flex_load(table, il2).values
    assert [name for _, name in cmd.flex_results()] == [
        "s2 loaded",
        "b_norm predicted",
        "s2 predicted",
    ]
    assert saved(result="loaded") == pytest.approx(loaded, nan_ok=True)
    for words, values in (("s2 predicted", s2), ("b", b), ("B column", own)):
        cmd.flex_color(il2, result=words)
        assert ca_values(il2) == pytest.approx(values, abs=1e-6)
    with pytest.raises(CmdException, match="choose from .*s2 loaded"):
        cmd.flex_color(il2, result="rmsf")


def test_loading_does_not_hide_the_prediction_from_the_plot(il2, table):
    add_states(il2, 3, 0.2)
    cmd.predict_s2(il2)
    cmd.flex_ensemble(il2)
    cmd.flex_load(table, il2)
    track = charts.track(views.shown(Workspace(cmd).objects(il2)[0]))
    assert [p.origin for p in (track.profile, *track.others)] == ["loaded", "ensemble", "predicted"]


def test_file_goes_on_the_objects_that_it_is_for_and_says_what_it_replaces(table, toxin, capsys):
    assert set(cmd.flex_load(table).ids.object) == {"il2"}
    assert "skipped toxin" in capsys.readouterr().out
    assert "takes the place of S² (measured)" in cmd.flex_load(table, "il2").notes[-1]


def test_joined_rows_keep_their_own_model(il2, table, tmp_path):
    cmd.predict_s2(il2, "contact")
    cmd.flex_load(table, "resi 4-50")
    cmd.flex_save(tmp_path / "x.csv")
    found = {(int(r["resi"]) <= 50, r["model"], r["origin"]) for r in rows_of(tmp_path / "x.csv")}
    assert found == {(True, "measured", "loaded"), (False, "contact", "predicted")}


def test_range_that_the_user_set_survives_the_next_prediction(il2):
    cmd.predict_s2(il2)
    cmd.flex_color(il2, minimum=0.4, maximum=1)
    cmd.predict_b(il2)
    assert cmd.flex_color(il2) == (-1.5, 2.5)
    cmd.predict_s2(il2, "contact")
    assert cmd.flex_color(il2) == (0.4, 1)


@pytest.mark.parametrize("options", [{}, {"crystal": 1}, {"model": "sequence"}, {"model": "svr"}])
@pytest.mark.parametrize(
    ("part", "suffix"), [("all", "pdb"), ("not chain A", "cif"), ("name CA", "pdb")]
)
def test_saved_prediction_does_not_pass_for_measured_b(toxin, tmp_path, options, part, suffix):
    cmd.predict_b(toxin, scale=1, **options)
    cmd.save(str(tmp_path / f"saved.{suffix}"), part)
    cmd.reinitialize()
    cmd.load(str(tmp_path / f"saved.{suffix}"))
    for command in (cmd.flex_compare, cmd.flex_color, lambda: cmd.flex_feature("all", "b_norm")):
        with pytest.raises(CmdException, match="prediction"):
            command()


def test_one_measured_b_for_each_residue_is_still_measured(toxin):
    alphas = dict(column("name CA", "((chain, resi), b)"))
    expected = cmd.flex_compare(toxin).r
    cmd.alter("polymer", "b = alphas[chain, resi]", space={"alphas": alphas})
    assert cmd.flex_compare(toxin).r == expected


def test_many_objects_are_read_together_and_equal_single_ones(il2, monkeypatch, saved):
    cmd.remove("hydro or not resi 4-40")
    for number in range(1, 12):
        cmd.create(f"part{number}", f"il2 and resi {4 + number}-40")
    add_states("part3", 3, 0.1)
    cmd.fragment("benzene")
    singly = [afresh(name) for name in cmd.get_object_list("polymer")]
    before, iterate, calls = column("all"), cmd.iterate, []
    monkeypatch.setattr(cmd, "iterate", lambda *a, **k: calls.append(iterate(*a, **k)))
    assert cmd.predict_s2("b > -1 or benzene").values == pytest.approx(np.concatenate(singly))
    assert len(calls) <= 3
    assert saved() == pytest.approx(np.concatenate(singly), abs=1e-4)
    cmd.flex_select("loose", "all", 0.7)
    assert cmd.count_atoms("loose and name CA") == np.sum(np.concatenate(singly) <= 0.7)
    cmd.flex_color("all", putty=1)
    cmd.flex_restore("b < 1 and polymer")
    assert column("all") == before
    assert cmd.get_names("selections") == ["loose"]
