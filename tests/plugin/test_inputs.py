"""Structures as users bring them."""

import numpy as np
import pytest
from pymol import CmdException, cmd

import flexcore
from tests.plugin.support import ca_values, column, snapshot

# Residues, unbroken segments.
PROTEINS = {
    "1A8O.pdb.gz": (70, 1),
    "1LCD.cif.gz": (51, 1),
    "2n0n_M1.pdb.gz": (11, 1),
    "4ZHL.cif.gz": (257, 2),
    "3JQH.cif.gz": (23, 1),
    "2BEG.pdb.gz": (130, 5),
    "1A80.pqr": (66, 3),
    "7CFN.cif.gz": (1031, 7),
    "pdb1ubi_ca.pdb.gz": (76, 1),
    "pdb1ejg.pdb.gz": (46, 1),
    "NRAS_BRAF_GDP_model_0.cif.gz": (938, 2),
    "pdb1tw7_step3_charmm2namd.pdb.gz": (198, 2),
    "pdb2nwl-opm.pdb.gz": (1203, 6),
    "pdb7pbl.pdb.gz": (1918, 8),
    "pdb1ubi.pdb.gz": (76, 1),
    "md.gro": (11, 1),
    "noChainNameTerRecords.pdb.gz": (4, 2),
    "calcium-calpha-example.pdb.gz": (1, 1),
    "1IHM.pdb.gz": (1495, 3),
    "1igy.cif.gz": (1294, 4),
    "1l2y.pdb.gz": (20, 1),
}
REFUSED = {
    "1crn.gro": "no coordinates",  # PyMOL's reader gives up on a file without a last newline
    "1bna.pdb.gz": "no protein.*DC",
    "BaceCgMartini.pdb.gz": "beads",
    "lowerCaseResname.pdb.gz": "C-alpha",
}


def test_every_input_is_covered(data):
    assert {path.name for path in (data / "inputs").iterdir()} == {*PROTEINS, *REFUSED, "index.csv"}


@pytest.mark.parametrize("name", PROTEINS)
def test_protein_is_predicted_and_restored(data, name):
    path = data / "inputs" / name
    cmd.load(str(path), "prot")
    before = snapshot()
    for command in ("predict_b", "predict_s2"):
        profile = getattr(cmd, command)("prot")
        assert (len(profile), len(set(profile.segment))) == PROTEINS[name]
        if name.endswith(".gz"):
            outside = getattr(flexcore, command)(path)
            assert np.sort(outside.values) == pytest.approx(np.sort(profile.values), abs=1e-4)
    assert ((profile.values > 0) & (profile.values < 1)).all()
    assert all(
        0 < b < 1
        for b in column(
            "polymer.protein and state 1 and byres bound_to name C+CA and not resi 501+601+701"
        )
    )
    unpainted = [row for row in snapshot() if not row[-2].startswith("flex")]
    assert set(unpainted) <= set(before)
    assert not any(mark.startswith("flex") for mark in column("solvent or inorganic", "text_type"))
    cmd.flex_restore()
    assert snapshot() == before


@pytest.mark.parametrize("name", REFUSED)
def test_others_say_what_is_missing(data, name):
    cmd.load(str(data / "inputs" / name), "prot")
    before = snapshot()
    with pytest.raises(CmdException, match=REFUSED[name]):
        cmd.predict_s2("prot")
    assert snapshot() == before


def test_dummy_atoms_and_salt_are_not_surroundings(data):
    for name, extra in (("pdb2nwl-opm.pdb.gz", "resn DUM"), ("md.gro", "resn SOL+NA+CL")):
        cmd.load(str(data / "inputs" / name), "prot")
        expected = cmd.predict_s2("prot").values
        cmd.remove(extra)
        assert cmd.predict_s2("prot").values == pytest.approx(expected, abs=1e-6)
        cmd.delete("prot")


@pytest.mark.parametrize(
    "edit",
    [
        "resn = {'HIS': 'HSD', 'CYS': 'CYX', 'MET': 'MSE', 'LYS': 'LYN'}.get(resn, resn)",
        "resn = resn.lower()",
        "name = 'CD' if (resn, name) == ('ILE', 'CD1') else name",
        "elem = ''",
        "resv -= 60",
        "resi = f'{resv // 20}{chr(65 + resv % 20)}'",
        "resv = 500 - resv",
        "(b, q) = (index % 7, 0.3)",
    ],
)
def test_names_numbers_and_b_change_nothing(il2, edit):
    expected = [command(il2).values for command in (cmd.predict_s2, cmd.predict_b)]
    cmd.flex_restore()
    cmd.alter(il2, edit)
    cmd.sort()
    for command, values in zip((cmd.predict_s2, cmd.predict_b), expected):
        assert np.sort(command(il2).values) == pytest.approx(np.sort(values), abs=1e-4)


def test_repeated_chain_ids_are_told_apart(toxin):
    cmd.remove("not chain D+E+F")
    cmd.predict_s2(toxin)
    expected = dict(column("polymer", "(rank, b)"))
    cmd.alter(toxin, "chain = segi = ''")
    cmd.sort()
    assert len(set(cmd.predict_s2(toxin).segment)) == 3
    assert dict(column("polymer", "(rank, b)")) == pytest.approx(expected, abs=1e-4)


def test_one_bad_residue_is_skipped_and_named(il2):
    cmd.remove("resi 50 and name CA")
    cmd.remove("resi 60 and name N+O")
    cmd.alter_state(1, "resi 70 and name CB", "x = float('nan')")
    cmd.alter_state(1, "resi 20 and name CA", "y = 1e20")
    for model in ("network", "perceptron", "contact"):
        profile = cmd.predict_s2(il2, model)
        assert len(profile) == 124
        assert np.isfinite(profile.values).all()
        assert "50" in profile.notes[0]
        assert "skipped 2 atoms" in profile.notes[1]


@pytest.mark.parametrize(
    ("edit", "message"),
    [("x = y = z = 0", "coincide"), ("x = float('nan')", "not finite"), ("x = 1e30", "huge")],
)
def test_useless_coordinates_are_refused(il2, edit, message):
    cmd.alter_state(1, il2, edit)
    before = snapshot()
    with pytest.raises(CmdException, match=message):
        cmd.predict_b(il2)
    assert snapshot() == before


def test_superposed_copies_in_one_context_are_refused(il2):
    cmd.create("twin", il2)
    cmd.translate([0.3, 0, 0], "twin")
    with pytest.raises(CmdException, match="overlap"):
        cmd.predict_s2(il2, context="all")


def test_one_residue_works_with_every_model_and_feature():
    from flexcore.analysis.catalogue import NAMES, OF_MOLECULE

    cmd.fab("W", "one")
    for model in ("network", "perceptron", "contact"):
        assert 0 <= cmd.predict_s2("one", model).values[0] <= 1
    for model in ("network", "sequence", "svr"):
        assert np.isfinite(cmd.predict_b("one", model).values).all()
    for name in set(NAMES) - set(OF_MOLECULE):
        assert np.isfinite(cmd.flex_feature("one", name).values).all()


def test_empty_states_are_passed_over(il2):
    expected = cmd.predict_s2(il2).values
    cmd.create("late", il2, 1, 3)
    assert cmd.predict_s2("late").values == pytest.approx(expected, abs=1e-6)
    with pytest.raises(CmdException, match="coordinates"):
        cmd.predict_s2("late", state=2)


def test_free_amino_acid_is_a_ligand(il2):
    cmd.fab("E", "ligand", resi=900)
    cmd.edit("ligand and name C")
    cmd.attach("O", 1, 1, "OXT")
    cmd.alter("ligand and elem O and not name O+OE1+OE2", "name = 'OXT'")
    cmd.create("both", "il2 or ligand")
    assert len(cmd.predict_b("both")) == 126


@pytest.mark.parametrize("name", ["a+b", "1.2-x", "b_", "A^B"])
def test_odd_object_names(il2, name):
    expected = cmd.predict_s2(il2).values
    cmd.flex_restore()
    cmd.set_name(il2, name)
    cmd.fab("AAA", "a")
    assert ca_values("all and not %a").max() > 1
    assert cmd.predict_s2("all and not %a").values == pytest.approx(expected)


def test_size_limit(il2, monkeypatch):
    monkeypatch.setattr("flexcore.structure.atoms.MAX_ATOMS", 1000)
    with pytest.raises(CmdException, match="past the limit of 1,000"):
        cmd.predict_s2(il2)


@pytest.mark.parametrize("sequence", ["A" * 40, "G" * 50, "A" * 35 + "W"])
def test_chains_of_alanine_or_glycine_work_with_the_default_models(sequence):
    cmd.fab(sequence, "plain", ss=1)
    for command in (cmd.predict_s2, cmd.predict_b, cmd.predict_rmsf):
        assert np.isfinite(command("plain").values).all()
    assert (cmd.predict_b("plain", atoms=1, scale=1).values > 1).all()


def test_atoms_get_their_own_chains_scale_beside_a_part_without_side_chains(toxin):
    cmd.alter("chain D", "resn = 'UNK'")
    cmd.alter("chain E", "b += 200")
    profile = cmd.predict_b(toxin, atoms=1, scale=1)
    is_raised = profile.ids.chain == "E"
    assert profile.values[is_raised].min() > 150 > profile.values[~is_raised].max()
