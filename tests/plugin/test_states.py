"""Assemblies, wrapped trajectories and hinges, as PyMOL loads them."""

import numpy as np
import pytest
from pymol import CmdException, cmd

from tests.plugin.support import ca_values, column
from tests.states import shaken, tumbled, turned, wrapped
from tests.support import CASES

BOX = (95.0, 95.0, 95.0, 60.0, 60.0, 90.0)
COMMANDS = {
    "methyl": lambda name: cmd.predict_s2(name, site="methyl"),
    "atoms": lambda name: cmd.predict_b(name, atoms=1),
    "s2": lambda name: cmd.predict_s2(name),
    "b": lambda name: cmd.predict_b(name),
    "rmsf": lambda name: cmd.predict_rmsf(name),
    "contacts": lambda name: cmd.flex_feature(name, "exp_H_3"),
    "burial": lambda name: cmd.flex_feature(name, "burial"),
}


@pytest.fixture
def assembly():
    cmd.set("assembly", 1)
    cmd.load(str(CASES / "assembly.cif"), "copies")
    cmd.load(str(CASES / "assembly-joined.pdb"), "joined")


def trajectory(name, source, frames, box=None):
    for state, xyz in enumerate(frames, 1):
        cmd.create(name, source, 1, state)
        cmd.load_coords(xyz, name, state)
    cmd.set_symmetry(name, *(box or (1, 1, 1, 90, 90, 90)), "P 1", state=0)


def load_models(path, selections):
    """Write each selection as a model of an assembly file, and load that."""
    atoms = [
        [line for line in cmd.get_pdbstr(s).splitlines(True) if line.startswith(("ATOM", "HETATM"))]
        for s in selections
    ]
    path.write_text("".join(f"MODEL {i:8}\n{''.join(a)}ENDMDL\n" for i, a in enumerate(atoms, 1)))
    cmd.load(str(path), "models", format="pdb")


@pytest.mark.parametrize("command", COMMANDS.values(), ids=list(COMMANDS))
def test_copies_get_the_values_of_the_joined_assembly(assembly, command):
    found, expected = command("copies"), command("joined and chain A")
    assert found.values == pytest.approx(expected.values, abs=0.02, rel=0.02)
    assert any("4 copies" in note for note in found.notes)


def test_one_copy_alone(assembly):
    together, alone = cmd.predict_s2("copies"), cmd.predict_s2("copies", state=2)
    assert np.abs(together.values - alone.values).max() > 0.02
    assert cmd.predict_s2("copies", context="chain").values == pytest.approx(alone.values, abs=1e-3)
    with pytest.raises(CmdException, match="copies of one assembly"):
        cmd.flex_ensemble("copies")


def test_an_assembly_as_a_partner(assembly):
    cmd.create("lid", "joined and chain A")
    cmd.translate([0, 0, 35], "lid", camera=0)
    alone, found, expected = (
        cmd.predict_s2("lid", context=partner).values for partner in ("", "copies", "joined")
    )
    assert found == pytest.approx(expected, abs=0.002)
    assert np.abs(found - alone).max() > 0.02


def test_two_objects_that_are_each_a_part_of_all_copies(assembly):
    expected = cmd.predict_s2("copies").values[:12]
    cmd.extract("ends", "copies and resi 13-20")
    assert cmd.predict_s2("copies", context="ends").values == pytest.approx(expected, abs=0.002)


def test_copies_in_a_discrete_object(assembly):
    for state in range(1, 5):
        cmd.create("apart", "copies", state, state, discrete=1)
    cmd.predict_s2("apart")
    expected = cmd.predict_s2("copies").values
    assert ca_values("apart") == pytest.approx(np.tile(expected, 4), abs=0.006)


@pytest.mark.parametrize("command", ["s2", "atoms"])
def test_chains_that_only_later_models_have(toxin, tmp_path, command):
    cmd.remove("solvent")
    load_models(tmp_path / "toxin.pdb1", ["chain D+E", "chain F+G+H", "chain A+C"])
    original = column("models")
    for name in ("models", toxin):
        COMMANDS[command](name)
    for chain in "DGA":
        found, expected = (column(f"{name} and chain {chain}") for name in ("models", toxin))
        assert found == pytest.approx(expected, abs=0.011)
    cmd.flex_restore("models")
    assert column("models") == original


def test_a_first_model_without_protein(assembly, tmp_path):
    cmd.pseudoatom("zinc", "", "ZN", "ZN", 1, "Z", "", "ZN", pos=[0, 0, 19])
    load_models(tmp_path / "bound.pdb1", ["zinc", *(f"joined and chain {c}" for c in "ABCD")])
    cmd.predict_s2("models or joined")
    assert ca_values("models") == pytest.approx(ca_values("joined"), abs=0.03)


def test_the_wrapped_helix_is_rigid_and_stays_where_it_is():
    cmd.load(str(CASES / "wrapped.pdb"), "run")
    before = cmd.get_coords("run", 0)
    assert cmd.flex_ensemble("run", "rmsf").values.max() < 0.2
    assert np.array_equal(cmd.get_coords("run", 0), before)


@pytest.mark.parametrize("by_chain", [False, True])
def test_a_wrapped_oligomer(toxin, by_chain):
    cmd.remove("not chain D+E+F or solvent")
    frames = tumbled(shaken(cmd.get_coords(toxin), 4), 10)
    unit = np.unique(column(toxin, "chain"), return_inverse=True)[1] if by_chain else None
    trajectory("whole", toxin, frames, BOX)
    trajectory("torn", toxin, [wrapped(xyz, BOX, unit) for xyz in frames], BOX)
    assert cmd.flex_ensemble("torn", "rmsf").values.max() < 0.25
    for state in (0, 3):
        found, expected = (cmd.predict_s2(name, state=state).values for name in ("torn", "whole"))
        assert found == pytest.approx(expected, abs=0.005)


def test_a_refused_frame_has_the_number_that_pymol_shows(il2):
    frames = [xyz - xyz.mean(0) for xyz in shaken(cmd.get_coords(il2), 8)]
    frames[5] = wrapped(frames[5], BOX)
    trajectory("run", il2, frames)
    with pytest.raises(CmdException, match="state 6 is in pieces"):
        cmd.flex_ensemble("run", start=2, step=2)
    assert "over 4 states" in cmd.flex_ensemble("run", step=2).notes[-1]


def test_a_lobe_on_a_hinge(il2):
    lobe = np.array(column(il2, "resv"))[:, None] > 70
    pivot, still = cmd.get_coords("il2 and resi 70 and name CA")[0], shaken(cmd.get_coords(il2), 8)
    swung = [np.where(lobe, turned(x, (1, 0, 1), 12 * i, pivot), x) for i, x in enumerate(still)]
    trajectory("run", il2, swung)
    assert cmd.flex_ensemble("run and resi 76-").values.min() > 0.9
    assert cmd.flex_ensemble("run and resi 76-", "rmsf").values.max() < 0.2
    assert np.median(cmd.flex_ensemble("run and resi 76-", "rmsf", fit="resi 1-65").values) > 3
    assert len(cmd.flex_ensemble("run and resi 90", "rmsf")) == 1
