"""Finished networks are kept, so that an interrupted run goes on from the last one."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

from flexcore.files import replacing

from .device import DEVICE

Network = TypeVar("Network", bound=nn.Module)


def trained_once(path: Path, network: Network, train: Callable[[Network], nn.Module]) -> Network:
    """The network with the weights saved at `path`, which `train` makes if there are none."""
    if not path.exists():
        state = train(network).state_dict()
        with replacing(path) as temporary:
            torch.save(state, temporary)
    network.load_state_dict(torch.load(path, DEVICE))
    return network.to(DEVICE).eval().requires_grad_(False)
