"""Train the head for B of every heavy atom, on the frozen encoder.

Takes about seven minutes on one core, and 3 GB. Afterwards run `training.methyl_head`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .datasets.atom_examples import ATOM_INPUTS, RESIDUE_INPUTS, make_atom_example
from .datasets.examples import Example, Recipe
from .datasets.folder import arguments
from .datasets.parallel import parallel
from .datasets.xray import read_entry, structure_rows
from .fit.export import exported, save_weights
from .fit.loop import band_loss
from .fit.optimiser import Optimiser, schedule
from .fit.pool import Batch, chain_mean
from .networks.atoms import AtomHead

# The share of the entries that each recipe is applied to.
MIXTURE = {
    Recipe(): 0.75,
    Recipe(noise=0.3, seed=1): 0.25,
    Recipe(crystal=True): 1.0,
    Recipe(crystal=True, noise=0.2, seed=2): 0.3,
    Recipe("backbone", noise=0.1, seed=3): 0.05,
    Recipe("trace", noise=0.1, seed=4): 0.05,
}
# Each has its own stretch of the band.
CHECKS = {
    "atoms": Recipe(),
    "crystal": Recipe(crystal=True),
    "backbone": Recipe("backbone"),
    "trace": Recipe("trace"),
}
EPOCHS, CHAINS_IN_A_BATCH, RATE, DECAY = 3, 4, 4e-3, 0.1
SIDE_TASKS = 0.3  # the weight of each


def _examples(job: tuple[dict[str, Any], list[Recipe]]) -> list[Example | None]:
    row, recipes = job
    entry = read_entry(row)
    return [make_atom_example(entry, recipe) for recipe in recipes]


def training_examples(rows: list[dict[str, Any]]) -> list[Example]:
    """Examples of these entries, by `MIXTURE`."""
    rng = np.random.default_rng(0)
    jobs = [
        (row, [recipe for recipe, share in MIXTURE.items() if rng.random() < share]) for row in rows
    ]
    return [example for made in parallel(_examples, jobs) for example in made if example]


def checking_examples(rows: list[dict[str, Any]]) -> dict[str, list[Example]]:
    """The examples of each of `CHECKS`."""
    made = parallel(_examples, [(row, list(CHECKS.values())) for row in rows])
    return {name: list(filter(None, found)) for name, found in zip(CHECKS, zip(*made))}


def batch_of(examples: Sequence[Example]) -> Batch:
    """Chains end to end. "chain" holds the number of each atom's chain."""
    columns = {key: np.concatenate([example[key] for example in examples]) for key in examples[0]}
    chain = np.repeat(np.arange(len(examples)), [len(example["atoms"]) for example in examples])
    first_residue = np.cumsum([0, *(len(example["residues"]) for example in examples)])
    columns.update(chain=chain, residue=columns["residue"] + first_residue[chain])
    return {key: torch.from_numpy(column) for key, column in columns.items()}


def _z_scores(raw: Tensor, chain: Tensor) -> Tensor:
    equal = torch.ones_like(raw)
    centred = raw[:, None] - chain_mean(raw[:, None], chain, equal)
    return (centred * (chain_mean(centred**2, chain, equal) + 1e-4).rsqrt())[:, 0]


def _loss(output: Tensor, batch: Batch) -> Tensor:
    raw, *side, log_half_width = output.T
    measured, *side_targets = batch["targets"].T
    z = _z_scores(raw, batch["chain"])
    loss = (z - measured) ** 2 + band_loss(z, measured, log_half_width)
    loss += 0.02 * (raw - z.detach()) ** 2  # short chains keep the raw output
    for predicted, target in zip(side, side_targets):
        loss += SIDE_TASKS * (predicted - target) ** 2
    return loss @ batch["share"] / CHAINS_IN_A_BATCH


def fit(examples: list[Example], epochs: int = EPOCHS) -> AtomHead:
    """A head trained to maximise r within each chain."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    head = AtomHead(examples[0]["residues"].shape[1], examples[0]["atoms"].shape[1])
    rate = torch.tensor(1e-6)
    optimiser = Optimiser(list(head.parameters()), rate, DECAY)
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(epochs)])
    for start in range(0, len(order), CHAINS_IN_A_BATCH):
        batch = batch_of([examples[i] for i in order[start : start + CHAINS_IN_A_BATCH]])
        rate.fill_(RATE * schedule(start / len(order)))
        head.zero_grad()
        _loss(head(batch), batch).backward()
        torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
        optimiser.step()
    return head.eval()


@torch.no_grad()
def check(head: AtomHead, examples: list[Example]) -> tuple[float, float]:
    """The mean r of the chains, and the stretch with which the band holds 80 % of their atoms."""
    correlations, ratios = [], []
    for example in examples:
        batch = batch_of([example])
        raw, *_, log_half_width = head(batch).T
        z, measured = _z_scores(raw, batch["chain"]), batch["targets"][:, 0]
        correlations.append(float((z * measured).mean()))
        ratios.append((z - measured).abs() / log_half_width.clamp(max=3).exp())
    return float(np.mean(correlations)), float(np.quantile(torch.cat(ratios).numpy(), 0.8))


def main() -> None:
    data = arguments(__doc__).parse_args().data
    head = fit(training_examples(structure_rows(data, "train")))
    arrays = {**exported(head), "residue_inputs": RESIDUE_INPUTS, "atom_inputs": ATOM_INPUTS}
    for name, examples in checking_examples(structure_rows(data, "valid")).items():
        r, arrays[f"stretch_{name}"] = check(head, examples)
        print(f"valid, {name}: r {r:.4f} over {len(examples)} chains")
    save_weights("atoms", arrays)


if __name__ == "__main__":
    main()
