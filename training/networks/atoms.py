"""The per-atom head in torch. `flexcore.models.atom_head` is its numpy twin."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from flexcore.models.atom_head import OUTPUTS, TYPICAL_ATOMS
from flexcore.structure.side_chains import ATOM_TYPES, OTHER_TYPE

from ..fit.pool import Batch

HIDDEN_TYPES = 0.03  # the share of atoms that training passes off as those of modified residues


class AtomHead(nn.Module):
    """Each atom reads its residue, the residue gathers its atoms, and they read it again."""

    def __init__(self, residue_inputs: int, atom_inputs: int, width: int = 64) -> None:
        super().__init__()
        self.residue_in = nn.Linear(residue_inputs, 2 * width)
        self.to_atoms = nn.Linear(2 * width, width, bias=False)
        self.atom_in = nn.Linear(atom_inputs, width, bias=False)
        self.types = nn.Linear(len(ATOM_TYPES), width, bias=False)
        self.gather = nn.Linear(3 * width, 2 * width)
        self.back = nn.Linear(2 * width, width)
        self.up = nn.Linear(width, width, bias=False)
        self.down = nn.Linear(width, width, bias=False)
        self.out = nn.Linear(width, len(OUTPUTS))
        nn.init.zeros_(self.out.weight)

    def forward(self, batch: Batch) -> Tensor:
        """The `OUTPUTS` of each atom."""
        residue, types = batch["residue"].long(), batch["type"].long()
        if self.training:
            types = types.masked_fill(torch.rand(len(types)) < HIDDEN_TYPES, OTHER_TYPE)
        context = self.residue_in(batch["residues"].float()).relu()
        state = self.atom_in(batch["atoms"].float()) + self.types.weight.T.index_select(0, types)
        state = (state + self.to_atoms(context).index_select(0, residue)).relu()
        added = state.new_zeros(len(context), state.shape[1]).index_add_(0, residue, state)
        context = self.gather(torch.cat([context, added / TYPICAL_ATOMS], 1)).relu()
        hidden = (self.up(state) + self.back(context).index_select(0, residue)).relu()
        change, others = self.out((state + self.down(hidden)).relu()).tensor_split([1], 1)
        return torch.cat([batch["residue_b"][residue] + change, others], 1)
