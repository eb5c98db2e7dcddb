"""What every command promises."""

import inspect
import re

import numpy as np
import pytest
from pymol import CmdException, cmd, menu

import pymol_flex
from benchmarks.inputs import add_states
from tests.plugin.support import ca_values, column, snapshot

COMMANDS = [name for name in pymol_flex.__all__ if not name.startswith("_")]


def warmth(selection):
    red, _, blue = cmd.get_color_tuple(column(f"{selection} and name CA", "color")[0])
    return red - blue


@pytest.mark.parametrize("name", COMMANDS)
def test_help_names_every_argument(name):
    function = getattr(cmd, name)
    assert function is getattr(pymol_flex, name)
    usage = function.__doc__.partition("USAGE")[2].partition("\n\n    ")[2].partition("\n\n")[0]
    arguments = [a for a in inspect.signature(function).parameters if a not in ("quiet", "_self")]
    assert re.findall(r"\w+", usage) == [name, *arguments]


def test_tab_completion(il2):
    complete = cmd._parser.complete
    assert complete("predict_s2 il2, perc").startswith("predict_s2 il2, perceptron")
    assert complete("flex_feature il2, hbond").startswith("flex_feature il2, hbond_energy")
    assert complete("flex_color il2, vir").startswith("flex_color il2, viridis")
    assert complete("predict_b il").startswith("predict_b il2")


def test_command_line_prints_a_summary(il2, capsys):
    cmd.do("predict_s2 il2, contact, 1, color=0")
    printed = capsys.readouterr().out
    assert all(word in printed for word in ("contact", "126 residues", "most flexible", "ARG83"))
    assert not any(colour & 0x40000000 for colour in column(il2, "color"))


@pytest.mark.parametrize("command", ["predict_s2", "predict_b"])
def test_every_atom_gets_its_value_and_flexible_is_warm(il2, command):
    profile = getattr(cmd, command)(il2)
    values = dict(zip(profile.ids.resi, profile.values))
    assert all(b == pytest.approx(values[resi], abs=1e-6) for resi, b in column(il2, "(resi, b)"))
    assert warmth("resi 4") > 0.3
    assert warmth("resi 21") < -0.2


def test_prolines_and_first_residues_are_not_observable(il2):
    profile = cmd.predict_s2(il2)
    expected = (profile.ids.resn != "PRO") & (np.arange(126) > 0)
    assert (profile.observable == expected).all()


def test_selection_chooses_what_is_written_and_context_what_is_seen(toxin):
    others = snapshot("not (chain D and polymer)")
    part = cmd.predict_s2("toxin and chain D and name CA")
    assert snapshot("not (chain D and polymer)") == others
    whole = cmd.predict_s2(toxin)
    assert part.values == pytest.approx(whole.values[whole.ids.chain == "D"])
    alone = cmd.predict_s2("toxin and chain D", context="toxin and chain D")
    cmd.create("single", "toxin and chain D")
    cmd.create("rest", "toxin and not chain D")
    assert alone.values == pytest.approx(cmd.predict_s2("single").values, abs=1e-5)
    assert alone.values.mean() < part.values.mean()
    assert cmd.predict_s2("single", context="rest").values == pytest.approx(part.values, abs=1e-4)


@pytest.mark.parametrize("model", ["network", "perceptron", "contact"])
def test_hydrogens_water_and_copies_change_nothing(toxin, model):
    cmd.remove("not chain D+E and not solvent")
    expected = cmd.predict_s2(toxin, model).values
    cmd.h_add(toxin)
    cmd.remove("solvent")
    cmd.create("twin", toxin)
    assert cmd.predict_s2("all", model).values == pytest.approx(np.tile(expected, 2), abs=1e-5)


def test_states_are_averaged_and_the_spread_is_kept(il2):
    add_states(il2, 3, 0.2)
    each = [cmd.predict_s2(il2, "perceptron", state).values for state in (1, 2, 3)]
    mean = cmd.predict_s2(il2, "perceptron")
    assert mean.values == pytest.approx(np.mean(each, 0), abs=1e-6)
    assert cmd.flex_feature(il2, "spread").values == pytest.approx(np.std(each, 0), abs=1e-6)
    cmd.frame(2)
    assert cmd.predict_s2(il2, "perceptron", -1).values == pytest.approx(each[1])


def test_long_trajectories_are_sampled_and_say_so():
    cmd.fab("AKLMDEQ", "pep")
    add_states("pep", 70, 0.05)
    assert "50 evenly spaced of 70 states" in cmd.predict_b("pep").notes[0]
    assert "over 70 states" in cmd.flex_ensemble("pep").notes[0]


def test_ensemble_finds_the_rigid_core(il2):
    add_states(il2, 2)
    cmd.translate([6, 0, 0], "il2 and resi 4-20", state=2, camera=0)
    cmd.rotate("y", 70, il2, state=2, camera=0)
    before = cmd.get_coords(il2, 2)
    rmsf = cmd.flex_ensemble(il2, "rmsf").values
    assert rmsf == pytest.approx(np.where(np.arange(126) < 17, 3, 0), abs=0.01)
    assert np.median(cmd.flex_ensemble(il2).values) == pytest.approx(1)
    assert (cmd.get_coords(il2, 2) == before).all()


def test_b_is_normalised_or_scaled_to_each_chain(toxin):
    measured = ca_values("chain D")
    cmd.predict_b(toxin)
    assert (ca_values("chain D").mean(), ca_values("chain D").std()) == pytest.approx(
        (0, 1), abs=1e-5
    )
    cmd.predict_b(toxin, scale=1)
    scaled = ca_values("chain D")
    assert (scaled.mean(), scaled.std()) == pytest.approx(
        (measured.mean(), measured.std()), abs=0.05
    )
    cmd.flex_restore()
    cmd.alter(toxin, "b = 0")
    assert "typical" in cmd.predict_b(toxin, scale=1).notes[0]
    assert 15 < ca_values("chain D").mean() < 35


@pytest.mark.parametrize(("kept", "word"), [("CA", "trace"), ("N+CA+C+O", "backbone")])
def test_less_detail_works_and_says_so(toxin, kept, word):
    full = [command(toxin).values for command in (cmd.predict_s2, cmd.predict_b)]
    cmd.remove(f"not name {kept}")
    for command, expected in zip((cmd.predict_s2, cmd.predict_b), full):
        profile = command(toxin)
        assert word in profile.notes[0]
        assert np.corrcoef(profile.values, expected)[0, 1] > 0.8
    with pytest.raises(CmdException, match="default model"):
        cmd.predict_s2(toxin, "perceptron")


def test_uncertainty_can_be_painted(il2):
    expected = cmd.predict_b(il2).uncertainty
    cmd.flex_feature(il2, "uncertainty")
    assert ca_values(il2) == pytest.approx(expected, abs=1e-6)


def test_restyling_keeps_what_is_not_named(il2):
    values = cmd.predict_s2(il2).values
    assert cmd.flex_color(il2, "white red", 0.7, 0.8, legend=1) == (0.7, 0.8)
    assert cmd.flex_color(il2, putty=1) == (0.7, 0.8)
    assert cmd.get_color_tuple(column("resi 4", "color")[0]) == (1, 0, 0)
    assert cmd.get_color_tuple(column("resi 21", "color")[0]) == (1, 1, 1)
    assert cmd.flex_color(il2, minimum="auto", maximum="default") == (values.min(), 0.9)
    assert ca_values(il2) == pytest.approx(values)
    assert "flex_legend" in cmd.get_names()
    cmd.flex_restore()
    assert cmd.get_names() == [il2]


@pytest.mark.parametrize("first", ["predict_s2", "predict_b"])
@pytest.mark.parametrize("then", ["predict_s2", "predict_b"])
def test_putty_is_drawn_thick_where_flexible(il2, first, then):
    getattr(cmd, first)(il2)
    cmd.flex_color(il2, putty=1)
    getattr(cmd, then)(il2)
    cmd.set_view((1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -100, 0, 0, 0, 1, 500, -20))
    lines = cmd.get_mtl_obj()[1].splitlines()
    mesh = np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)

    def radius(resi):
        return np.linalg.norm(mesh - cmd.get_coords(f"resi {resi} and name CA"), axis=1).min()

    assert radius(5) > 2 * radius(21) > 0.2


def test_select_names_flexible_residues(il2):
    profile = cmd.predict_s2(il2)
    cmd.flex_select("loose", il2, 0.8)
    assert column("loose and name CA", "resi") == list(profile.ids.resi[profile.values <= 0.8])
    assert cmd.count_atoms("byres loose") == cmd.count_atoms("loose")
    profile = cmd.predict_b(il2)
    cmd.flex_select("loose", il2)
    assert column("loose and name CA", "resi") == list(profile.ids.resi[profile.values >= 1])


def test_menus_are_wrapped_once_and_their_commands_run(il2):
    pymol_flex.gui.menus.install()
    for build in (menu.mol_action, menu.sele_action, menu.mol_color):
        entries = [entry for entry in build(cmd, il2) if entry[1] == "flexibility"]
        assert len(entries) == 1
    items = {label: action for _, label, action in entries[0][2]()}
    before = snapshot()
    exec(items["colour by S2"])
    assert ca_values(il2).max() < 1
    exec(items["restore"])
    assert snapshot() == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cmd.predict_s2("none"), "no atoms"),
        (lambda: cmd.predict_s2(colour=0), "did you mean color"),
        (lambda: cmd.predict_s2("missing"), "missing"),
        (lambda: cmd.predict_s2("il2", "svr"), "perceptron"),
        (lambda: cmd.predict_s2("il2", state=4), "no state 4"),
        (lambda: cmd.predict_s2("il2", state="x"), "number"),
        (lambda: cmd.predict_s2("il2", context="nowhere"), "nowhere"),
        (lambda: cmd.predict_b("il2", crystal=1), "unit cell"),
        (lambda: cmd.predict_b("il2", "svr", crystal=1), "only for"),
        (lambda: cmd.predict_b("il2", scale="maybe"), "0 or 1"),
        (lambda: cmd.flex_feature("il2", "secondry"), "secondary"),
        (lambda: cmd.flex_ensemble("il2"), "one state"),
        (lambda: cmd.flex_color("il2", "sludge"), "viridis"),
        (lambda: cmd.flex_color("il2", minimum=2, maximum=1), "below"),
        (lambda: cmd.flex_select("il2"), "is an object"),
        (lambda: cmd.flex_select("a b; delete all"), "cannot name"),
        (lambda: cmd.flex_save("out.xlsx"), "csv"),
        (lambda: cmd.flex_save("/no/such/folder/out.csv"), "cannot write"),
        (lambda: cmd.flex_load("/no/such/file.csv"), "cannot read"),
        (lambda: cmd.flex_figure("out.png", width="wide"), "width"),
        (lambda: cmd.flex_figure("out.png", width=90000, height=90000), "megapixels"),
        (lambda: cmd.flex_plot(), "no window"),
        (lambda: cmd.flex_panel(), "window"),
    ],
)
def test_errors_name_the_cause_and_change_nothing(il2, call, message):
    cmd.predict_s2(il2, "contact")
    before = snapshot(), cmd.get_names("all")
    with pytest.raises(CmdException, match=message):
        call()
    assert (snapshot(), cmd.get_names("all")) == before


def test_missing_library_gives_the_install_command(il2, monkeypatch, tmp_path):
    import sys

    for module in ("matplotlib", "matplotlib.figure"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(CmdException) as caught:
        cmd.flex_plot(tmp_path / "plot.png")
    assert str(caught.value).endswith("\nflex_setup")
