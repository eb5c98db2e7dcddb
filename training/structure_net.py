"""Train the structure network: six teachers, then a small student in two stages.

Takes about 15 minutes on a large GPU with 50 GB of memory, and resumes from its checkpoints.
The other networks start from it, so afterwards run the rest of the list in docs/training.md.
"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from .datasets.examples import NODE_INPUTS, Example, Recipe, make_examples
from .datasets.folder import arguments
from .datasets.parallel import parallel
from .datasets.xray import read_entry, structure_rows
from .fit.checkpoints import trained_once
from .fit.export import exported, save_weights
from .fit.loop import add_teacher, fit, score
from .fit.pool import Pool
from .networks.graph import GraphNetwork, Shape

# The share of each recipe's examples in an epoch, for three mixtures.
MIXTURES = {
    Recipe(): (0.3, 0.3, 0.06),
    Recipe(noise=0.1, tails=0.25, seed=1): (0.25, 0.2, 0.25),
    Recipe(noise=0.2, seed=2): (0.15, 0.15, 0.3),
    Recipe(noise=0.3, tails=0.15, seed=3): (0.1, 0.1, 0.3),
    Recipe(crystal=True): (1, 0.5, 0.4),
    Recipe(crystal=True, noise=0.1, seed=4): (0.5, 0.3, 0.5),
    Recipe(crystal=True, noise=0.2, seed=5): (0.5, 0.3, 0.6),
    Recipe("trace"): (0.08, 0.15, 0.15),
    Recipe("trace", noise=0.2, tails=0.25, seed=6): (0.07, 0.12, 0.12),
    Recipe("backbone", noise=0.15, tails=0.2, seed=7): (0.06, 0.05, 0.06),
    Recipe("trace", True, 0.1, seed=8): (0.15, 0.1, 0.15),
    Recipe("backbone", True, 0.1, seed=9): (0.1, 0.05, 0.1),
}
PLAIN, MORE_TRACES, MORE_NOISE = range(3)
CHECKS = [Recipe(), Recipe(crystal=True), Recipe("trace"), Recipe("backbone"), Recipe(noise=0.29)]
LARGE, STUDENT = Shape(128, 48, 64, 5, 3, 0.2, 0.1), Shape(dropout=0)


class Stage(NamedTuple):
    shape: Shape
    epochs: int
    mixture: int
    rate: float
    decay: float
    start: str = ""
    teachers: tuple[str, ...] = ()
    trust: float = 0


_TEACHERS = {
    "small-1": Stage(Shape(dropout=0.15, masking=0.1), 30, PLAIN, 5e-3, 0.2),
    "small-2": Stage(Shape(dropout=0.15, masking=0.2), 28, MORE_TRACES, 5e-3, 0.2),
    "large-1": Stage(LARGE, 36, PLAIN, 4e-3, 0.3),
    "large-2": Stage(LARGE, 20, MORE_TRACES, 4e-3, 0.3),
    "large-3": Stage(LARGE, 26, MORE_TRACES, 4e-3, 0.3),
    "large-4": Stage(LARGE, 22, MORE_TRACES, 4e-3, 0.3),
}
_SECOND = ("student", "small-2", "large-1", "large-3")
STAGES = {
    **_TEACHERS,
    "student": Stage(STUDENT, 24, PLAIN, 2e-3, 0.1, "small-1", tuple(_TEACHERS), 0.85),
    "robust": Stage(STUDENT, 20, MORE_NOISE, 1.5e-3, 0.1, "student", _SECOND, 0.8),
}


def _examples(recipes: list[Recipe], row: dict[str, Any]) -> list[Example | None]:
    return make_examples(read_entry(row), recipes)


def _pool(rows: list[dict[str, Any]], recipes: list[Recipe]) -> Pool:
    made = parallel(partial(_examples, recipes), rows)
    return Pool((r, example) for each in made for r, example in enumerate(each) if example)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--checkpoints", type=Path, default=Path("build/checkpoints"))
    args = parser.parse_args()
    args.checkpoints.mkdir(parents=True, exist_ok=True)
    train = _pool(structure_rows(args.data, "train"), list(MIXTURES))
    rows = structure_rows(args.data, "valid")
    valid = _pool([{**row, "weight": 1, "resolution": 1.7} for row in rows], CHECKS)
    networks: dict[str, GraphNetwork] = {}

    def train_stage(stage: Stage, seed: int, network: GraphNetwork) -> torch.nn.Module:
        if stage.start:
            network.load_state_dict(networks[stage.start].state_dict())
            add_teacher([networks[teacher] for teacher in stage.teachers], train)
        shares = [mixtures[stage.mixture] for mixtures in MIXTURES.values()]
        return fit(network, train, shares, stage.epochs, stage.rate, stage.decay, stage.trust, seed)

    for seed, (name, stage) in enumerate(STAGES.items()):
        torch.manual_seed(seed)
        network = GraphNetwork(train.columns["nodes"].shape[1], stage.shape)
        checkpoint = args.checkpoints / f"{name}.pt"
        networks[name] = trained_once(checkpoint, network, partial(train_stage, stage, seed))
        print(name, "valid r (alone, crystal, trace, backbone, noisy)", score([network], valid))
    # Halfway between the two stages, the weights keep the accuracy of one and most of the
    # other's tolerance of noise.
    for own, other in zip(networks["robust"].parameters(), networks["student"].parameters()):
        own.data.lerp_(other.data, 0.5)
    save_weights("structure", {**exported(networks["robust"]), "inputs": NODE_INPUTS})


if __name__ == "__main__":
    main()
