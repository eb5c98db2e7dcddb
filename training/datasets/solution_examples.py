"""Examples for fine-tuning the encoder on shifts, disorder, simulations and NMR ensembles."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from flexcore.features.graph import chain_features, edge_features
from flexcore.models import encoder, weights
from flexcore.models.layers import joined
from flexcore.models.s2.solution import strides
from flexcore.structure import Structure
from flexcore.structure.build import build_structure

from .augment import reduced
from .solution import Record, is_predicted, read_records

Z_MEAN, Z_SPREAD = 11.0, 4.0  # of CheZOD's Z, under 8 of which is disordered


class Task(NamedTuple):
    """An output of the encoder: its weight in the loss, and how values are standardised."""

    weight: float
    standardise: Callable[[np.ndarray], np.ndarray] = lambda values: values
    is_yes_or_no: bool = False
    has_own_level: bool = False  # each protein's values share an error


def _against_median(values: np.ndarray) -> np.ndarray:
    return np.log(values / np.nanmedian(values))


# What the B network says of the same structure, so that fine-tuning does not forget it.
_KEPT = ("local_n", "local_o", "o_against_ca", "whole_residue", "local_z")
TASKS = {
    "s2_talosn": Task(1, lambda s2: (s2 - 0.8) / 0.13, has_own_level=True),
    "rci": Task(1, lambda rci: (np.log(rci) + 3.5) / 0.7, has_own_level=True),
    "chezod_z": Task(1, lambda z: (z - Z_MEAN) / Z_SPREAD),
    "plddt": Task(0.4, lambda plddt: (plddt - 80) / 20),
    "disprot": Task(0.3, is_yes_or_no=True),
    "crystal_missing": Task(0.5, is_yes_or_no=True),
    "neq": Task(0.4, lambda neq: np.log(neq) / 0.5),
    "rmsf": Task(0.3, lambda rmsf: _against_median(rmsf) / 0.5),
    "s2_nh": Task(0.3, lambda s2: (s2 - 0.8) / 0.25),
    "spread": Task(0.3, lambda spread: _against_median(spread + 0.2) / 0.7),
    **{name: Task(0.25, lambda b: np.clip(b, -4, 5)) for name in _KEPT},
    "b": Task(0.12, lambda b: np.clip(b, -4, 5)),
}
SOURCES = {
    "shifts": ("s2_talosn", "rci", "chezod_z"),
    "alphafold": ("chezod_z", "disprot", "crystal_missing"),
    "mdcath": ("neq", "rmsf"),
    "ensembles": ("s2_nh", "spread"),
}
_LESS_DETAIL = ("backbone", "trace", "trace")
_SHARE_WITH_LESS_DETAIL = 0.3
_FULL_WEIGHT_UP_TO = 200  # residues


class Example(NamedTuple):
    """Per-residue arrays, and the chance that an epoch draws them."""

    arrays: dict[str, np.ndarray]
    chance: float


def read_examples(data: Path, split: str, rng: np.random.Generator) -> Iterator[Example]:
    """One example of each structure with all atoms, and for many another with fewer."""
    for folder, columns in SOURCES.items():
        by_structure = defaultdict(list)
        for record in read_records(data, folder, columns, [split]):
            by_structure[record.row["structure"]].append(record)
        for records in by_structure.values():
            sound = [r for r in records if r.row.get("caution") != "1"]
            yield _example(folder, sound or records, "atoms", rng)
            if split == "train" and (folder == "shifts" or rng.random() < _SHARE_WITH_LESS_DETAIL):
                yield _example(folder, sound or records, rng.choice(_LESS_DETAIL), rng)


def network_inputs(structure: Structure, encoding: encoder.Encoding) -> dict[str, np.ndarray]:
    """What `SolutionNetwork` reads of a structure, from its encoding by the B network."""
    graph, (before, after) = encoding.graph, strides(structure)
    return {
        "nodes": joined(graph.nodes, weights.load("structure")["inputs"]).astype(np.float16),
        "edges": edge_features(graph, slice(None)).astype(np.float16),
        "weight": graph.weight,
        "relation": graph.relation.astype(np.uint8),
        "packing": graph.packing.astype(np.float32),
        "place": chain_features(structure, graph),
        "conditions": np.zeros((len(structure), 3), np.float32),
        "neighbour": graph.neighbour,
        "chain": np.searchsorted(structure.chain, structure.chain),
        "before": before,
        "after": after,
    }


def _example(folder: str, records: list[Record], detail: str, rng: np.random.Generator) -> Example:
    """Several records of one structure are averaged."""
    file = records[0].file
    atoms = file.atoms()
    if detail != "atoms":
        atoms = replace(atoms, xyz=atoms.xyz + rng.normal(0, 0.1 * rng.random(), atoms.xyz.shape))
    kept = reduced(atoms, detail)
    structure = build_structure(atoms.take(kept))
    b_network = weights.load("structure")
    encoding = encoder.encode_structure(b_network, structure)

    tables = [record.on(structure) for record in records]
    labels = {
        name: np.ma.masked_invalid([table[name] for table in tables]).mean(0).filled(np.nan)
        for name in SOURCES[folder]
    }
    labels = {name: values for name, values in labels.items() if np.isfinite(values).any()}
    chance = _chance(folder, labels) * (1 if detail == "atoms" else _SHARE_WITH_LESS_DETAIL)
    trust = dict.fromkeys(labels, 0.5 if records[0].row.get("caution") == "1" else 1.0)
    if is_predicted(records[0]):
        labels["plddt"] = structure.at_ca(file.b()[kept])
    labels.update(zip(_KEPT, encoder.local_outputs(b_network, encoding).T))
    labels["b"] = encoder.chain_outputs(b_network, structure, encoding)[:, 0]

    unknown = np.full(len(structure), np.nan)
    targets = np.stack(
        [task.standardise(labels[n]) if n in labels else unknown for n, task in TASKS.items()], 1
    )
    importance = np.isfinite(targets) * [t.weight * trust.get(n, 1) for n, t in TASKS.items()]
    importance *= min(1, (_FULL_WEIGHT_UP_TO / len(structure)) ** 0.5)
    arrays = network_inputs(structure, encoding)
    arrays["targets"] = np.nan_to_num(targets).astype(np.float32)
    arrays["importance"] = importance.astype(np.float32)
    return Example(arrays, chance)


def _chance(folder: str, labels: dict[str, np.ndarray]) -> float:
    """Shifts teach the most, and models without any sign of disorder the least."""
    if folder == "shifts" or "chezod_z" in labels:
        return 1
    if folder == "ensembles":
        return 0.7
    return 0.3 if folder == "mdcath" or "disprot" in labels else 0.1
