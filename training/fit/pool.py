"""Per-residue examples, served as batches of whole proteins."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from .device import DEVICE

BATCH = 8192  # residues
Batch = dict[str, Tensor]


class Pool:
    """Examples end to end in device memory. `groups` lists those of each recipe."""

    def __init__(self, groups: Iterable[list[dict[str, np.ndarray]]]) -> None:
        parts: dict[str, list[Tensor]] = {}
        sizes: list[int] = []
        self.groups = []
        for examples in groups:
            self.groups.append(np.arange(len(examples)) + len(sizes))
            sizes += [len(example["chain"]) for example in examples]
            for key in examples[0]:
                joined = np.concatenate([example[key] for example in examples])
                parts.setdefault(key, []).append(torch.from_numpy(joined).to(DEVICE))
        self.columns = {key: torch.cat(parts.pop(key)) for key in list(parts)}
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
