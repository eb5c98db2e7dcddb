import gemmi
import numpy as np
import pytest
from pymol import CmdException, cmd, xray
from scipy.spatial import cKDTree

from flexcore.structure.crystal import Crystal, mates
from tests.plugin.support import snapshot
from tests.support import molecule

PEPTIDE = molecule("pept").structure
CELLS = {
    "triclinic": (31, 36, 41, 80, 100, 110),
    "monoclinic": (41, 36, 45, 90, 107, 90),
    "orthorhombic": (51, 46, 55, 90, 90, 90),
    "tetragonal": (52, 52, 61, 90, 90, 90),
    "trigonal": (60, 60, 71, 90, 90, 120),
    "hexagonal": (60, 60, 71, 90, 90, 120),
    "cubic": (90, 90, 90, 90, 90, 90),
}
CHIRAL = [g for g in map(gemmi.find_spacegroup_by_number, range(1, 231)) if g.is_sohncke()]


@pytest.mark.parametrize("group", CHIRAL, ids=lambda group: group.hm)
def test_mates_equal_gemmi_in_all_65_space_groups(group):
    cell, ca = gemmi.UnitCell(*CELLS[group.crystal_system_str()]), PEPTIDE.ca
    to_cartesian = np.array(cell.orth.mat)
    shifts = np.stack(np.meshgrid(*[np.arange(-4, 5)] * 3), -1).reshape(-1, 1, 3)
    images = [
        [op.apply_to_xyz(list(f)) for f in ca @ np.array(cell.frac.mat).T]
        for op in group.operations()
    ]
    expected = (np.reshape(images, (-1, 3)) + shifts).reshape(-1, 3) @ to_cartesian.T

    def near(xyz):
        distance = cKDTree(ca).query(xyz)[0]
        return xyz[(distance > 1e-6) & (distance < 25)]

    symbol = group.hm.replace("R", "H")
    crystal = Crystal(cell.parameters, np.array(xray.sg_sym_to_mat_list(symbol)))
    ours = near(mates(PEPTIDE, crystal, PEPTIDE.backbone_atoms[:, 1], 25).xyz)
    assert len(ours) == len(near(expected)) > 0
    assert cKDTree(expected).query(ours)[0].max() < 1e-4


def test_lattice_improves_the_fit_and_creates_nothing(toxin):
    alone = cmd.predict_b(toxin).values
    r_alone = cmd.flex_compare(toxin).r
    packed = cmd.predict_b(toxin, crystal=1).values
    assert cmd.flex_compare(toxin).r > r_alone
    assert cmd.get_names() == [toxin]
    effect = cmd.flex_feature(toxin, "crystal_effect").values
    assert effect == pytest.approx(packed - alone)


@pytest.mark.parametrize(
    "move",
    [
        lambda: cmd.rotate("x", 20, "toxin"),
        lambda: cmd.translate([2, 1, 0], "toxin"),
        lambda: cmd.translate([0.2, 0, 0], object="toxin"),
        lambda: cmd.alter_state(1, "toxin", "x += 30"),
        lambda: (
            cmd.create("other", "toxin"),
            cmd.rotate("z", 1, "other"),
            cmd.align("toxin", "other"),
        ),
        lambda: cmd.set_symmetry("toxin", 1, 1, 1, 90, 90, 90, "P 1"),
        lambda: cmd.set_symmetry("toxin", 300, 300, 300, 90, 90, 90, "P 1"),
        lambda: cmd.set_symmetry("toxin", 20, 20, 20, 90, 90, 90, "P 1"),
    ],
)
def test_cell_that_does_not_fit_is_an_error(toxin, move):
    move()
    before = snapshot()
    with pytest.raises(CmdException, match="crystal=0"):
        cmd.predict_b(toxin, crystal=1)
    assert snapshot() == before
