import numpy as np
import pytest

import flexcore
from flexcore.analysis.homologues import columns, families, mean_and_spread
from tests.support import molecule


@pytest.fixture(scope="module")
def il2():
    return flexcore.predict_s2(molecule("il2"))


def without(profile, rows):
    return profile.take(np.delete(np.arange(len(profile)), rows))


def test_insertions_get_columns_of_their_own(il2):
    longest, other = without(il2, range(20, 24)), without(il2, range(90, 100))
    (family,) = families([other, longest], 1)
    assert family.reference is longest
    of_other, of_longest = columns(family, np.arange(len(longest)))
    assert of_longest.tolist() == np.delete(np.arange(len(il2)), range(20, 24)).tolist()
    assert of_other.tolist() == np.delete(np.arange(len(il2)), range(90, 100)).tolist()


def test_fragments_and_other_proteins_are_no_homologues(il2):
    profiles = [il2.take(np.arange(20)), il2, flexcore.predict_s2(molecule("pept")), il2]
    places = [[member.place for member in family.members] for family in families(profiles, 3)]
    assert places == [[0], [1, 3], [2]]
    assert families(profiles, 2) is None


def test_mean_and_spread_need_two_values():
    mean, spread = mean_and_spread(np.array([[1, 5, np.nan], [3, np.nan, np.nan]]))
    assert mean == pytest.approx([2, np.nan, np.nan], nan_ok=True)
    assert spread == pytest.approx([2**0.5, np.nan, np.nan], nan_ok=True)
