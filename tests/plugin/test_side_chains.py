import numpy as np
import pytest
from pymol import CmdException, cmd

import flexcore
from tests.plugin.support import DEMO, column, snapshot

METHYL_CARBONS = (
    "(resn ALA and name CB) or (resn ILE+THR and name CG2) or (resn VAL and name CG1+CG2)"
    " or (resn ILE+LEU and name CD1) or (resn LEU and name CD2) or (resn MET and name CE)"
)


def by_label(profile):
    return dict(zip(zip(profile.ids.chain, profile.ids.resi, profile.atom), profile.values))


def painted(selection):
    return dict(column(selection, "((chain, resi, name), b)"))


@pytest.mark.parametrize("options", [{}, {"crystal": 1}, {"crystal": 1, "scale": 1}])
def test_each_heavy_atom_holds_the_value_that_the_file_gives(toxin, options):
    before, water = snapshot(), snapshot("solvent")
    cmd.predict_b(toxin, atoms=1, **options)
    expected = flexcore.predict_b(DEMO / "1tii.pdb", atoms=True, **options)
    assert painted("polymer") == pytest.approx(by_label(expected), abs=0.021)
    assert len(set(column("resn LYS and chain D", "color"))) > 20
    assert column("solvent") == [row[6] for row in water]
    cmd.flex_restore(toxin)
    assert snapshot() == before


def test_only_methyl_carbons_get_methyl_order_parameters(il2):
    others = f"not hydro and not ({METHYL_CARBONS})"
    before = column(others)
    cmd.predict_s2(il2, site="methyl")
    expected = flexcore.predict_s2(DEMO / "il2.pdb", site="methyl")
    assert painted(METHYL_CARBONS) == pytest.approx(by_label(expected), abs=1e-3)
    assert column(others) == before


def test_force_field_names_of_isoleucine_are_painted(il2):
    usual = cmd.predict_s2(il2, site="methyl", color=0)
    cmd.flex_restore(il2)
    cmd.alter("resn ILE and name CD1", "name = 'CD'")
    cmd.predict_s2(il2, site="methyl")
    expected = usual.values[(usual.ids.resn == "ILE") & (usual.atom == "CD1")]
    assert np.array(column("resn ILE and name CD")) == pytest.approx(expected, abs=1e-3)


def test_a_trace_is_refused_for_methyls_and_left_as_it_was(il2):
    cmd.remove("not name CA")
    before = snapshot()
    with pytest.raises(CmdException, match="side-chain atoms"):
        cmd.predict_s2(il2, site="methyl")
    assert snapshot() == before
