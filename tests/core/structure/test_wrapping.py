import numpy as np
import pytest

import flexcore
from flexcore.analysis.ensembles import measure_ensemble
from flexcore.errors import FlexError
from flexcore.structure.atoms import Atoms
from flexcore.structure.boxes import periodic_box
from flexcore.structure.molecule import Molecule
from tests.states import chains_of, of_frames, of_states, shaken, tumbled, turned, wrapped
from tests.support import CASES, molecule

IL2, TOXIN = molecule("il2"), molecule("1tii")
CUBE = (90.0, 90.0, 90.0, 90.0, 90.0, 90.0)
BOXES = {
    "brick": (85.0, 95.0, 105.0, 90.0, 90.0, 90.0),
    "dodecahedron": (95.0, 95.0, 95.0, 60.0, 60.0, 90.0),
    "octahedron": (95.0, 95.0, 95.0, 109.47, 109.47, 109.47),
}


def with_ligand(atoms):
    """The atoms with a chain of six carbons on their surface."""
    outermost = atoms.xyz[atoms.xyz[:, 0].argmax()]
    xyz = outermost + [[3.5, 1.3 * i, 0] for i in range(6)]
    kinds = [(f"C{i}", "C", "") for i in range(6)]
    return Atoms.joined([atoms, Atoms.from_rows([("1tii", "", "L", "1", "LIG")] * 6, kinds, xyz)])


TRIMER = with_ligand(chains_of(TOXIN, "D", "E", "F"))
FRAMES = tumbled(shaken(TRIMER.xyz, 6), 12)
UNITS = {
    "atoms": None,
    "residues": TRIMER.residue,
    "molecules": TRIMER.residues.chain_numbers()[TRIMER.residue],
}


def assert_whole(found, frames, tolerance=1e-6):
    for number, xyz in enumerate(frames):
        state = found.state(number)
        moved = state.xyz - xyz[state.source]
        assert np.abs(moved - np.median(moved, 0)).max() < tolerance, number


def test_the_wrapped_helix_is_rigid():
    helix = flexcore.read_structure(CASES / "wrapped.pdb").molecule()
    assert measure_ensemble(helix, "rmsf").values.max() < 0.2


@pytest.mark.parametrize("box", BOXES.values(), ids=list(BOXES))
@pytest.mark.parametrize("unit", UNITS.values(), ids=list(UNITS))
def test_wrapped_frames_are_made_whole(box, unit):
    frames = [wrapped(xyz, box, unit) for xyz in FRAMES]
    assert np.ptp(frames[0] - FRAMES[0], axis=0).max() > 50
    assert_whole(of_frames(TRIMER, frames, box), FRAMES)
    for alone, xyz in zip(frames, FRAMES):
        assert_whole(of_frames(TRIMER, [alone], box), [xyz])


def test_a_wrapped_frame_is_predicted_as_the_whole_one():
    found, expected = (
        flexcore.predict_s2(of_frames(TRIMER, [xyz], CUBE))
        for xyz in (wrapped(FRAMES[0], CUBE), FRAMES[0])
    )
    assert found.values == pytest.approx(expected.values, abs=0.005)


def test_a_ligand_that_alone_is_wrapped_returns():
    shifted = FRAMES[0].copy()
    shifted[-6:, 1] += CUBE[1]
    assert_whole(of_frames(TRIMER, [shifted], CUBE), FRAMES[:1])


def test_a_trace_is_made_whole():
    rows = np.flatnonzero(TRIMER.named("CA"))
    frames = [xyz[rows] for xyz in FRAMES]
    found = of_frames(TRIMER.take(rows), [wrapped(xyz, CUBE) for xyz in frames], CUBE)
    assert_whole(found, frames)


@pytest.mark.parametrize("given, tolerance", [("each", 1e-6), ("first", 0.15), ("last", 0.15)])
def test_a_box_that_changes(given, tolerance):
    boxes = [(90 + 0.5 * i, 90 + 0.3 * i, 90 - 0.4 * i, 90, 90, 90) for i in range(len(FRAMES))]
    box = {"each": boxes.__getitem__, "first": lambda i: None if i else boxes[0], "last": boxes[-1]}
    frames = [xyz - xyz.mean(0) for xyz in shaken(IL2.atoms.xyz, len(boxes), 0.02)]
    found = of_frames(IL2.atoms, list(map(wrapped, frames, boxes)), box[given])
    assert_whole(found, frames, tolerance)


@pytest.mark.parametrize("unit", UNITS.values(), ids=list(UNITS))
@pytest.mark.parametrize("torn", [0, 3])
def test_without_a_box_the_torn_frame_is_named(unit, torn):
    frames = [xyz - xyz.mean(0) + 45 for xyz in FRAMES]
    frames[torn] = wrapped(frames[torn] - 45, CUBE, unit)
    with pytest.raises(FlexError, match=f"state {10 + 5 * torn} is in pieces.*no box"):
        measure_ensemble(of_frames(TRIMER, frames, numbers=range(10, 40, 5)), "rmsf")


def test_a_frame_that_was_fitted_while_torn_is_refused():
    frames = [FRAMES[0], turned(wrapped(FRAMES[0], CUBE), (1, 2, 3), 20)]
    with pytest.raises(FlexError, match="state 2 .* does not close"):
        flexcore.predict_s2(of_frames(TRIMER, frames, CUBE))


def test_a_subunit_that_leaves_step_by_step_is_not_refused():
    leaves = (TRIMER.residues.chain[TRIMER.residue] == "F")[:, None]
    outwards = TRIMER.xyz[leaves[:, 0]].mean(0) - TRIMER.xyz.mean(0)
    frames = [TRIMER.xyz + leaves * outwards * step / 3 for step in range(12)]
    assert measure_ensemble(of_frames(TRIMER, frames), "rmsf").values[-1] > 15


@pytest.mark.parametrize("box", [None, CUBE])
def test_noise_and_placeholders_are_no_wrapping(box):
    rng, tail = np.random.default_rng(0), IL2.structure.owner > 100
    frames = shaken(IL2.atoms.xyz, 10)
    for xyz in frames[1:]:
        xyz[tail] += rng.normal(0, 4, (len(IL2.structure), 3))[IL2.structure.owner[tail]]
    assert_whole(of_frames(IL2.atoms, frames, box), frames)
    unbuilt = np.where(IL2.atoms.named("NZ")[:, None], -50, IL2.atoms.xyz)
    assert_whole(of_frames(IL2.atoms, [unbuilt]), [unbuilt])


def test_only_a_p1_cell_may_be_a_box():
    assert periodic_box(CUBE, "P 1") == periodic_box(CUBE, "") == CUBE
    assert periodic_box(CUBE, "P 21 21 21") is None
    assert periodic_box((1, 1, 1, 90, 90, 90), "P 1") is None
    assert periodic_box((90, 90, 90, 0, 0, 0), "P 1") is None


def test_a_p1_crystal_is_left_alone():
    # Two chains that touch only across the faces of a cell that they fill.
    one = chains_of(TOXIN, "D")
    size = np.ptp(one.xyz, axis=0)
    cell = (2 * size[0] - 6, size[1] - 3, size[2] - 3, 90, 90, 90)
    other = Atoms.joined([one, one]).take(np.arange(len(one.xyz), 2 * len(one.xyz)))
    other.residues.segi[len(one.residues.segi) :] = "2"
    other.xyz[:, 0] += 3 * (size[0] - 3)
    atoms = Atoms.joined([one, other])
    assert of_states([atoms], box=lambda _: cell).atoms is atoms


def test_deposited_structures_are_left_alone_even_if_their_cell_were_a_box(data):
    for name in ("1igy.cif.gz", "4ZHL.cif.gz", "7CFN.cif.gz", "pdb7pbl.pdb.gz", "1A8O.pdb.gz"):
        file = flexcore.read_structure(data / "inputs" / name)
        atoms, cell = file.atoms(), file.parsed.cell.parameters
        assert Molecule(1, lambda _, a=atoms: a, box=lambda _, c=cell: c).atoms is atoms, name


def test_each_model_of_a_file_has_its_own_box(tmp_path):
    atoms = (CASES / "helix.pdb").read_text()
    cell = "CRYST1{:9.3f}   50.000   50.000  90.00  90.00  90.00 P 1           1\n"
    path = tmp_path / "run.pdb"
    path.write_text("".join(f"{cell.format(49 + n)}MODEL {n:8}\n{atoms}ENDMDL\n" for n in (1, 2)))
    file = flexcore.read_structure(path)
    assert [file.molecule().box(i)[0] for i in (0, 1)] == [50, 51]
    assert file.molecule(2).box(0)[0] == 51
