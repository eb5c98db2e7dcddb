from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.spatial.transform import Rotation

from flexcore import FlexError, read_structure
from flexcore.analysis.modes import find_modes
from flexcore.io.nmd import save_nmd
from flexcore.structure.vectors import norm
from tests.motion_inputs import (
    bonds_of,
    moved,
    of_atoms,
    residues,
    subspace_overlap,
    with_long_tail,
)
from tests.support import molecule


@pytest.fixture(scope="module")
def il2():
    return molecule("il2")


@pytest.fixture(scope="module")
def modes(il2):
    return find_modes(il2)


def gram(vectors):
    return np.tensordot(vectors, vectors, ((1, 2), (1, 2)))


def lengths(xyz, pairs):
    return norm(xyz[..., pairs[:, 0], :] - xyz[..., pairs[:, 1], :])


def example(data, entry):
    path = data / "solution" / "alphafold" / "examples" / f"AF-{entry}-F1.pdb"
    return read_structure(path).molecule()


def test_modes_are_orthonormal_internal_and_slowest_first(modes):
    assert modes.vectors.shape == (10, 126, 3)
    assert gram(modes.vectors) == pytest.approx(np.eye(10), abs=1e-8)
    assert np.abs(modes.vectors.sum(1)).max() < 1e-8
    assert np.abs(np.cross(modes.xyz, modes.vectors).sum(1)).max() < 1e-6
    assert np.all(np.diff(modes.shares) < 0) and 0.2 < modes.shares.sum() < 1


def test_modes_turn_with_the_molecule(il2, modes):
    turn = Rotation.from_rotvec([1, 2, 3])
    turned = find_modes(of_atoms(replace(il2.atoms, xyz=turn.apply(il2.atoms.xyz) - 300)))
    assert turned.vectors == pytest.approx(modes.vectors @ turn.as_matrix().T, abs=1e-3)


def test_textbook_modes_are_prodys_and_prody_reads_them(il2, tmp_path):
    prody = pytest.importorskip("prody")
    peer, modes = prody.ANM(), find_modes(il2, 20, "anm")
    peer.buildHessian(il2.structure.ca.copy())
    peer.calcModes(None)
    save_nmd(tmp_path / "il2.nmd", modes)
    saved, atoms = prody.parseNMD(str(tmp_path / "il2.nmd"))
    assert np.abs(np.diag(prody.calcOverlap(peer[:20], saved))) == pytest.approx(1, abs=1e-3)
    assert saved.getVariances() == pytest.approx(prody.calcFractVariance(peer[:20]), rel=1e-3)
    assert atoms.getCoords() == pytest.approx(modes.xyz, abs=1e-3)
    assert list(atoms.getResnums()) == list(modes.ids.numbers())
    assert list(atoms.getResnames()) == list(modes.ids.resn)


def test_labels_stay_single_plain_words_in_an_nmd_file(il2, tmp_path):
    save_nmd(tmp_path / "odd.nmd", find_modes(of_atoms(moved(il2.atoms, 0, chain="[a b]"))))
    lines = dict(line.split(" ", 1) for line in (tmp_path / "odd.nmd").read_text().splitlines())
    assert lines["chainids"].split() == ["_a_b_"] * 126


def test_a_long_tail_leaves_the_slow_modes_to_the_core(modes):
    tailed, is_tail = with_long_tail()
    found = find_modes(tailed)
    assert np.sum(found.vectors[:3, is_tail] ** 2) / 3 < 0.1
    assert subspace_overlap(modes.vectors[:3], found.vectors[:, ~is_tail]) > 0.9
    assert gram(found.vectors) == pytest.approx(np.eye(10), abs=1e-8)
    frames = np.array(found.frames(1, bonds_of(tailed), 4, amplitude=5))
    assert norm(frames - frames[0]).max() < 10


def test_a_selected_tail_has_modes_of_its_own():
    tailed, is_tail = with_long_tail()
    assert not find_modes(tailed, chosen=np.cumsum(is_tail) > 40).floppy.any()


@pytest.mark.parametrize("entry", ["P63165", "P09429", "P61244"])
def test_unsure_residues_do_not_take_over(data, entry):
    model = example(data, entry)
    assert np.sum(find_modes(model).vectors[:3, model.b < 50] ** 2) / 3 < 0.05


@pytest.mark.parametrize("model", ["network", "anm"])
def test_a_loose_peptide_is_left_out(il2, model):
    found = find_modes(of_atoms(il2.atoms, moved(residues(il2, range(12)), 100)), model=model)
    assert found.vectors[:, :126] == pytest.approx(find_modes(il2, model=model).vectors, abs=1e-3)
    assert not found.vectors[:, 126:].any() and not found.domains[126:].any()
    assert any("loose pieces" in note for note in found.notes)


def test_separate_molecules_have_their_own_modes_and_domains(il2, modes):
    found = find_modes(of_atoms(il2.atoms, moved(il2.atoms, 100)))
    assert found.shares[:2] == pytest.approx(modes.shares[0] / 2, rel=1e-3)
    assert set(found.domains[:126]).isdisjoint(found.domains[126:])


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_tiny_peptide_is_refused(il2, size):
    with pytest.raises(FlexError, match="at least 6 residues"):
        find_modes(of_atoms(residues(il2, range(size))))


def test_the_smallest_peptide_has_ten_modes(il2):
    found = find_modes(of_atoms(residues(il2, range(6))))
    assert gram(found.vectors) == pytest.approx(np.eye(10), abs=1e-6)


def test_a_selection_moves_within_its_surroundings():
    toxin = molecule("1tii")
    chain = toxin.structure.ids.chain == "D"
    bound, free = (
        find_modes(toxin, chosen=chain),
        find_modes(of_atoms(residues(toxin, np.flatnonzero(chain)))),
    )
    assert list(bound.ids.resi) == list(free.ids.resi)
    assert gram(bound.vectors) == pytest.approx(np.eye(10), abs=1e-8)
    assert 0.5 < subspace_overlap(bound.vectors, free.vectors) < 0.95


def test_a_ligand_holds_two_molecules_together(il2):
    ca = il2.structure.ca
    edge, gap = ca[ca[:, 0].argmax()], np.array([9.0, 0, 0])
    partner = moved(il2.atoms, edge - ca[ca[:, 0].argmin()] + gap)
    ion = type(partner).from_rows(
        [("il2", "", "I", "1", "ZN")], [("ZN", "ZN", "")], [edge + gap / 2]
    )
    assert any("own frame" in note for note in find_modes(of_atoms(il2.atoms, partner)).notes)
    held = find_modes(of_atoms(il2.atoms, partner, ion))
    assert not held.notes
    assert len(set(held.domains[:126])) == len(set(held.domains[126:])) == 1
    assert held.domains[0] != held.domains[-1]


@pytest.mark.parametrize("mode", [1, 2, 10])
def test_frames_keep_bonds_and_angles_and_follow_the_mode(il2, modes, mode):
    bonds = bonds_of(il2)
    frames = np.array(modes.frames(mode, bonds, 8, amplitude=6))
    assert frames[0] == pytest.approx(il2.atoms.xyz, abs=1e-4)
    assert np.abs(lengths(frames, bonds) - lengths(il2.atoms.xyz, bonds)).max() < 0.01
    graph = coo_matrix((np.ones(len(bonds)), bonds.T), (frames.shape[1],) * 2)
    angles = np.stack(((graph + graph.T) @ (graph + graph.T)).nonzero(), 1)
    assert np.percentile(np.abs(lengths(frames, angles) - lengths(frames[0], angles)), 99) < 0.15
    swing = il2.structure.at_ca(frames[2] - frames[6]) / 2
    assert norm(swing - modes.displacements(mode, 6)).mean() < 0.15
    assert norm(swing).max() == pytest.approx(6, rel=0.15)


def test_a_trace_keeps_its_steps(il2):
    trace = of_atoms(il2.atoms.take(np.flatnonzero(il2.atoms.named("CA"))))
    frames = np.array(find_modes(trace).frames(1, np.empty((0, 2), int), 4, amplitude=8))
    steps = np.c_[:125, 1:126][trace.structure.following[:-1] >= 0]
    assert np.abs(lengths(frames, steps) - lengths(frames[0], steps)).max() < 0.01


def test_a_change_is_shared_out_among_the_modes_that_made_it(il2, modes):
    move = (3 * modes.vectors[0] + 4 * modes.vectors[2])[il2.structure.owner]
    xyz = Rotation.from_rotvec([2, 0, 1]).apply(il2.atoms.xyz + move) + 40
    other = of_atoms(replace(moved(il2.atoms, 0), xyz=xyz))
    change = modes.compared_with(other).change
    assert change.paired == 126 and change.rmsd == pytest.approx(5 / np.sqrt(126), rel=1e-3)
    assert change.overlaps[:4] == pytest.approx([0.6, 0, 0.8, 0], abs=1e-3)
    assert change.cumulative[:3] == pytest.approx([0.6, 0.6, 1], abs=1e-3)
    part = modes.compared_with(of_atoms(residues(other, range(10, 126)))).change
    assert part.paired == 116 and 0.9 < part.cumulative[-1] <= 1


def test_bad_requests_name_the_cause(il2, modes):
    for call, message in [
        (lambda: modes.compared_with(il2), "same shape"),
        (lambda: modes.displacements(11), "no mode 11"),
        (lambda: find_modes(il2, model="gnm"), "choose from network, anm"),
        (lambda: find_modes(il2, 101), "limit of 100"),
    ]:
        with pytest.raises(FlexError, match=message):
            call()


def test_the_lid_of_adenylate_kinase_is_a_domain(data):
    modes = find_modes(example(data, "P69441"))
    domain = dict(zip(modes.ids.numbers(), modes.domains))
    lid, core = ({domain[n] for n in part} for part in (range(125, 155), [5, 20, 85, 105, 200]))
    assert len(lid) == len(core) == 1 and lid != core
    assert {121, 156} <= set(modes.ids.numbers()[modes.hinges])


def test_calmodulin_bends_in_its_linker(data):
    modes = find_modes(read_structure(data / "s2" / "structures" / "1cll.pdb.gz").molecule())
    hinges = set(modes.ids.numbers()[modes.hinges])
    assert modes.domains.max() == 2 and hinges and hinges <= set(range(73, 84))


def test_ubiquitin_is_one_domain(data):
    modes = find_modes(read_structure(data / "inputs" / "pdb1ubi.pdb.gz").molecule())
    assert set(modes.domains) == {1} and not modes.hinges.any()
