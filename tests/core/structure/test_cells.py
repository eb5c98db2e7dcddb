from dataclasses import replace

import gemmi
import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

import flexcore
from flexcore.errors import FlexError
from flexcore.io.structures import parse_structure
from flexcore.structure.crystal import mates
from tests.support import CASES, molecule, pdb_bytes
from training.datasets.variants import single

TOXIN = molecule("1tii")


def in_crystal(source):
    return flexcore.predict_b(source, crystal=True).values


def read(text):
    return parse_structure(text.encode(), "made")


def records(name, matrix, end=""):
    """Three SCALE or MTRIX records; `name` has a place for their number."""
    return "".join(
        f"{name.format(i):10}{x:10.6f}{y:10.6f}{z:10.6f}     {shift:10.5f}{end}\n"
        for i, (x, y, z, shift) in enumerate(matrix[:3], 1)
    )


def moved(text, matrix):
    """The atom records, transformed."""
    lines = []
    for line in text.splitlines():
        if line.startswith("ATOM"):
            x, y, z, _ = matrix @ [*(float(line[i : i + 8]) for i in (30, 38, 46)), 1]
            lines.append(f"{line[:30]}{x:8.3f}{y:8.3f}{z:8.3f}{line[54:]}\n")
    return "".join(lines)


def motion(turn, shift):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_rotvec(turn).as_matrix(), shift
    return matrix


STANDARD = (CASES / "shifted-scale-standard.pdb").read_text()
CRYST1 = STANDARD.splitlines()[0] + "\n"


def test_shifted_scale_records_are_followed():
    assert in_crystal(CASES / "shifted-scale.pdb") == pytest.approx(
        in_crystal(read(STANDARD)), abs=1e-3
    )


@pytest.mark.parametrize("as_mmcif", [False, True])
def test_turned_scale_records_are_followed(as_mmcif):
    move = motion([0.3, -1, 2], [5, -7, 11])
    scale = np.diag([1 / 24, 1 / 26, 1 / 40, 1]) @ np.linalg.inv(move)
    text = CRYST1 + records("SCALE{}", scale) + moved(STANDARD, move)
    if as_mmcif:
        text = gemmi.read_pdb_string(text).make_mmcif_document().as_string()
    assert in_crystal(read(text)) == pytest.approx(in_crystal(read(STANDARD)), abs=0.02)


@pytest.mark.parametrize("edge", [1, 77])
def test_scale_records_of_another_cell_are_ignored(edge):
    text = CRYST1 + records("SCALE{}", np.eye(4) / edge) + moved(STANDARD, np.eye(4))
    assert in_crystal(read(text)) == pytest.approx(in_crystal(read(STANDARD)))


@pytest.mark.parametrize("symbol", ["R 3", "H 3", "R3", "R 3 :H"])
def test_the_cell_tells_rhombohedral_axes_from_hexagonal(symbol):
    text = (CASES / "rhombohedral.pdb").read_text().replace("R 3", symbol)
    assert len(read(text).crystal().operators) == 3
    assert (
        len(read(text.replace("91.00  91.00  91.00", "90.00  90.00 120.00")).crystal().operators)
        == 9
    )


def test_mtrix_copies_pack_as_the_lattice_would():
    """A P 21 21 21 crystal, described as P 1 with three copies, one of them stated twice."""
    crystal, text = read(STANDARD).crystal(), CRYST1.replace("P 21 21 21", "P 1")
    axes = np.diag([24, 26, 40, 1])
    for serial, operator in enumerate([*crystal.operators, crystal.operators[1]], 1):
        text += records(f"MTRIX{{}} {serial:3}", axes @ operator @ np.linalg.inv(axes))
    found = in_crystal(read(text + moved(STANDARD, np.eye(4))))
    assert found == pytest.approx(in_crystal(read(STANDARD)), abs=1e-4)


def test_mtrix_copies_that_the_file_holds_are_not_added_again():
    ca, chain = TOXIN.structure.ca, TOXIN.structure.ids.chain
    d, e = ca[chain == "D"], ca[chain == "E"]
    turn = Rotation.align_vectors(e - e.mean(0), d - d.mean(0))[0]
    mtrix = records("MTRIX{}   9", motion(turn.as_rotvec(), e.mean(0) - turn.apply(d.mean(0))))
    file = read(pdb_bytes("1tii").decode().replace("\nATOM", f"\n{mtrix}ATOM", 1))
    assert not file.parsed.ncs[-1].given
    assert len(file.crystal().operators) == len(TOXIN.crystal().operators)


def test_part_of_an_asymmetric_unit_is_refused_as_such(data):
    with pytest.raises(FlexError, match="only part of the asymmetric unit.*MTRIX"):
        in_crystal(data / "inputs" / "1IHM.pdb.gz")


def test_local_clashes_are_predicted_and_a_move_is_refused():
    structure, atoms = TOXIN.structure, TOXIN.atoms
    near = mates(structure, TOXIN.crystal(), np.arange(len(structure.xyz)), 4).xyz
    tree, xyz = cKDTree(near), atoms.xyz.copy()
    gap, nearest = tree.query(structure.ca)
    for residue in np.argsort(gap)[:2]:
        rows = structure.side_chain_atoms[structure.residue[structure.side_chain_atoms] == residue]
        inside = tree.query(near[nearest[residue]], len(rows) + 1)[1]
        xyz[structure.source[rows]] = near[np.atleast_1d(inside)[1:]] + 0.3
    flawed = in_crystal(single(replace(atoms, xyz=xyz), TOXIN))
    assert np.corrcoef(flawed, in_crystal(TOXIN))[0, 1] > 0.95
    with pytest.raises(FlexError, match="was moved"):
        in_crystal(single(replace(atoms, xyz=atoms.xyz + [2, 1, 0]), TOXIN))
