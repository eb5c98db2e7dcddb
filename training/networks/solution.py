"""The encoder with outputs for solution data. `flexcore.models.s2.solution` is its numpy twin."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from flexcore.models.s2.solution import STRIDES, window_means
from flexcore.models.weights import Weights

from ..fit.export import exported
from ..fit.pool import Batch
from .graph import GraphNetwork, Shape

ALONG, HIDDEN = 16, 96
_ENCODER = ("node_in", "edge_in", "edge_mix", "edge_out", "local_layers")
_OWN = ("along", "up", "down")


class SolutionNetwork(nn.Module):
    """Starts from the `weights` that it has in common with a shipped network."""

    def __init__(self, weights: Weights, outputs: int) -> None:
        super().__init__()
        shape = Shape(chain_layers=0, dropout=0, masking=0.1)
        self.encoder = GraphNetwork(len(weights["node_in.weight"]), shape)
        self.along = nn.Linear(shape.width, ALONG)
        self.up = nn.Linear(shape.width + (2 + len(STRIDES)) * ALONG, HIDDEN)
        self.down = nn.Linear(HIDDEN, outputs)
        self.down.weight.data *= 0.1
        shipped = self.shipped()
        known = {k: torch.tensor(weights[k].T) for k in shipped.state_dict() if k in weights}
        shipped.load_state_dict(known, strict=False)

    def shipped(self) -> nn.Module:
        """The layers that the outputs depend on, under the names that flexcore reads."""
        layers = {name: getattr(self.encoder, name) for name in _ENCODER}
        return nn.ModuleDict({**layers, **{name: getattr(self, name) for name in _OWN}})

    def weights(self) -> Weights:
        return exported(self.shipped())

    def forward(self, batch: Batch) -> Tensor:
        """The standardised outputs, shape (residues, outputs)."""
        _, state = self.encoder(batch)
        along, before, after = self.along(state), batch["before"], batch["after"]
        parts = [state, along[before[:, 0]], along[after[:, 0]]]
        return self.down(self.up(torch.cat(parts + window_means(along, before, after), 1)).relu())
