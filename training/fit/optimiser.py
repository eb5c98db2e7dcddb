"""Muon for weight matrices and AdamW for the rest.

torch's own Muon reads its rate on the host, so its step cannot be recorded in a CUDA graph.
"""

from __future__ import annotations

import math
from collections import defaultdict

import torch
from torch import Tensor, nn


def schedule(done: float) -> float:
    """The share of the peak rate, when this share of training is done."""
    return min(done / 0.03, 0.51 + 0.49 * math.cos(math.pi * done))


class Optimiser:
    def __init__(self, weights: list[nn.Parameter], rate: Tensor, decay: float) -> None:
        self.rate, self.decay = rate, decay
        by_shape: dict[tuple[int, ...], list[nn.Parameter]] = defaultdict(list)
        rest: list[nn.Parameter] = []
        for weight in weights:
            is_matrix = weight.ndim > 1 and min(weight.shape[:2]) >= 24
            (by_shape[weight.shape] if is_matrix else rest).append(weight)
        self.stacks = [
            (group, torch.zeros_like(torch.stack(group).detach())) for group in by_shape.values()
        ]
        self.adam = torch.optim.AdamW(
            rest, rate, (0.9, 0.98), weight_decay=decay, fused=True, capturable=rate.is_cuda
        )

    @torch.no_grad()
    def step(self) -> None:
        self.adam.step()
        for group, momentum in self.stacks:
            gradient = torch.stack([weight.grad for weight in group])
            momentum.lerp_(gradient, 0.05)
            direction = _orthogonal(gradient.lerp(momentum, 0.95).flatten(2))
            # Scaled to the size of an Adam step, so that one rate serves both.
            update = direction.view_as(gradient) * 0.2 * max(direction.shape[1:]) ** 0.5
            update = self.rate * (update + self.decay * torch.stack(group))
            torch._foreach_sub_(list(group), list(update))


def _orthogonal(matrices: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near 1."""
    tall = matrices.shape[1] > matrices.shape[2]
    x = (matrices.mT if tall else matrices).to(
        torch.bfloat16 if matrices.is_cuda else torch.float32
    )
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-9)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return (x.mT if tall else x).float().contiguous()
