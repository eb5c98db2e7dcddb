from dataclasses import replace

import numpy as np
import pytest

import flexcore
from flexcore.analysis.context import by_chain
from flexcore.analysis.ensembles import measure_ensemble
from flexcore.analysis.prediction import predict
from flexcore.errors import FlexError
from flexcore.models import MODELS
from flexcore.models.estimation import where_known
from flexcore.models.model import Estimate
from flexcore.models.s2.paper import contact_model
from flexcore.structure.atoms import Atoms
from tests.states import as_one, chains_of, of_frames, of_states, shaken, tumbled, turned
from tests.support import CASES, molecule

HELIX = flexcore.read_structure(CASES / "assembly.cif").atoms()
JOINED = flexcore.read_structure(CASES / "assembly-joined.pdb").molecule()
TOXIN = molecule("1tii")
QUARTERS = (0, 90, 180, 270)


def ring(atoms, angles=QUARTERS):
    return [replace(atoms, xyz=turned(atoms.xyz, (0, 0, 1), a).round(3)) for a in angles]


@pytest.mark.parametrize(
    "model",
    [model for model in MODELS if model.from_molecule],
    ids=lambda model: f"{model.quantity.key}-{model.name}-{model.per_atom}",
)
def test_copies_are_predicted_together(model):
    found, expected = predict(model, of_states(ring(HELIX))), predict(model, JOINED)
    assert found.values == pytest.approx(expected.values.reshape(4, -1).mean(0), abs=0.01)
    assert found.spread is None
    assert any("4 copies of an assembly" in note for note in found.notes)


def test_values_of_atoms_fold_back():
    def heights(molecule, options):
        atoms = molecule.structure.protein_atoms[::3]
        return Estimate(molecule.structure.xyz[atoms, 2], atoms=atoms)

    copies = of_states(ring(HELIX))
    found = predict(MODELS[0]._replace(from_molecule=heights, per_atom=True), copies)
    assert found.values == pytest.approx(HELIX.xyz[:, 2])


def test_features_see_all_copies():
    copies = of_states(ring(HELIX))
    found, expected = (flexcore.feature(m, "exp_H_3").values for m in (copies, JOINED))
    assert found == pytest.approx(expected[:20], abs=0.01)
    assert copies.of_first(lambda s: s.ca[:, 0]) == pytest.approx(copies.structure.ca[:, 0])


def test_copies_have_no_motion_and_no_crystal():
    with pytest.raises(FlexError, match="copies of one assembly"):
        measure_ensemble(of_states(ring(HELIX)), "rmsf")
    with pytest.raises(FlexError, match="asymmetric unit"):
        flexcore.predict_b(of_states(ring(HELIX)), crystal=True)


@pytest.mark.parametrize("split", [("DEF", "GH", "AC"), ("D", "EFGHAC")])
def test_states_with_different_chains_are_one_molecule(split):
    states = [chains_of(TOXIN, *names) for names in split]
    parts = of_states(states, raw_b=states[0].xyz[:, 0], state_b=lambda i: states[i].xyz[:, 0])
    found, expected = flexcore.predict_s2(parts), flexcore.predict_s2(as_one(states))
    assert found.values == pytest.approx(expected.values, abs=1e-4)
    assert parts.b == pytest.approx(parts.structure.ca[:, 0])
    assert parts.joined.b == pytest.approx(parts.b)


def test_copies_of_which_some_lack_a_chain():
    above = replace(HELIX, residues=HELIX.residues._replace(chain=HELIX.residues.chain + "2"))
    above = replace(above, xyz=above.xyz + (0, 0, 35))
    states = [*ring(HELIX, (0, 180)), *ring(Atoms.joined([HELIX, above]), (90, 270))]
    found, expected = (flexcore.predict_s2(m(states)).values for m in (of_states, as_one))
    expected = expected.reshape(6, 20)
    assert found[:20] == pytest.approx(expected[[0, 1, 2, 4]].mean(0), abs=1e-4)
    assert found[20:] == pytest.approx(expected[[3, 5]].mean(0), abs=1e-4)


@pytest.mark.parametrize("copies_fastest", [True, False])
def test_an_ensemble_of_assemblies(copies_fastest):
    conformers = [ring(replace(HELIX, xyz=xyz)) for xyz in shaken(HELIX.xyz, 3, 0.15)]
    grouped = conformers if copies_fastest else zip(*conformers)
    found = of_states([state for group in grouped for state in group])
    expected = of_states([as_one(copies).atoms for copies in conformers])
    for measure in (flexcore.predict_s2, lambda m: measure_ensemble(m, "rmsf")):
        mean = measure(expected).values.reshape(4, -1).mean(0)
        assert measure(found).values == pytest.approx(mean, abs=1e-4)


def test_a_ligand_on_the_axis_and_a_partner_count_once():
    zinc = Atoms.from_rows([("assembly", "", "Z", "1", "ZN")], [("ZN", "ZN", "")], [[0, 0, 19]])
    partner = molecule("pept").atoms
    partner = replace(partner, xyz=partner.xyz + 80)
    found = of_states([Atoms.joined([c, partner]) for c in ring(Atoms.joined([HELIX, zinc]))])
    assert len(found.joined.atoms.xyz) == 4 * len(HELIX.xyz) + 1 + len(partner.xyz)


def test_other_kinds_of_copies():
    trace = HELIX.take(np.flatnonzero(HELIX.named("CA")))
    refined = [replace(c, xyz=shaken(c.xyz, 1, 0.2, seed)[0]) for seed, c in enumerate(ring(HELIX))]
    stack = [replace(HELIX, xyz=HELIX.xyz + (0, 0, 34 * i)) for i in range(5)]
    dna = Atoms.from_rows([("assembly", "", "N", "1", "DA")], [("P", "P", "")], [[0, 0, 19]])
    for states in (ring(trace), refined, stack, [dna, *ring(HELIX)]):
        assert len(of_states(states).copies) == len(states)


@pytest.mark.parametrize("count", [2, 3, 8, 64])
@pytest.mark.parametrize("step", [0, 4, 12, 60])
@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_tumbling_molecule_is_no_assembly(count, step, noise):
    for seed in range(3):
        frames = tumbled(shaken(HELIX.xyz, count, noise, seed), step, seed)
        assert of_frames(HELIX, frames).copies is None


def test_a_drift_whose_frames_touch_is_no_assembly():
    frames = [xyz + (0, 0, 34 * i) for i, xyz in enumerate(shaken(HELIX.xyz, 5))]
    assert of_frames(HELIX, frames).copies is None


def test_docking_poses_are_no_assembly():
    receptor = chains_of(TOXIN, "D")
    poses = [replace(c, xyz=c.xyz + receptor.xyz.max(0)) for c in ring(HELIX)]
    poses = [
        replace(c, residues=c.residues._replace(object=receptor.residues.object[:20]))
        for c in poses
    ]
    assert of_states([Atoms.joined([receptor, pose]) for pose in poses]).copies is None
    assert of_states(ring(HELIX, (0, 90, 100, 180, 270))).copies is None


def test_each_chain_alone_is_one_copy():
    found = by_chain(of_states(ring(HELIX)), flexcore.predict_s2)
    assert found.values == pytest.approx(flexcore.predict_s2(of_states([HELIX])).values, abs=1e-3)


def test_copies_with_a_stretch_of_bare_backbone():
    bare = HELIX.take(np.flatnonzero((HELIX.residue < 12) | HELIX.named("N", "CA", "C", "O")))
    found, expected = (flexcore.predict_s2(m(ring(bare))).values for m in (of_states, as_one))
    assert found == pytest.approx(expected.reshape(4, -1).mean(0), abs=1e-4)
    found, expected = (
        where_known(m(ring(bare)), "trace", "", lambda view: view.average(contact_model)[0])
        for m in (of_states, as_one)
    )
    assert found == pytest.approx(expected.reshape(4, -1).mean(0), abs=1e-4)


def test_a_deposited_assembly_with_clashes_and_no_point_symmetry(data):
    file = flexcore.read_structure(data / "inputs" / "3JQH.cif.gz")
    atoms, (generator,) = file.atoms(), file.parsed.assemblies[0].generators
    moves = [operator.transform for operator in generator.operators]
    frames = [atoms.xyz @ np.array(move.mat.tolist()).T + move.vec.tolist() for move in moves]
    assert len(of_frames(atoms, frames).copies) == 24
