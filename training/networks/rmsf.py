"""The RMSF head in torch. `flexcore.models.rmsf.network.apply_head` is its numpy twin."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from flexcore.models.rmsf.network import CEILING

WIDTH = 32
DROPOUT = 0.2
GAIN = 0.3  # keeps the learnt factor near 1 at the start


class RmsfHead(nn.Module):
    """A power of the elastic network's fluctuation, times a factor from one hidden layer."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.up, self.down = nn.Linear(features, WIDTH), nn.Linear(WIDTH, 1)
        self.dropout = nn.Dropout(DROPOUT)
        self.power = nn.Parameter(torch.tensor(0.5))

    def forward(self, inputs: Tensor, log_swing: Tensor) -> Tensor:
        """RMSF in Å, from shapes (residues, features) and (residues,)."""
        factor = GAIN * self.down(self.dropout(self.up(inputs).relu()))[:, 0]
        return CEILING * torch.tanh(torch.exp(factor + self.power * log_swing) / CEILING)


def merged(heads: Sequence[RmsfHead]) -> dict[str, np.ndarray]:
    """The weights of one wide head that gives the geometric mean of `heads`, for flexcore."""
    with torch.no_grad():
        arrays = {
            "up.weight": torch.cat([head.up.weight for head in heads]).T,
            "up.bias": torch.cat([head.up.bias for head in heads]),
            "down.weight": torch.cat([head.down.weight.T for head in heads]) * GAIN / len(heads),
            "down.bias": torch.stack([head.down.bias for head in heads]).mean(0) * GAIN,
            "power": torch.stack([head.power for head in heads]).mean(),
        }
    return {name: array.numpy().copy() for name, array in arrays.items()}
