"""The loss and the training loop that the structure and sequence networks share.

A network returns its outputs and a hidden state. Its outputs are B, log B, side tasks, and last
the log half-width of the 80 % band. A side task's target is NaN where it is unknown.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from .device import DEVICE, precision, replayable
from .optimiser import Optimiser, schedule
from .pool import BATCH, Batch, Pool, chain_mean

LOOSE_Z = 4.0  # the normalised B that added tails are taught


def normalised(output: Tensor, batch: Batch) -> Tensor:
    """The first two outputs as z-scores over each chain's labelled residues."""
    centred = output[:, :2] - chain_mean(output[:, :2], batch["chain"], batch["labelled"])
    return centred * (chain_mean(centred**2, batch["chain"], batch["labelled"]) + 1e-4).rsqrt()


def _shares(batch: Batch) -> tuple[Tensor, Tensor]:
    """Weights of residues under which each chain counts by its own weight, whatever its length."""
    marked = (batch["labelled"] > 0).float()
    count = torch.zeros_like(marked).index_add_(0, batch["chain"], marked)[batch["chain"]]
    return batch["labelled"] / count.clamp(min=1), (count > 0) / count.clamp(min=1)


def band_loss(z: Tensor, measured: Tensor, log_half_width: Tensor) -> Tensor:
    """Least where the half-width is the 80th percentile of the error; it leaves `z` alone."""
    excess = (z.detach() - measured).abs() - log_half_width.clamp(max=3).exp()
    return 0.3 * torch.maximum(0.8 * excess, -0.2 * excess)


def _loss(output: Tensor, batch: Batch, trust: float) -> Tensor:
    z, targets = normalised(output, batch), batch["targets"]
    teacher = batch.get("teacher", output[:, :-1].detach())
    taught = torch.where(targets.isnan(), teacher, targets.lerp(teacher, trust))
    # Between z-scores, the mean squared error is 2 (1 - r).
    main = (z[:, 0] - taught[:, 0]) ** 2 + 0.5 * (z[:, 1] - taught[:, 1]) ** 2
    local = 0.15 * ((output[:, 2:-1] - taught[:, 2:]) ** 2).sum(1)
    band = band_loss(z[:, 0], targets[:, 0], output[:, -1])
    # Keeps the raw output on one scale from chain to chain.
    anchor = 0.02 * (output[:, 0] - z[:, 0].detach()) ** 2
    share, in_labelled_chain = _shares(batch)
    tails = 0.05 * batch["loose"] * in_labelled_chain * (z[:, 0] - LOOSE_Z) ** 2
    return ((share * (main + local + band + anchor)).sum() + tails.sum()) * (250 / BATCH)


def fit(
    network: nn.Module,
    pool: Pool,
    shares: Sequence[float],
    epochs: int,
    rate: float = 3e-3,
    decay: float = 0.1,
    trust: float = 0.0,
    seed: int = 0,
) -> nn.Module:
    """Train, and return the running average of the weights.

    Each epoch draws `shares[i]` of recipe i's examples. `trust` is the weight of the teacher's
    predictions against the measured B.
    """
    rng = np.random.default_rng(seed)
    network = network.to(DEVICE).train()
    average = copy.deepcopy(network).eval().requires_grad_(False)
    weights, averaged = list(network.parameters()), list(average.parameters())
    current_rate = torch.tensor(1e-6, device=DEVICE)
    optimiser = Optimiser(weights, current_rate, decay)
    slot = pool.plan(pool.groups[0])[0].clone()

    def step() -> None:
        network.zero_grad()
        batch = pool.batch(slot)
        with precision():
            output, _ = network(batch)
        _loss(output, batch, trust).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        with torch.no_grad():
            torch._foreach_lerp_(averaged, weights, 0.003)

    run = replayable(step)
    for epoch in range(epochs):
        drawn = [group[rng.random(len(group)) < share] for group, share in zip(pool.groups, shares)]
        plans = pool.plan(rng.permutation(np.concatenate(drawn)))
        for number, plan in enumerate(plans):
            done = (epoch + number / len(plans)) / epochs
            current_rate.fill_(rate * schedule(done))
            slot.copy_(plan)
            run()
    return average


def _mean_output(networks: Sequence[nn.Module], batch: Batch) -> Tensor:
    with precision():
        outputs = [network(batch)[0] for network in networks]
    return torch.stack([torch.cat([normalised(o, batch), o[:, 2:-1]], 1) for o in outputs]).mean(0)


@torch.no_grad()
def score(networks: Sequence[nn.Module], pool: Pool) -> list[float]:
    """Mean per-chain r of the networks' average, for each recipe."""
    scores = []
    for examples in pool.groups:
        sums = torch.zeros(2, device=DEVICE)
        for batch in map(pool.batch, pool.plan(examples)):
            mean, share = _mean_output(networks, batch), _shares(batch)[0]
            r = (share * normalised(mean, batch)[:, 0] * batch["targets"][:, 0]).sum()
            sums += torch.stack([r, share.sum()])
        scores.append(round(float(sums[0] / sums[1]), 4))
    return scores


@torch.no_grad()
def add_teacher(networks: Sequence[nn.Module], pool: Pool) -> None:
    """Store the networks' mean prediction for every example, for a smaller one to learn from."""
    teacher = torch.zeros_like(pool.columns["targets"])
    for plan in pool.plan(np.concatenate(pool.groups)):
        real = plan[:, 2] > 0
        teacher[plan[real, 0]] = _mean_output(networks, pool.batch(plan))[real]
    pool.columns["teacher"] = teacher.clamp(-20, 20)
