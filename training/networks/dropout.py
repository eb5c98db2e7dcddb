"""Dropout from random bytes: on a CPU, torch's own takes a fifth of a training step."""

from __future__ import annotations

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """As `nn.Dropout`, with the share rounded to 256ths. Rows hold a multiple of 8 values."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.dropped = round(256 * share)

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and self.dropped):
            return x
        words = x.new_empty((len(x), x.shape[1] // 8), dtype=torch.int64)
        kept = words.random_(-(2**63), None).view(torch.uint8) >= self.dropped
        return x * (kept.to(x.dtype) * (256 / (256 - self.dropped)))
