"""Fine-tune the B network's encoder on solution data. Takes about four minutes on one core.

No measured order parameter is used, nor the shifts of any relative of a protein that has them.
Afterwards run `training.s2_head`, which depends on it.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from flexcore.models import weights
from flexcore.profiles.correlation import pearson

from .datasets.folder import arguments
from .datasets.solution_examples import TASKS, Example, read_examples
from .fit.export import save_weights
from .fit.optimiser import Optimiser, schedule
from .fit.pool import Batch
from .networks.solution import SolutionNetwork

# Longer or faster training fits the shifts no better, and measured S² worse.
EPOCHS, RATE, DECAY = 7, 1.3e-3, 0.05
BATCH = 2000  # residues
_ROW_NUMBERS = ("neighbour", "chain", "before", "after")
_YES_OR_NO = torch.tensor([task.is_yes_or_no for task in TASKS.values()])
_OWN_LEVEL = torch.tensor([task.has_own_level for task in TASKS.values()])


def batch_of(examples: Sequence[dict[str, np.ndarray]]) -> Batch:
    """Examples end to end; `example` says which each row is from."""
    sizes = np.array([len(example["chain"]) for example in examples])
    starts = np.cumsum(sizes) - sizes
    batch = {"example": np.repeat(np.arange(len(sizes)), sizes)}
    for key in examples[0]:
        parts = [e[key] + s if key in _ROW_NUMBERS else e[key] for e, s in zip(examples, starts)]
        batch[key] = np.concatenate(parts)
    return {key: torch.from_numpy(column) for key, column in batch.items()}


def _epoch(examples: Sequence[Example], rng: np.random.Generator) -> list[list[dict]]:
    drawn = [e.arrays for e in examples if rng.random() < e.chance]
    batches: list[list[dict]] = [[]]
    for index in rng.permutation(len(drawn)):
        if sum(len(arrays["chain"]) for arrays in batches[-1]) > 0.95 * BATCH:
            batches.append([])
        batches[-1].append(drawn[index])
    return batches


def _loss(outputs: Tensor, batch: Batch) -> Tensor:
    targets, importance, example = batch["targets"], batch["importance"], batch["example"]

    def by_example(values: Tensor) -> Tensor:
        return torch.zeros_like(values).index_add_(0, example, values)[example]

    # Referencing and missing nuclei shift all of a set's values, so half of that is forgiven.
    level = by_example(importance * (outputs - targets)) / (by_example(importance) + 1)
    levelled = outputs - 0.5 * _OWN_LEVEL * level
    errors = torch.where(
        _YES_OR_NO,
        functional.binary_cross_entropy_with_logits(outputs, targets, reduction="none"),
        functional.huber_loss(levelled, targets, reduction="none", delta=2.0),
    )
    return 2 * (importance * errors).sum() / BATCH


def fine_tune(examples: Sequence[Example], epochs: int = EPOCHS) -> SolutionNetwork:
    """Train from the shipped B network, and return the running average of the weights."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    network = SolutionNetwork(weights.load("structure"), len(TASKS))
    average = copy.deepcopy(network).eval().requires_grad_(False)
    trained, averaged = (list(n.shipped().parameters()) for n in (network, average))
    rate = torch.tensor(0.0)
    optimiser = Optimiser(trained, rate, DECAY)
    steps = [batch for _ in range(epochs) for batch in _epoch(examples, rng)]
    for done, drawn in enumerate(steps, 1):
        rate.fill_(RATE * schedule(done / len(steps)))
        batch = batch_of(drawn)
        network.zero_grad()
        _loss(network(batch), batch).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        with torch.no_grad():
            torch._foreach_lerp_(averaged, trained, 0.02)
    return average


def score(network: SolutionNetwork, examples: Sequence[Example]) -> dict[str, float]:
    """Mean r within the examples, for each task that has values."""
    found: dict[str, list[float]] = {name: [] for name in TASKS}
    for arrays, _ in examples:
        outputs = network(batch_of([arrays])).numpy()
        columns = zip(TASKS, outputs.T, arrays["targets"].T, arrays["importance"].T > 0)
        for name, output, target, known in columns:
            if known.sum() > 20:
                found[name].append(pearson(output[known], target[known]))
    return {name: round(float(np.mean(r)), 3) for name, r in found.items() if r}


def main() -> None:
    data, rng = arguments(__doc__).parse_args().data, np.random.default_rng(0)
    network = fine_tune(list(read_examples(data, "train", rng)))
    print("r on valid:", score(network, list(read_examples(data, "valid", rng))))
    names = {"inputs": weights.load("structure")["inputs"], "outputs": np.array(list(TASKS))}
    save_weights("s2_encoder", {**network.weights(), **names})


if __name__ == "__main__":
    main()
