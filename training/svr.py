"""Fit the 2013 paper's nu-SVR with libsvm: grid search, the scan over windows, the final fit.

libsvm's time is quadratic in the residues, so each machine sees a sample of them. The shipped
model is the mean of several machines, which is again one RBF machine.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np
from sklearn.model_selection import GroupKFold
from sklearn.svm import NuSVR

from flexcore.models.b import svr
from flexcore.models.weights import Weights
from flexcore.profiles.correlation import pearson

from .datasets.folder import arguments
from .datasets.xray import Chain, read_chains
from .fit.export import save_weights

WINDOW = 15
NU, TOLERANCE = 0.5, 0.01
C_GRID, GAMMA_GRID = (0.25, 1, 4), (0.001, 0.003, 0.009)
SEARCH_RESIDUES, FINAL_RESIDUES, MACHINES = 8000, 20000, 8


def fit(windows: np.ndarray, z: np.ndarray, c: float, gamma: float) -> Weights:
    """One machine. libsvm gets the RBF kernel ready-made, which is many times faster."""
    tables = svr.Machine(
        {"support": windows, "gamma": np.array(gamma), "coefficients": z, "intercept": np.array(0)}
    )
    gram = np.empty((len(z), len(z)))
    for start in range(0, len(z), 256):
        gram[start : start + 256] = tables.kernel[tables.differences(windows[start : start + 256])]
    fitted = NuSVR(nu=NU, C=c, kernel="precomputed", tol=TOLERANCE).fit(gram, z)
    return {
        "support": windows[fitted.support_].astype(np.uint8),
        "coefficients": fitted.dual_coef_[0],
        "intercept": fitted.intercept_[0],
        "gamma": np.array(gamma),
    }


def mean_machine(machines: Sequence[Weights]) -> Weights:
    return {
        "support": np.concatenate([m["support"] for m in machines]),
        "coefficients": np.concatenate([m["coefficients"] for m in machines]) / len(machines),
        "intercept": np.array(np.mean([m["intercept"] for m in machines])),
        "gamma": machines[0]["gamma"],
    }


def sample(chains: Sequence[Chain], width: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    windows = np.concatenate(
        [svr.windows(chain.sequence, width).astype(np.uint8) for chain in chains]
    )
    rows = np.random.default_rng(0).permutation(len(windows))[:size]
    return windows[rows], np.concatenate([chain.z for chain in chains])[rows]


def mean_r(parameters: Weights, chains: Sequence[Chain]) -> float:
    machine = svr.Machine(parameters)
    return float(
        np.mean([pearson(machine(svr.windows(c.sequence, machine.width)), c.z) for c in chains])
    )


def cross_validated(chains: Sequence[Chain], width: int, c: float, gamma: float) -> float:
    """Five folds that keep each family of proteins together."""
    scores = []
    for inside, outside in GroupKFold(5).split(chains, groups=[chain.family for chain in chains]):
        machine = fit(*sample([chains[i] for i in inside], width, SEARCH_RESIDUES), c, gamma)
        scores.append(mean_r(machine, [chains[i] for i in outside[::10]]))
    print(f"window {width:2}  C {c:<5} gamma {gamma:.4f}  r {np.mean(scores):.3f}", flush=True)
    return float(np.mean(scores))


def main() -> None:
    data = arguments(__doc__).parse_args().data
    chains = read_chains(data, "train")
    c, gamma = max(product(C_GRID, GAMMA_GRID), key=lambda p: cross_validated(chains, WINDOW, *p))
    for width in range(3, 22, 2):
        cross_validated(chains, width, c, gamma * WINDOW / width)
    parts = (np.split(a, MACHINES) for a in sample(chains, WINDOW, MACHINES * FINAL_RESIDUES))
    machine = mean_machine([fit(windows, z, c, gamma) for windows, z in zip(*parts)])
    print("valid r", mean_r(machine, read_chains(data, "valid")))
    save_weights("svr", machine)


if __name__ == "__main__":
    main()
