"""Features against their definitions, and against other programs."""

import shutil

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit

from flexcore import feature, predict_s2, read_structure
from flexcore.features import dssp, pockets
from flexcore.models.s2 import paper as paper_s2
from tests.support import molecule, needs
from training.evaluate import features

IL2, TOXIN = molecule("il2"), molecule("1tii")
KERNELS = {
    "exp": lambda r, n: np.exp(-r / n),
    "sigm": lambda r, n: expit(n - r),
    "hard": lambda r, n: r <= n,
}


def all_pairs(structure, kernel, site, length, atoms=""):
    rows = np.arange(len(structure))
    points = {
        "H": structure.amide_hydrogen,
        **dict(zip("NC_O", structure.backbone.transpose(1, 0, 2))),
    }
    partner = {"O": structure.following, "C": rows}.get(site, structure.preceding)
    counted = (structure.residue != rows[:, None]) & (
        structure.residue != np.where(partner < 0, rows, partner)[:, None]
    )
    counted |= atoms == "all"
    if atoms == "bb":
        counted &= np.isin(structure.name, ["N", "CA", "C"]) & (structure.residue >= 0)
    return (KERNELS[kernel](cdist(points[site], structure.xyz), length) * counted).sum(1)


@pytest.mark.parametrize(
    "name", ["exp_H_1", "exp_O_3", "exp_O_10", "sigm_H_5", "hard_H_7", "exp_N_3_bb", "hard_C_7_all"]
)
def test_contact_sums(name):
    kernel, site, length, *atoms = name.split("_")
    expected = all_pairs(TOXIN.structure, kernel, site, float(length), *atoms)
    assert feature(TOXIN, name).values == pytest.approx(expected, rel=0.015, abs=1e-3)
    assert feature(TOXIN, f"inv_{name}").values == pytest.approx(
        1 / np.maximum(expected, 0.01), rel=0.02
    )


@pytest.mark.parametrize("model", ["perceptron", "contact"])
def test_s2_is_within_0_002_of_exact_sums(model, monkeypatch):
    fast = [predict_s2(m, model).values for m in (IL2, TOXIN)]
    monkeypatch.setattr(paper_s2, "contact_sum", all_pairs)
    for values, source in zip(fast, (IL2, TOXIN)):
        assert values == pytest.approx(predict_s2(source, model).values, abs=0.002)


def test_placed_hydrogens_lie_near_the_files_own():
    atoms, structure = IL2.atoms, IL2.structure
    own = np.flatnonzero(atoms.named("H", "HN") & structure.has_amide[structure.owner])
    assert len(own) > 100
    assert (
        np.median(
            np.linalg.norm(atoms.xyz[own] - structure.amide_hydrogen[structure.owner[own]], axis=1)
        )
        < 0.1
    )


def test_tail_offset_and_bend_follow_the_paper():
    chain = TOXIN.structure.ids.chain == "D"
    assert feature(TOXIN, "tail_1").values[chain][[1, 2, -2, -1]].tolist() == [1, 0, 0, 1]
    assert feature(TOXIN, "tail_2").values[chain][[2, 3, -3, -2]].tolist() == [1, 0, 0, 1]
    size, shifted = (feature(TOXIN, "size", k) for k in (0, -2))
    assert (shifted.values[chain][2:] == size.values[chain][:-2]).all()
    assert shifted.observable[chain][:3].tolist() == [False, False, True]
    state, bend = dssp.three_state(TOXIN.structure), feature(TOXIN, "bend_1").values
    assert bend[state == 1].mean() > 0.4 > 0.1 > bend[state == 0].mean()


def test_loops_and_hydrogen_bonds():
    regular = feature(IL2, "secondary").values > 0.95
    left, right = (feature(IL2, f"loop_{side}").values for side in ("left", "right"))
    first = regular.argmax()
    assert right[: first + 1] == pytest.approx(np.arange(first, -1, -1) / 10)
    assert (left[:first] == 1).all()
    assert not left[regular].any()
    energy = feature(IL2, "hbond_energy").values
    assert energy[regular].mean() < -3 < energy[~regular].mean()


def test_dsspcont_is_the_weighted_mean_of_dssp():
    each = [np.eye(8)[dssp.dssp(TOXIN.structure, threshold)] for threshold in dssp.THRESHOLDS]
    weights = dssp.dssp_continuous(TOXIN.structure)
    assert weights == pytest.approx(np.average(each, 0, dssp.WEIGHTS))
    assert (weights.max(1) < 0.9).any()


def test_dssp_equals_mkdssp_with_sheets_between_chains():
    needs(shutil.which("mkdssp"), "mkdssp")
    assert np.mean(features.dssp_agreement(TOXIN.structure)) >= 0.995


def test_dssp_equals_mkdssp_on_an_eighth_of_the_test_split(xray):
    needs(shutil.which("mkdssp"), "mkdssp")
    paths = sorted((xray / "xray" / "test").iterdir())[::8]
    same = [features.dssp_agreement(read_structure(path).molecule().structure) for path in paths]
    assert np.concatenate(same).mean() >= 0.99


@pytest.mark.parametrize("source", [IL2, TOXIN])
def test_area_equals_freesasa(source):
    pytest.importorskip("freesasa")
    error, r = features.area_agreement(source.structure)
    assert error <= 0.02
    assert r >= 0.995


def test_depth_is_greater_where_buried():
    burial, depth = (feature(TOXIN, name).values for name in ("burial", "depth"))
    assert depth[burial == 0].mean() > depth[burial == 1].mean() > depth[burial == 2].mean()
    assert 4 < depth.max() < 10


def shell(radius, count=900):
    z, turn = np.linspace(-1, 1, 2 * count + 1)[1::2], np.arange(count) * np.pi * (3 - np.sqrt(5))
    return radius * np.c_[np.sqrt(1 - z**2) * np.cos(turn), np.sqrt(1 - z**2) * np.sin(turn), z]


@pytest.mark.parametrize(("hole", "has_mouth"), [(0, False), (2.0, False), (4.5, True)])
def test_hollow_sphere_is_a_cavity_until_the_probe_fits_its_hole(hole, has_mouth):
    xyz = shell(10)
    xyz = xyz[(np.hypot(xyz[:, 0], xyz[:, 1]) >= hole) | (xyz[:, 2] < 0)]
    [found] = pockets.voids(xyz, np.full(len(xyz), 1.7))
    assert found.has_mouth == has_mouth
    assert found.volume == pytest.approx(4 / 3 * np.pi * 8.35**3, rel=0.06)
    assert found.contains(np.array([[0.1, 0.2, 0.3], [0, 0, 14]])).tolist() == [True, False]


def test_hollow_box_has_its_volume_and_a_bowl_is_no_pocket():
    grid = np.stack(np.meshgrid(*[np.arange(0, 15.1, 1.5)] * 3), -1).reshape(-1, 3)
    box = grid[((grid == 0) | (grid == 15)).any(1)]
    [found] = pockets.voids(box, np.full(len(box), 1.7))
    assert found.volume == pytest.approx((15 - 2 * 1.6) ** 3, rel=0.08)
    bowl = shell(10)[:300]
    assert not pockets.voids(bowl, np.full(300, 1.7))


def test_buried_ligands_lie_in_pockets(xray):
    molecules = (read_structure(path).molecule() for path in (xray / "xray" / "test").iterdir())
    buried, inside = np.transpose([place for m in molecules for place in features.ligand_places(m)])
    assert sum(buried) > 50
    assert np.mean(inside, where=buried) > 0.9
