"""The sequence network in torch. `flexcore.models.b.convolutional` is its numpy twin."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from flexcore.models.b.convolutional import DILATIONS, PLACE_FEATURES
from flexcore.structure.chemistry import LETTERS

from ..fit.device import working_type
from ..fit.pool import Batch, rms_norm
from .dropout import Dropout

GAP = max(DILATIONS)  # empty rows after each chain, so that no window sees the next one


class Block(nn.Module):
    def __init__(self, width: int, reach: int, dropout: float) -> None:
        super().__init__()
        self.reach = reach
        self.mix = nn.Linear(3 * width, width)
        self.pool = nn.Linear(width, width, bias=False)
        self.down = nn.Linear(width, width)
        self.dropout = Dropout(dropout)
        nn.init.zeros_(self.down.weight)

    def forward(self, state: Tensor, chain: Tensor, real: Tensor, sizes: Tensor) -> Tensor:
        x = rms_norm(state) * real
        means = x.new_zeros((len(sizes), x.shape[1])).index_add_(0, chain, x) / sizes
        x = x.to(working_type())
        window = torch.cat([x.roll(self.reach, 0), x, x.roll(-self.reach, 0)], 1)
        hidden = self.mix(window) + self.pool(means).float().index_select(0, chain).to(x.dtype)
        return state + self.down(self.dropout(hidden.relu()))


class SequenceNetwork(nn.Module):
    """`mutation` is the share of residues that training swaps for a likely substitute."""

    def __init__(
        self,
        width: int,
        depth: int,
        outputs: int,
        dropout: float,
        mutation: float = 0,
        embedding: int = 0,
    ) -> None:
        super().__init__()
        self.mutation = mutation
        self.letters = nn.Linear(len(LETTERS), width, bias=False)
        self.place = nn.Linear(PLACE_FEATURES, width)
        self.embedding = nn.Linear(embedding, width, bias=False) if embedding else None
        self.blocks = nn.ModuleList(Block(width, reach, dropout) for reach in DILATIONS[:depth])
        self.dropout = Dropout(dropout)
        self.out = nn.Linear(width, outputs)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        letters = batch["letters"][:, :1]
        if self.training and self.mutation:
            substitutes = batch["letters"][:, 1:]
            draw = torch.rand(letters.shape, device=letters.device) / self.mutation
            pick = (draw.frac() * substitutes.shape[1]).long().clamp(max=substitutes.shape[1] - 1)
            letters = torch.where(draw < 1, substitutes.gather(1, pick), letters)
        one_hot = (letters == torch.arange(len(LETTERS), device=letters.device)).float()
        state = self.letters(one_hot).float() + self.place(batch["place"])
        if self.embedding is not None:
            # Each of the two ESM-2 layers at unit size.
            layers = batch["embedding"].to(working_type()).unflatten(1, (2, -1))
            state = state + self.dropout(self.embedding(rms_norm(layers).flatten(1)))
        # Chains by number, so that each one's mean is transformed once and not at every residue.
        chain = (batch["chain"] == torch.arange(len(state), device=state.device)).cumsum(0) - 1
        real = batch["packing"][:, None]
        sizes = real.new_zeros((len(state) // GAP, 1)).index_add_(0, chain, real).clamp(min=1)
        for block in self.blocks:
            state = block(state, chain, real, sizes)
        hidden = rms_norm(state)
        return self.out(hidden).float(), hidden
