"""Per-residue examples, served as batches of whole proteins."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from .device import DEVICE

BATCH = 8192  # residues
Batch = dict[str, Tensor]


class Pool:
    """Examples end to end in device memory. `groups` lists those of each recipe."""

    def __init__(self, examples: Iterable[tuple[int, dict[str, np.ndarray]]]) -> None:
        """From pairs of a recipe's number and an example, moved to the device as they come."""
        parts: dict[str, list[Tensor]] = {}
        sizes, recipes = [], []
        stream = iter(examples)
        while chunk := list(islice(stream, 128)):
            recipes += [recipe for recipe, _ in chunk]
            sizes += [len(example["chain"]) for _, example in chunk]
            for key in chunk[0][1]:
                joined = np.concatenate([example[key] for _, example in chunk])
                parts.setdefault(key, []).append(torch.from_numpy(joined).to(DEVICE))
        self.columns = {key: torch.cat(parts.pop(key)) for key in list(parts)}
        self.groups = [np.flatnonzero(np.equal(recipes, r)) for r in range(max(recipes) + 1)]
        self.sizes = np.array(sizes)
        self.starts = np.cumsum(sizes) - sizes

    def plan(self, examples: np.ndarray) -> Tensor:
        """Equal batches; each row has its place in the pool, its example's start, 1 if real."""
        sizes, position, used = self.sizes[examples], np.zeros(len(examples), int), 0
        for i, size in enumerate(sizes):
            position[i] = used if used % BATCH + size <= BATCH else -(-used // BATCH) * BATCH
            used = position[i] + size
        start, first, size = (
            torch.as_tensor(a, device=DEVICE) for a in (self.starts[examples], position, sizes)
        )
        example = torch.repeat_interleave(size)
        within = torch.arange(len(example), device=DEVICE) - (size.cumsum(0) - size)[example]
        plan = torch.zeros((-(-used // BATCH) * BATCH, 3), dtype=torch.long, device=DEVICE)
        real = [start[example] + within, first[example] % BATCH, torch.ones_like(within)]
        plan[first[example] + within] = torch.stack(real, 1)
        return plan.view(-1, BATCH, 3)

    def batch(self, plan: Tensor) -> Batch:
        rows, first, real = plan.unbind(1)
        batch = {key: column[rows] for key, column in self.columns.items()}
        if "neighbour" in batch:
            batch["neighbour"] = batch["neighbour"] + first[:, None]
        batch["chain"] = batch["chain"] + first
        for key in ("labelled", "loose", "packing"):
            batch[key] = batch[key] * real
        return batch


def chain_mean(values: Tensor, chain: Tensor, weight: Tensor) -> Tensor:
    """The weighted mean of each residue's chain; `chain` is the row of its first residue."""
    weighted = torch.cat([values.float() * weight[:, None], weight[:, None]], 1)
    sums = torch.zeros_like(weighted).index_add_(0, chain, weighted).index_select(0, chain)
    return sums[:, :-1] / sums[:, -1:].clamp(min=1e-6)


def rms_norm(x: Tensor) -> Tensor:
    return torch.nn.functional.rms_norm(x, x.shape[-1:], eps=1e-5)
