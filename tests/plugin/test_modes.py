import numpy as np
import pytest
from pymol import CmdException, cmd

from flexcore.structure.vectors import norm
from tests.plugin.support import DEMO, column, snapshot
from tests.support import CASES


def worst_bond(name):
    """The most that any of PyMOL's bonds changes in length over an object's states."""
    first, second, _ = np.transpose(cmd.get_bonds(name, 1))
    states = np.array([cmd.get_coords(name, n + 1) for n in range(cmd.count_states(name))])
    lengths = norm(states[:, first] - states[:, second])
    return np.abs(lengths - lengths[0]).max()


def swing_of(name):
    """Half of each C-alpha's move between the two ends of a swing of 20 frames."""
    return np.subtract(*(cmd.get_coords(f"{name} and name CA", n) for n in (6, 16))) / 2


def test_the_animation_is_new_whole_and_follows_the_mode(il2):
    before, xyz, view = snapshot(il2), cmd.get_coords(il2), cmd.get_view()
    modes = cmd.flex_modes(il2, 2, amplitude=5)
    assert modes.vectors.shape == (10, 126, 3) and modes.ids.resi[0] == "4"
    assert snapshot(il2) == before and np.array_equal(cmd.get_coords(il2), xyz)
    assert cmd.get_view() == view
    assert cmd.get_names("objects", enabled_only=1) == ["il2_mode", "il2_mode_arrows"]
    assert cmd.count_states("il2_mode") == 20
    assert cmd.get_coords("il2_mode", 1) == pytest.approx(xyz, abs=1e-4)
    assert norm(swing_of("il2_mode") - modes.displacements(2, 5)).mean() < 0.1
    assert worst_bond("il2_mode") < 0.01
    assert not [name for name in cmd.get_names("all") if name.startswith("_")]


@pytest.mark.parametrize("how", ["dragged", "state matrix", "unsorted"])
def test_the_animation_lies_where_the_object_is_seen(il2, how):
    if how == "dragged":
        cmd.rotate("x", 50, object=il2)
    elif how == "state matrix":
        cmd.set("matrix_mode", 1)
        cmd.transform_object(il2, [0, 1, 0, 5, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], homogenous=1)
    else:
        cmd.alter("resi 4-20", "resv += 500")
    cmd.flex_modes(il2)
    seen, shown = (np.sort(cmd.get_coords(name, 1), 0) for name in (il2, "il2_mode"))
    assert shown == pytest.approx(seen, abs=1e-3)
    assert worst_bond("il2_mode") < 0.01 and norm(swing_of("il2_mode")).max() > 3


def test_domains_and_hinges_are_coloured_and_selected(toxin, capsys):
    cmd.do("flex_modes toxin")
    printed, modes = capsys.readouterr().out, cmd.flex_modes(toxin)
    assert "domain 2: " in printed and f"{modes.shares[0]:.1%}" in printed
    labels = np.array([f"{chain}{resi}" for chain, resi in zip(modes.ids.chain, modes.ids.resi)])
    for part, mask in [("domain1", modes.domains == 1), ("hinges", modes.hinges)]:
        for owner in (toxin, "toxin_mode"):
            selected = column(f"{owner} and toxin_mode_{part}", "chain + resi")
            assert mask.any() and set(selected) == set(labels[mask])
    colours = [
        set(column(f"toxin_mode and toxin_mode_domain{n} and not toxin_mode_hinges", "color"))
        for n in (1, 2)
    ]
    assert len(colours[0]) == len(colours[1]) == 1 and colours[0] != colours[1]
    assert not cmd.count_atoms("toxin_mode and solvent")


def test_running_again_replaces_its_own_even_after_a_saved_session(toxin, tmp_path):
    cmd.flex_modes()
    cmd.save(str(tmp_path / "modes.pse"))
    cmd.load(str(tmp_path / "modes.pse"))
    assert "toxin_mode_domain2" in cmd.get_names("selections")
    cmd.flex_modes("chain D and resi 1-55", 3, frames=8, arrows=0, context="chain")
    assert cmd.get_names("all") == [toxin, "toxin_mode", "toxin_mode_domain1", "toxin_mode_hinges"]
    assert cmd.count_states("toxin_mode") == 8 and cmd.get_chains("toxin_mode") == ["D"]


def test_an_animation_keeps_a_prediction_and_the_original_b(toxin):
    original = column("polymer", "b")
    cmd.predict_rmsf(toxin)
    cmd.flex_modes(toxin, color=0, name="swing")
    assert column("swing and polymer", "color") == column("toxin and polymer", "color")
    cmd.flex_restore()
    assert column("toxin and polymer", "b") == column("swing and polymer", "b") == original


def test_an_animation_is_not_predicted_from_its_own_swing(il2):
    original = column(il2, "b")
    rmsf = cmd.predict_rmsf(il2).values
    cmd.flex_modes(il2, name="kept", color=0)
    cmd.flex_modes(il2)
    shown = snapshot()
    assert [name for name, _ in cmd.flex_results()] == [il2, "kept"]
    assert column("il2_mode", "b") == original
    assert cmd.flex_update() == 0 and snapshot() == shown
    assert cmd.predict_rmsf().values == pytest.approx(rmsf)
    assert snapshot("kept or il2_mode") == shown[len(original) :]


def test_an_empty_object_is_not_taken_for_an_animation(il2):
    cmd.create("il2_mode", "none")
    with pytest.raises(CmdException, match="is taken"):
        cmd.flex_modes(il2)


def test_a_second_structure_is_explained(il2, capsys):
    cmd.flex_modes(il2, 3, amplitude=3)
    cmd.create("bent", "il2_mode", 6, 1)
    cmd.rotate("y", 70, "bent")
    where = cmd.get_coords("bent")
    change = cmd.flex_modes(against="bent", mode=0, quiet=0).change
    assert change.overlaps[2] > 0.98 and change.paired == 126
    assert "share of change" in capsys.readouterr().out
    assert np.array_equal(cmd.get_coords("bent"), where)


def test_an_assemblys_copies_move_together():
    cmd.set("assembly", "1")
    cmd.load(str(CASES / "assembly.cif"), "copies")
    cmd.load(str(CASES / "assembly-joined.pdb"), "joined")
    modes = cmd.flex_modes("copies")
    assert modes.shares == pytest.approx(cmd.flex_modes("joined", 0).shares, rel=0.01)
    assert cmd.count_atoms("copies_mode") == cmd.count_atoms("joined")
    assert worst_bond("copies_mode") < 0.02


def test_one_state_of_several_is_taken_with_all_its_atoms(il2):
    cmd.load_coordset(cmd.get_coordset(il2) + [0.5, 0, 0], il2, 2)
    cmd.set("state", 2, il2)
    cmd.flex_modes("resi 10-60 and name CA", state=-1)
    assert cmd.get_coords("il2_mode", 1) == pytest.approx(
        cmd.get_coords("il2 and resi 10-60", 2), abs=1e-4
    )
    cmd.frame(6)
    assert cmd.get_object_state("il2_mode") == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"mode": -1}, "no mode -1"),
        ({"mode": 500}, "limit of 100"),
        ({"name": "il2"}, "cannot name"),
        ({"name": "a b"}, "cannot name"),
        ({"name": "mine"}, "mine is taken"),
        ({"frames": 1}, "frames must be"),
        ({"amplitude": -2}, "amplitude must be"),
        ({"against": "il2"}, "same shape"),
        ({"against": "mine"}, "only|do not align"),
        ({"selection": "il2 and resi 4-6"}, "at least 6 residues"),
        ({"selection": "all"}, "name one object"),
        ({"file": "swing.avi"}, ".nmd, .gif or .mp4"),
        ({"file": "no/such/swing.gif"}, "cannot write"),
        ({"file": "no/such/swing.nmd"}, "cannot write"),
        ({"file": "swing.gif", "mode": 0}, "one mode"),
    ],
)
def test_a_refusal_changes_nothing(il2, arguments, message):
    cmd.load(str(DEMO / "pept.pdb"), "mine")
    cmd.flex_modes(il2, 2, frames=4)

    def everything():
        return cmd.get_names("all"), cmd.get_names("all", 1), cmd.get_coords("all", 0).tobytes()

    before = everything()
    with pytest.raises(CmdException, match=message):
        cmd.flex_modes(**{"selection": il2, **arguments})
    assert everything() == before


@pytest.fixture
def small_movies(monkeypatch):
    monkeypatch.setattr("pymol_flex.display.film.PIXELS", (160, 128))


def test_a_gif_loops_and_shows_the_whole_molecule_moving(il2, tmp_path, small_movies):
    image = pytest.importorskip("PIL.Image")
    cmd.flex_modes(il2, file=str(tmp_path / "swing.gif"), frames=4)
    with image.open(tmp_path / "swing.gif") as gif:
        assert gif.n_frames == 4 and gif.info["loop"] == 0
        drawn = []
        for frame in (1, 3):
            gif.seek(frame)
            drawn.append(np.array(gif.convert("L")) < 240)
    assert drawn[0].mean() > 0.1 and (drawn[0] != drawn[1]).mean() > 0.02
    assert not np.any(drawn, 0)[[0, -1]].any() and not np.any(drawn, 0)[:, [0, -1]].any()


def test_an_mp4_and_an_nmd_file_are_written(il2, tmp_path, small_movies):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    cmd.flex_modes(il2, file=str(tmp_path / "swing.MP4"), frames=4)
    assert ffmpeg.count_frames_and_secs(str(tmp_path / "swing.MP4"))[0] == 16
    cmd.flex_modes(il2, 0, file=str(tmp_path / "all.nmd"), count=12)
    assert (tmp_path / "all.nmd").read_text().count("\nmode ") == 12


@pytest.mark.parametrize("name", ["1igy.cif", "1LCD.cif", "pdb1ejg.pdb", "pdb1ubi_ca.pdb"])
def test_glycans_dna_and_alternative_locations_stay_bonded(data, name):
    cmd.load(str(data / "inputs" / f"{name}.gz"), "real")
    cmd.flex_modes("real")
    assert cmd.count_atoms("real_mode") == cmd.count_atoms("real and not solvent and state 1")
    assert not cmd.get_bonds("real_mode") or worst_bond("real_mode") < 0.05


def test_rmsf_is_scored_against_a_measured_one_in_one_command(il2):
    cmd.flex_modes(il2, name="swing")
    measured = cmd.flex_ensemble("swing", "rmsf")
    score = cmd.flex_compare("swing")
    assert score.measured.values == pytest.approx(measured.values)
    assert score.predicted.quantity.key == "rmsf" and score.r > 0.4
