"""The solvers, against dense linear algebra."""

import numpy as np
import pytest
from scipy.linalg import eigh, null_space
from scipy.sparse import bsr_matrix
from scipy.spatial.distance import cdist

from flexcore import FlexError, progress
from flexcore.dynamics import covariance
from flexcore.dynamics.covariance import Covariance, fluctuations, notes_on
from flexcore.dynamics.factors import Factors
from flexcore.dynamics.lanczos import largest_eigenpairs
from flexcore.dynamics.modes import modes_by_molecule
from flexcore.dynamics.network import build_network
from flexcore.dynamics.rigid import compact_blocks
from flexcore.structure.atoms import Atoms
from tests.motion_inputs import of_atoms, subspace_overlap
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
    values, vectors = eigh(dense_hessian(network), np.diag(np.repeat(network.weight**2, 3)))
    (modes,) = modes_by_molecule(network, 12)
    assert modes.variances == pytest.approx(1 / values[6:18], rel=1e-3)
    assert modes.total == pytest.approx(np.sum(1 / values[6:]), rel=1e-3)
    for count in (1, 12):
        assert subspace_overlap(modes.fields[:count], vectors.T[: 6 + count]) > 0.9999


@pytest.mark.parametrize("spread", [1, 15, 300])
def test_factors_invert_whether_all_few_or_no_points_are_coupled(spread):
    rng = np.random.default_rng(0)
    xyz, noise = rng.uniform(0, spread, (100, 3)), rng.normal(size=(300, 300))
    dense = np.kron(cdist(xyz, xyz) < 4, np.ones((3, 3))) * (noise + noise.T)
    factors = Factors(bsr_matrix(dense, blocksize=(3, 3)), xyz, shift=60)
    inverse = np.linalg.inv(dense + 60 * np.eye(300))
    assert factors.solve(noise[:, :2]) == pytest.approx(inverse @ noise[:, :2])
    diagonal = np.einsum("iaib->iab", inverse.reshape(100, 3, 100, 3))
    assert factors.inverse_blocks() == pytest.approx(diagonal)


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
    shares = [modes.variances[0] / modes.total for modes in (exact_modes, rough_modes)]
    assert 0.8 < shares[1] / shares[0] < 1.7


def test_scattered_ions_make_no_rigid_block_that_would_brace_the_whole():
    toxin = molecule("1tii")
    places = toxin.structure.xyz[toxin.structure.name == "NZ"][::4] + 1.5
    labels = [("1tii", "", "I", str(number), "ZN") for number in range(len(places))]
    salted = of_atoms(
        toxin.atoms, Atoms.from_rows(labels, [("ZN", "ZN", "")] * len(places), places)
    )
    network = build_network(salted.structure)
    block = compact_blocks(network.xyz, network.chain, 12)
    assert len(block) > len(toxin.structure) + 3
    for ion in range(len(toxin.structure), len(block)):
        assert cdist(network.xyz[[ion]], network.xyz[block == block[ion]]).max() < 30


def test_progress_only_rises(network):
    for work in (lambda: fluctuations(network), lambda: modes_by_molecule(network, 10)):
        seen = []
        with progress.listening(seen.append):
            work()
        assert len(seen) > 5 and np.all(np.diff(seen) >= 0) and seen[-1] <= 1


def test_a_network_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("flexcore.dynamics.network.MOST_NODES", 100)
    with pytest.raises(FlexError, match="126 residues is past"):
        build_network(molecule("il2").structure)


def test_a_push_on_the_whole_molecule_deforms_nothing(network):
    push = network.weight[:, None, None] * np.eye(3)
    assert np.abs(Covariance(network).respond(push)).max() < 1e-6
