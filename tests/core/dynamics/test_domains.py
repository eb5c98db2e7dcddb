import numpy as np
import pytest

import flexcore
from flexcore.analysis.ensembles import measure_ensemble
from flexcore.dynamics.ensemble import measure_motion
from flexcore.errors import FlexError
from tests.states import bent, of_frames, shaken, tumbled, turned
from tests.support import molecule

IL2, TOXIN = molecule("il2"), molecule("1tii")
ROWS = np.arange(len(IL2.structure))
STILL = shaken(IL2.atoms.xyz, 12)


def hinged(*pivots, degrees=90):
    frames = STILL
    for number, row in enumerate(pivots):
        angles = np.random.default_rng(number).permutation(np.linspace(0, degrees, len(frames)))
        axis = np.eye(3)[number]
        frames = [bent(IL2, xyz, row, axis, angle) for xyz, angle in zip(frames, angles)]
    return of_frames(IL2.atoms, tumbled(frames, 5))


def away_from(*pivots):
    return np.abs(ROWS[:, None] - pivots).min(1) > 4


@pytest.mark.parametrize("pivots", [(62,), (30,), (95,), (40, 85), (30, 62, 95)])
@pytest.mark.parametrize("degrees", [25, 90])
def test_a_domain_on_a_hinge_keeps_its_order(pivots, degrees):
    found = measure_ensemble(hinged(*pivots, degrees=degrees), "s2")
    expected = measure_ensemble(of_frames(IL2.atoms, STILL), "s2")
    assert np.abs(found.values - expected.values)[away_from(*pivots)].max() < 0.01
    assert f"each of {len(pivots) + 1} domains" in found.notes[-1]


def test_the_prediction_does_not_take_a_hinge_for_disorder():
    # Subunits that swing far from each other keep their packing in every state.
    chain = TOXIN.atoms.residues.chain[TOXIN.atoms.residue]
    atoms = TOXIN.atoms.take(np.flatnonzero(np.isin(chain, ["D", "G"])))
    second = (atoms.residues.chain[atoms.residue] == "G")[:, None]
    apart = shaken(atoms.xyz + 100 * second, 6)
    centre = apart[0][second[:, 0]].mean(0)
    swung = [
        np.where(second, turned(xyz, (1, 1, 0), 18 * i, centre), xyz) for i, xyz in enumerate(apart)
    ]
    expected, found = (flexcore.predict_s2(of_frames(atoms, f)).values for f in (apart, swung))
    assert np.abs(found - expected).mean() < 0.005


@pytest.mark.parametrize("length", [15, 45])
def test_a_floppy_tail_is_no_domain(length):
    rng, frames = np.random.default_rng(0), STILL
    for row in ROWS[-length:]:
        frames = [bent(IL2, xyz, row, rng.normal(size=3), rng.normal(0, 35)) for xyz in frames]
    motion = measure_motion(len(frames), of_frames(IL2.atoms, frames).bonds)
    assert not motion.domain.any()
    assert motion.s2[-8:].mean() < 0.3 and motion.s2[:-length].mean() > 0.95


def test_a_short_end_that_swings_in_one_piece_is_no_domain():
    found = measure_ensemble(hinged(len(ROWS) - 15), "s2")
    assert found.values[-12:].mean() < 0.85 and "domains" not in found.notes[-1]


@pytest.mark.parametrize("lobe", [ROWS < 58, ROWS > 66])
def test_rmsf_is_fitted_on_the_chosen_residues(lobe):
    found = measure_ensemble(hinged(62), "rmsf", lobe)
    assert found.values[lobe].max() < 0.15 and np.median(found.values[~lobe]) > 3
    assert f"fitted on {lobe.sum()} of" in found.notes[-1]


def test_two_residues_are_too_few_to_fit_on():
    with pytest.raises(FlexError, match="at least 3"):
        measure_ensemble(hinged(62), "rmsf", ROWS < 2)


def test_nmr_ensembles_of_one_domain_stay_whole(data):
    for name in ("1d3z", "1z9b", "2ase", "2hlw", "2jxn", "1f8p"):
        ensemble = flexcore.read_structure(data / f"s2/structures/{name}.pdb.gz").molecule()
        assert not measure_motion(ensemble.count, ensemble.bonds).domain.any(), name
