"""Fit the RMSF head, its band, and the scales of the textbook networks. Writes rmsf.npz.

Levels and the band come from mdCATH's simulations. NMR ensembles teach only the shape of a
profile. ATLAS is not read. It takes about a minute on one core.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from sklearn.linear_model import Ridge

from flexcore.dynamics.covariance import fluctuations
from flexcore.dynamics.network import build_network
from flexcore.features.graph import Blocks
from flexcore.models import encoder, weights
from flexcore.models.layers import joined
from flexcore.models.rmsf import network, textbook
from flexcore.profiles.confidence import plddt_of

from .datasets.folder import arguments
from .datasets.motion import Entry, read_entries
from .fit.export import save_weights
from .networks.rmsf import RmsfHead, merged

DETAILS = ("atoms", "trace")
MEMBERS, STEPS, BATCH, FOLDS = 12, 200, 16, 5
SHAPE_WEIGHT = 3.0  # of the correlation, against the relative error
ENSEMBLE_WEIGHT = 0.7
HIDDEN_WEIGHT = 0.3  # the encoder's many columns would otherwise drown the rest
THERMAL = 0.6  # Å; what the models of an NMR ensemble lack
# Cut out of their chains and kept at 320 K, some domains come apart. Their level is not a fold's.
UNFOLDING = 2.0  # Å of median RMSF


class Example(NamedTuple):
    """The labelled residues of one protein."""

    name: str
    blocks: Blocks
    rmsf: np.ndarray
    shape_weight: float
    sets_level: bool


def stays_folded(rmsf: np.ndarray) -> bool:
    """Whether a simulation's RMSF is that of a folded protein."""
    return bool(np.nanmedian(rmsf) < UNFOLDING)


def fit_entropy(entries: Iterable[Entry]) -> dict[str, Any]:
    """A ridge regression of log Neq, which five times as many domains have as have RMSF."""
    inputs, targets, order = [], [], []
    for entry in entries:
        structure, neq = entry.molecule.structure, entry.values("neq")
        known = np.isfinite(neq)
        if known.any():
            encoding = encoder.encode_structure(weights.load("structure"), structure)
            blocks = network.entropy_inputs(structure, encoding)
            order = list(blocks)
            inputs.append(joined(blocks, order)[known])
            targets.append(np.log(neq[known]))
    ridge = Ridge(100).fit(np.concatenate(inputs), np.concatenate(targets))
    return {
        "entropy_inputs": np.array(order),
        "entropy.weight": ridge.coef_[:, None].astype(np.float32),
        "entropy.bias": np.array([ridge.intercept_], np.float32),
    }


def make_example(entropy: weights.Weights, entry: Entry, simulated: bool) -> Example:
    """The head's inputs and target for a simulated domain, or for an NMR ensemble."""
    structure = entry.molecule.structure
    rmsf = entry.values("rmsf") if simulated else np.hypot(entry.values("spread_all_fit"), THERMAL)
    encoding = encoder.encode_structure(weights.load("structure"), structure)
    swing = fluctuations(build_network(structure, plddt_of(entry.molecule)))
    blocks, known = network.head_inputs(entropy, structure, encoding, swing), np.isfinite(rmsf)
    return Example(
        entry.name,
        {name: block[known] for name, block in blocks.items()},
        rmsf[known],
        shape_weight=1.0 if simulated else ENSEMBLE_WEIGHT,
        sets_level=simulated and stays_folded(rmsf),
    )


def fit_head(examples: Sequence[Example], members: int = MEMBERS) -> dict[str, Any]:
    """The weights that `network.apply_head` reads."""
    order = list(examples[0].blocks)
    columns = {name: np.concatenate([e.blocks[name] for e in examples]) for name in order}
    mean = {name: block.mean(0, keepdims=True) for name, block in columns.items()}
    deviation = {name: block.std(0, keepdims=True) + 1e-3 for name, block in columns.items()}
    deviation["hidden"] /= HIDDEN_WEIGHT
    scaling = {
        "inputs": np.array(order),
        "mean": joined(mean, order),
        "deviation": joined(deviation, order),
    }
    inputs = [network.standardised(scaling, example.blocks) for example in examples]
    return {**scaling, **merged([_fit_member(examples, inputs, seed) for seed in range(members)])}


def fit_band(examples: Sequence[Example]) -> float:
    """The share of a prediction within which 80 % of the residues of unseen domains lie."""
    names, errors = list(dict.fromkeys(example.name for example in examples)), []
    for fold in range(FOLDS):
        held_out = set(names[fold::FOLDS])
        head = fit_head([e for e in examples if e.name not in held_out], members=3)
        for example in examples:
            if example.name in held_out and example.sets_level:
                errors.append(np.abs(example.rmsf / network.apply_head(head, example.blocks) - 1))
    return float(np.quantile(np.concatenate(errors), 0.8))


def fit_scales(simulated: Sequence[Entry]) -> dict[str, float]:
    """For each textbook network, the median ratio of simulated RMSF to its fluctuation."""
    folded = [entry for entry in simulated if stays_folded(entry.values("rmsf"))]
    scales = {}
    for name, build in textbook.NETWORKS.items():
        ratios = [
            entry.values("rmsf") / np.maximum(fluctuations(build(entry.molecule.structure)), 1e-6)
            for entry in folded
        ]
        scales[f"{name}_scale"] = float(np.nanmedian(np.concatenate(ratios)))
    return scales


def _fit_member(examples: Sequence[Example], inputs: Sequence[np.ndarray], seed: int) -> RmsfHead:
    torch.manual_seed(seed)
    rng, head = np.random.default_rng(seed), RmsfHead(inputs[0].shape[1])
    layers = [*head.up.parameters(), *head.down.parameters()]
    groups = [{"params": layers, "weight_decay": 0.5}, {"params": [head.power], "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=STEPS)
    for _ in range(STEPS):
        chosen = rng.choice(len(examples), min(BATCH, len(examples)), replace=False)
        batch = [examples[i] for i in chosen]
        log_swing = _tensor([example.blocks["network"][:, 0] for example in batch])
        loss = _loss(head(_tensor([inputs[i] for i in chosen]), log_swing), batch)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return head


def _loss(predicted: torch.Tensor, batch: Sequence[Example]) -> torch.Tensor:
    """The mean over proteins of the relative error, less the weighted correlation."""
    sizes = torch.tensor([len(example.rmsf) for example in batch])
    protein = torch.repeat_interleave(sizes)
    mean = torch.nn.functional.one_hot(protein).T / sizes[:, None]
    target = _tensor([example.rmsf for example in batch])
    a, b = (values - (mean @ values)[protein] for values in (predicted, target))
    r = mean @ (a * b) / torch.sqrt((mean @ a**2) * (mean @ b**2))
    error = mean @ (predicted / target - 1).abs()
    level = torch.tensor([float(example.sets_level) for example in batch])
    shape = torch.tensor([example.shape_weight for example in batch])
    return (level * error - SHAPE_WEIGHT * shape * r).mean()


def _tensor(parts: Sequence[np.ndarray]) -> torch.Tensor:
    return torch.from_numpy(np.concatenate(parts, dtype=np.float32))


def main() -> None:
    """Fit everything, and replace the shipped weights."""
    data = arguments(__doc__).parse_args().data
    # The list leaves out the homologues of ATLAS's valid and test.
    domains = list(read_entries(data, "mdcath", ["train"]))
    ensembles = list(read_entries(data, "ensembles", ["train", "valid", "test"]))
    simulated = [entry for entry in domains if np.isfinite(entry.values("rmsf")).any()]
    entropy = fit_entropy(domains)
    examples = [
        make_example(entropy, entry.with_detail(detail), entries is simulated)
        for entries in (simulated, ensembles)
        for entry in entries
        for detail in DETAILS
    ]
    numbers = {"band": fit_band(examples), **fit_scales(simulated)}
    save_weights("rmsf", {**entropy, **fit_head(examples), **numbers})
    folded = sum(stays_folded(entry.values("rmsf")) for entry in simulated)
    print(
        f"{len(simulated)} simulations, of which {folded} stay folded; {len(ensembles)} ensembles"
    )
    print(", ".join(f"{name} {value:.3f}" for name, value in numbers.items()))


if __name__ == "__main__":
    main()
