"""What is saved loads back as what it was."""

from dataclasses import replace

import numpy as np
import pytest

from flexcore.analysis.catalogue import find_quantity
from flexcore.errors import FlexError
from flexcore.io.saving import WRITERS, save_table
from flexcore.profiles import origins
from flexcore.profiles.profile import Profile
from flexcore.profiles.quantities import QUANTITIES, S2, S2_AXIS, B, difference_of, own_quantity
from tests.core.experiment.support import HELIX, IL2, load, structure_of
from tests.support import RELEASED

pytestmark = pytest.mark.parametrize("suffix", WRITERS)
OTHERS = [difference_of(S2), find_quantity("depth"), own_quantity("k_ex", "=k ex", "1/min", False)]


def made(quantity=S2, origin=origins.PREDICTED, model="network", atoms=None):
    structure = structure_of(HELIX)
    values = np.linspace(0.01, 0.09, len(structure if atoms is None else atoms)).round(4)
    return Profile.of(structure, values, quantity, origin, model, atoms, values / 2, values * 2)


def reloaded(profile, tmp_path, suffix, onto=HELIX):
    save_table(tmp_path / f"saved{suffix}", profile)
    return load(tmp_path / f"saved{suffix}", onto)


@pytest.mark.parametrize("quantity", [q for q in QUANTITIES.values() if q != S2_AXIS] + OTHERS)
def test_quantity_with_its_unit_and_direction(tmp_path, suffix, quantity):
    profile = made(quantity)
    again = reloaded(profile, tmp_path, suffix)
    assert again.quantity == quantity
    assert again.values == pytest.approx(profile.values)
    if suffix != ".defattr":
        assert again.uncertainty == pytest.approx(profile.uncertainty, abs=1e-4)
        assert again.spread == pytest.approx(profile.spread)


@pytest.mark.parametrize(
    ("quantity", "names"), [(B, ("N", "CA", "CB")), (B, ("CA",)), (S2_AXIS, ("CD1",))]
)
def test_rows_of_atoms(tmp_path, suffix, quantity, names):
    structure = structure_of(HELIX)
    atoms = structure.protein_atoms[np.isin(structure.name[structure.protein_atoms], names)]
    profile = made(quantity, atoms=atoms)
    again = reloaded(profile, tmp_path, suffix)
    assert np.count_nonzero(np.isfinite(again.values)) == len(profile)
    assert again.on(profile.ids, profile.atom).values == pytest.approx(profile.values)


def test_each_row_keeps_its_model_and_no_prediction_becomes_a_measurement(tmp_path, suffix):
    kinds = [
        ("network", origins.PREDICTED, origins.LOADED_PREDICTION),
        ("contact", origins.LOADED_PREDICTION, origins.LOADED_PREDICTION),
        ("network - measured", origins.COMPUTED, origins.LOADED_PREDICTION),
        ("measured", origins.LOADED, origins.LOADED),
        ("ensemble", origins.ENSEMBLE, origins.LOADED),
    ]
    models, saved, expected = np.repeat(np.array(kinds, object), 4, 0).T
    again = reloaded(replace(made(), models=models, origins=saved), tmp_path, suffix)
    assert (again.models.tolist(), again.origins.tolist()) == (models.tolist(), expected.tolist())


def test_tiny_values_are_not_rounded_away(tmp_path, suffix):
    profile = replace(made(own_quantity("rate")), values=np.full(20, 1.23e-7))
    assert reloaded(profile, tmp_path, suffix).values == pytest.approx(profile.values)


def test_it_does_not_paint_another_protein(tmp_path, suffix):
    with pytest.raises(FlexError, match="does not match"):
        reloaded(made(), tmp_path, suffix, IL2)


def test_format_1_is_a_saved_prediction(tmp_path, suffix, typed):
    text = (RELEASED / f"format-1{suffix.replace('tsv', 'csv')}").read_text("utf-8")
    text = text.replace(",", "\t") if suffix == ".tsv" else text
    names = ["ALA", "LYS", "PRO", "MET", "ASP", "GLU", "GLY", "TRP"]
    atoms = [
        f"ATOM  {i:5d}  CA  {name}  {i:4d}    {3.8 * i:8.3f}   0.000   0.000  1.00  0.00           C"
        for i, name in enumerate(names, 1)
    ]
    peptide = typed("\n".join(atoms) + "\n", "peptide.pdb")
    profile = load(typed(text), peptide)
    assert (profile.quantity, profile.values[1], profile.version) == (S2, 0.4495, "0.1.0")
    assert (profile.model, profile.origin) == ("network", origins.LOADED_PREDICTION)
    assert load(typed(text.replace("network", "measured")), peptide).origin == origins.LOADED
