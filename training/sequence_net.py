"""Train the head on ESM-2, then distil it into the `sequence` network.

On two recent cores, embedding takes 25 minutes and training 40. The embeddings fill 5 GB of the
cache folder. An interrupted run keeps them and its finished networks; delete those to train anew.
"""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.lib.format import open_memmap
from scipy.special import softmax

from flexcore.api import predict_b
from flexcore.features import dssp, surface
from flexcore.models import weights
from flexcore.models.b import convolutional, language_model
from flexcore.profiles.normalisation import normalised
from flexcore.structure.chemistry import LETTERS
from flexcore.structure.sequences import codes

from .datasets.folder import arguments
from .datasets.parallel import parallel
from .datasets.xray import Chain, labelled_molecule, read_chains, structure_rows
from .fit.checkpoints import trained_once
from .fit.device import DEVICE, HAS_BFLOAT16
from .fit.export import exported, save_weights
from .fit.loop import add_teacher, fit, score
from .fit.pool import Pool
from .networks.convolutional import GAP, SequenceNetwork

SIDE_TASKS = ("exposure", "helix", "sheet", "B from structure")
SUBSTITUTES = 6
COMPONENTS = 8  # of the head's hidden state, which the student also learns to predict


class Plan(NamedTuple):
    width: int
    depth: int
    dropout: float
    epochs: int
    rate: float
    decay: float
    mutation: float = 0
    trust: float = 0


HEADS = [
    Plan(96, 4, 0.2, 6, 2e-3, 0.3),
    Plan(96, 6, 0.3, 6, 4e-3, 0.3),
    Plan(96, 2, 0.2, 5, 3e-3, 0.5),
    Plan(96, 2, 0.3, 5, 4e-3, 0.9),
]
STUDENTS = [
    Plan(96, 10, 0.1, 20, 4e-3, 0.2, 0.3, 0.6),
    Plan(128, 8, 0.15, 40, 4e-3, 0.2, 0.2, 0.75),
]


@functools.cache  # once in each worker
def _store_in_bfloat16() -> None:
    for module in language_model.load("")[1].esm.encoder.modules():
        if isinstance(module, torch.nn.Linear):
            module.bfloat16()


def _embed_in_worker(sequence: str) -> np.ndarray:
    """ESM-2's states, in bfloat16 where that is faster: they are then under 1 % off."""
    torch.set_num_threads(1)
    if not HAS_BFLOAT16:
        return language_model.embed(sequence)
    _store_in_bfloat16()
    with torch.autocast("cpu", torch.bfloat16):
        return language_model.embed(sequence)


def _spans(chains: list[Chain]) -> list[slice]:
    """Each chain's rows in a pool."""
    ends = np.cumsum([len(chain.sequence) + GAP for chain in chains]) - GAP
    return [slice(end - len(chain.sequence), end) for chain, end in zip(chains, ends)]


def embeddings(chains: list[Chain], path: Path) -> np.ndarray:
    """ESM-2's states for every row of a pool of these chains, mapped from a file."""
    spans = _spans(chains)
    shape = (int(spans[-1].stop) + GAP, len(language_model.LAYERS) * language_model.WIDTH)
    states = open_memmap(path, "r+" if path.exists() else "w+", np.float16, shape)
    if states.shape != shape:
        raise SystemExit(f"{path} was made for other chains; delete it")
    missing = [(chain, rows) for chain, rows in zip(chains, spans) if not states[rows][-1].any()]
    made = parallel(_embed_in_worker, [chain.sequence for chain, _ in missing])
    for (_, rows), embedded in zip(missing, made):
        states[rows] = embedded
    return states


def substitutes(sequence: str, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Other residues drawn as ESM-2 would allow them at each place: a stand-in for homologues."""
    tokenizer, network = language_model.load()
    with torch.inference_mode():
        logits = network.lm_head(torch.from_numpy(states[:, -language_model.WIDTH :])).numpy()
    logits = logits[:, tokenizer.convert_tokens_to_ids(list(LETTERS[:-1]))]
    logits[codes(sequence)[:, None] == np.arange(20)] = -np.inf
    draws = rng.random((len(sequence), SUBSTITUTES, 1))
    return (draws > softmax(logits, 1).cumsum(1)[:, None]).sum(2)


def side_tasks(row: dict[str, Any]) -> tuple[tuple[str, str, str], np.ndarray]:
    molecule, rows = labelled_molecule(row)
    structure = molecule.structure
    exposure = surface.relative_areas(structure, surface.protein_areas(structure))
    state = dssp.three_state(structure)
    columns = [5 * np.minimum(exposure, 1) - 1.4, 2 * (state == 0), 2 * (state == 1)]
    values = np.c_[(*columns, 2 * predict_b(molecule).values)]
    return (row["pdb"], row["chain"], "".join(structure.letters[rows])), values[rows]


def example(
    chain: Chain, letters: np.ndarray, side: np.ndarray, weight: float
) -> dict[str, np.ndarray]:
    size = len(chain.sequence)
    softened = normalised(np.log(chain.z - chain.z.min() + 1), np.zeros(size, int))
    columns = {
        "letters": letters.astype(np.uint8),
        "place": convolutional.place_features(size),
        "targets": np.c_[chain.z, softened, side].astype(np.float32),
        "labelled": np.full(size, weight, np.float32),
        "packing": np.ones(size, np.float32),
        "loose": np.zeros(size, np.float32),
        "chain": np.zeros(size, np.int16),
    }
    return {key: _with_gap(column) for key, column in columns.items()}


def _with_gap(column: np.ndarray) -> np.ndarray:
    return np.concatenate([column, np.zeros((GAP, *column.shape[1:]), column.dtype)])


def embedded_pool(data: Path, split: str, cache: Path) -> Pool:
    chains, rng = read_chains(data, split), np.random.default_rng(0)
    families, sizes = np.unique([chain.family for chain in chains], return_counts=True)
    weight = dict(zip(families, sizes**-0.5 if split == "train" else sizes**0))
    states, examples = embeddings(chains, cache / f"{split}.npy"), []
    known = dict(parallel(side_tasks, structure_rows(data, split)))
    for chain, rows in zip(chains, _spans(chains)):
        others = substitutes(chain.sequence, states[rows].astype(np.float32), rng)
        side = known.get(chain[:3], np.full((len(others), len(SIDE_TASKS)), np.nan))
        letters = np.c_[codes(chain.sequence), others]
        examples.append(example(chain, letters, side, weight[chain.family]))
    pool = Pool((0, example) for example in examples)
    pool.columns["embedding"] = torch.from_numpy(states).to(DEVICE)
    return pool


def train_network(train: Pool, plan: Plan, seed: int, checkpoint: Path) -> SequenceNetwork:
    """A head while the pool has embeddings, and a student once it has a teacher instead."""
    torch.manual_seed(seed)
    outputs = train.columns["targets"].shape[1] + 1
    inputs = train.columns["embedding"].shape[1] if "embedding" in train.columns else 0
    network = SequenceNetwork(plan.width, plan.depth, outputs, plan.dropout, plan.mutation, inputs)
    settings = (plan.epochs, plan.rate, plan.decay, plan.trust, seed)
    return trained_once(checkpoint, network, lambda new: fit(new, train, [1], *settings))


def teach(head: SequenceNetwork, train: Pool) -> None:
    """Replace the pool's embeddings by what the head makes of them."""
    add_teacher([head], train)
    hidden = torch.zeros((len(train.columns["chain"]), head.out.in_features), device=DEVICE)
    for plan in train.plan(train.groups[0]):
        real = plan[:, 2] > 0
        hidden[plan[real, 0]] = head(train.batch(plan))[1][real]
    hidden -= hidden.mean(0)
    sample = hidden[train.columns["packing"] > 0][::20]
    components = hidden @ torch.linalg.eigh(sample.T.cov())[1][:, -COMPONENTS:]
    columns = train.columns
    columns["teacher"] = torch.cat([columns["teacher"], components / components.std(0)], 1)
    columns["targets"] = torch.cat([columns["targets"], components * torch.nan], 1)
    del columns["embedding"]


def save(name: str, networks: list[SequenceNetwork], valid: list[Chain], cache: Path) -> None:
    """Save networks, with the stretch that makes their band cover 80 % of `valid`."""
    arrays = {f"{i}/{k}": v for i, net in enumerate(networks) for k, v in exported(net).items()}
    save_weights(name, arrays)
    members, ratios = weights.load(name), []
    all_states = embeddings(valid, cache / "valid.npy")
    for chain, rows in zip(valid, _spans(valid)):
        states = all_states[rows].astype(np.float32) if name == "esm" else None
        raw, half_width = convolutional.run_all(members, chain.sequence, states).T
        ratios.append(np.abs((raw - raw.mean()) / raw.std() - chain.z) / half_width)
    save_weights(name, {**arrays, "stretch": np.quantile(np.concatenate(ratios), 0.8)})


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--cache", type=Path, default=Path("build/esm"))
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    train, valid = (embedded_pool(args.data, split, args.cache) for split in ("train", "valid"))

    def make(name: str, plans: list[Plan]) -> list[SequenceNetwork]:
        networks = []
        for seed, plan in enumerate(plans):
            networks.append(train_network(train, plan, seed, args.cache / f"{name}-{seed}.pt"))
            print(name, seed, "r on valid:", score(networks[-1:], valid), flush=True)
        print(name, "r on valid:", score(networks, valid), flush=True)
        save(name, networks, read_chains(args.data, "valid"), args.cache)
        return networks

    teach(make("esm", HEADS)[0], train)
    make("sequence", STUDENTS)


if __name__ == "__main__":
    main()
