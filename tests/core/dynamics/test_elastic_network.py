"""The solvers, against dense linear algebra."""

import numpy as np
import pytest
from scipy.linalg import eigh, null_space

from flexcore.dynamics import covariance
from flexcore.dynamics.covariance import Covariance, fluctuations, notes_on
from flexcore.dynamics.lanczos import largest_eigenpairs
from flexcore.dynamics.modes import modes_by_molecule
from flexcore.dynamics.network import build_network
from tests.motion_inputs import subspace_overlap
from tests.support import molecule


@pytest.fixture(scope="module")
def network():
    return build_network(molecule("il2").structure)


def dense_hessian(network):
    count = len(network.xyz)
    hessian = np.zeros((count, 3, count, 3))
    for (i, j), stiffness in zip(network.pairs, network.stiffness):
        line = network.xyz[j] - network.xyz[i]
        block = stiffness * np.outer(line, line) / (line @ line)
        for a, b, sign in ((i, i, 1), (j, j, 1), (i, j, -1), (j, i, -1)):
            hessian[a, :, b] += sign * block
    return hessian.reshape(3 * count, -1)


def test_fluctuations_are_those_of_the_pseudo_inverse_after_a_weighted_fit(network):
    hessian, weight = dense_hessian(network), np.repeat(network.weight, 3)
    assert np.ptp(weight) > 0.3
    rigid = null_space(hessian, 1e-10)
    weighted = rigid.T * weight
    fit = np.eye(len(hessian)) - rigid @ np.linalg.solve(weighted @ rigid, weighted)
    expected = np.diag(fit @ np.linalg.pinv(hessian, 1e-10, hermitian=True) @ fit.T)
    assert fluctuations(network) ** 2 == pytest.approx(expected.reshape(-1, 3).sum(1), rel=1e-3)


def test_modes_and_shares_are_those_of_the_mass_weighted_problem(network):
    values, vectors = eigh(dense_hessian(network), np.diag(np.repeat(network.weight, 3)))
    (modes,) = modes_by_molecule(network, 12)
    assert modes.variances == pytest.approx(1 / values[6:18], rel=1e-3)
    assert modes.total == pytest.approx(np.sum(1 / values[6:]), rel=1e-3)
    for count in (1, 12):
        assert subspace_overlap(modes.fields[:count], vectors.T[: 6 + count]) > 0.9999


@pytest.mark.parametrize("size", [12, 13, 500])
def test_equal_eigenvalues_are_all_found(size):
    spectrum = np.r_[[9.0] * 5, [4.0] * 3, 1 / np.arange(1, size - 7)]
    values, vectors = largest_eigenpairs(lambda x: spectrum[:, None] * x, size, 10)
    assert values == pytest.approx(spectrum[:10])
    assert vectors.T @ vectors == pytest.approx(np.eye(10), abs=1e-8)


def test_rigid_blocks_come_close_to_the_exact_answer(monkeypatch):
    network = build_network(molecule("1tii").structure)
    exact, (exact_modes,) = fluctuations(network), modes_by_molecule(network, 10)
    assert not notes_on(network, network.molecule)
    monkeypatch.setattr(covariance, "MOST_EXACT", 900)
    rough, (rough_modes,) = fluctuations(network), modes_by_molecule(network, 10)
    assert "rigid blocks" in notes_on(network, network.molecule)[0]
    assert 0.85 < np.corrcoef(np.log(exact), np.log(rough))[0, 1] < 0.9999
    assert np.median(rough / exact) == pytest.approx(1, abs=0.2)
    assert subspace_overlap(exact_modes.fields[:3], rough_modes.fields) > 0.9


def test_a_push_on_the_whole_molecule_deforms_nothing(network):
    push = network.weight[:, None, None] * np.eye(3)
    assert np.abs(Covariance(network).respond(push)).max() < 1e-6
