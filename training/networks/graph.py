"""The structure network in torch. `flexcore.models.encoder` is its numpy twin."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from flexcore.features.graph import CHAIN_FEATURES, EDGE_FEATURES, NEIGHBOURS, RELATIONS
from flexcore.structure.chemistry import LETTERS

from ..datasets.examples import TARGETS
from ..fit.device import working_type
from ..fit.pool import Batch, chain_mean, rms_norm
from .dropout import Dropout


class Shape(NamedTuple):
    width: int = 80
    edge: int = 32
    message: int = 48
    local_layers: int = 4  # these know nothing of chains, and S² is read from them
    chain_layers: int = 2
    dropout: float = 0.1
    masking: float = 0.0  # the share of edges and of residue types hidden in training


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.own = nn.Linear(shape.width, shape.message)
        self.send = nn.Linear(shape.width, shape.message, bias=False)
        self.edge = nn.Linear(shape.edge, shape.message, bias=False)
        self.up = nn.Linear(shape.width + shape.message, 2 * shape.width)
        self.down = nn.Linear(2 * shape.width, shape.width)
        self.dropout = Dropout(shape.dropout)
        nn.init.zeros_(self.down.weight)

    def forward(self, state: Tensor, edges: Tensor, neighbour: Tensor, weight: Tensor) -> Tensor:
        x = rms_norm(state).to(edges.dtype)
        others = self.send(x).index_select(0, neighbour).view(len(x), NEIGHBOURS, -1)
        messages = (others + self.own(x)[:, None] + self.edge(edges)).relu()
        hidden = self.up(torch.cat([x, _gathered(messages, weight)], 1)).relu()
        return state + self.down(self.dropout(hidden))


def _gathered(messages: Tensor, weight: Tensor) -> Tensor:
    return (messages * weight).sum(1, dtype=messages.dtype)


class GraphNetwork(nn.Module):
    """Message passing between residues; the last layers also know each residue's chain."""

    def __init__(self, features: int, shape: Shape) -> None:
        super().__init__()
        self.masking, width = shape.masking, shape.width
        self.node_in = nn.Linear(features, width)
        self.conditions = nn.Linear(3, width, bias=False)
        self.edge_in = nn.Linear(EDGE_FEATURES + RELATIONS, shape.edge, bias=False)
        self.edge_mix = nn.Linear(shape.edge, shape.edge)
        self.edge_out = nn.Linear(shape.edge, width, bias=False)
        self.local_layers = nn.ModuleList(Layer(shape) for _ in range(shape.local_layers))
        self.local_up = nn.Linear(width, width)
        self.local_down = nn.Linear(width, len(TARGETS) - 2)
        self.chain_in = nn.Linear(width + CHAIN_FEATURES, width)
        self.chain_layers = nn.ModuleList(Layer(shape) for _ in range(shape.chain_layers))
        self.chain_up = nn.Linear(2 * width, width)
        self.chain_down = nn.Linear(width, 3)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The `TARGETS` and the log half-width of the band; and the local layers' last state."""
        dtype = working_type()
        nodes, weight = batch["nodes"].to(dtype), (batch["weight"][..., None] / 4).to(dtype)
        if self.training and self.masking:
            weight = functional.dropout(weight, self.masking)
            shown = torch.rand_like(nodes[:, :1]) > self.masking
            nodes = torch.cat([nodes[:, : len(LETTERS)] * shown, nodes[:, len(LETTERS) :]], 1)
        relation = batch["relation"][..., None] == torch.arange(RELATIONS, device=weight.device)
        edges = self.edge_in(torch.cat([batch["edges"].to(dtype), relation.to(dtype)], 2)).relu()
        edges, neighbour = self.edge_mix(edges).relu(), batch["neighbour"].flatten()
        state = self.node_in(nodes) + self.conditions(batch["conditions"])
        state = (state + self.edge_out(_gathered(edges, weight))).float()
        for layer in self.local_layers:
            state = layer(state, edges, neighbour, weight)
        hidden = rms_norm(state)
        local = self.local_down(self.local_up(hidden).relu())

        pooled = chain_mean(hidden, batch["chain"], batch["packing"])
        state = state + self.chain_in(torch.cat([pooled, batch["place"]], 1))
        for layer in self.chain_layers:
            state = layer(state, edges, neighbour, weight)
        state = rms_norm(state)
        pooled = chain_mean(state, batch["chain"], batch["packing"])
        out = self.chain_down(self.chain_up(torch.cat([state, pooled], 1)).relu())
        return torch.cat([out[:, :2], local, out[:, 2:]], 1).float(), hidden
