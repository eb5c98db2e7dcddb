"""B at C-alpha against crystal structures, from structure and from sequence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from flexcore import FlexError, predict_b, predict_sequence, read_structure
from flexcore.profiles.correlation import pearson
from flexcore.profiles.normalisation import normalised
from flexcore.profiles.profile import Profile
from flexcore.structure import CA
from flexcore.structure.crystal import mates
from flexcore.structure.molecule import Molecule

from ..datasets.augment import reduced
from ..datasets.parallel import parallel
from ..datasets.variants import single
from ..datasets.xray import labelled_molecule, observed, read_chains, structure_rows
from . import peers
from .tables import heading, interval, line

NOISE = 0.2  # Å on each coordinate
_DETAILS = {"trace": "network, C-alpha only", "backbone": "network, backbone only"}
_PEERS = {"ProDy GNM": peers.gnm, "contact number": peers.contact_number, "pfFRI": peers.pf_fri}


class Score(NamedTuple):
    """One chain's r, and which of its rows lie inside the band, if there is one."""

    r: float
    inside: np.ndarray | None


Scores = dict[str, Score]  # by method


def scored(predicted: Profile | np.ndarray, z: np.ndarray, rows: Any = ...) -> Score:
    """A profile or bare values against measured normalised B, on some of their rows."""
    if isinstance(predicted, np.ndarray):
        return Score(pearson(predicted[rows], z[rows]), None)
    r = pearson(predicted.values[rows], z[rows])
    if predicted.uncertainty is None:
        return Score(r, None)
    return Score(r, (np.abs(predicted.values - z) <= predicted.uncertainty)[rows])


def shaken(molecule: Molecule, seed: str) -> Molecule:
    """A molecule with `NOISE` on its coordinates."""
    xyz = molecule.atoms.xyz
    noise = np.random.default_rng(list(seed.encode())).normal(0, NOISE, xyz.shape)
    return single(replace(molecule.atoms, xyz=xyz + noise))


def print_table(title: str, results: Iterable[Scores]) -> None:
    """A line for each method, over all chains."""
    table = defaultdict(list)
    for scores in results:
        for name, score in scores.items():
            table[name].append(score)
    heading(title, "n", "r", "inside the 80 % band")
    for name in sorted(table):
        r, inside = zip(*table[name])
        covered = "" if inside[0] is None else f"{np.concatenate(inside).mean():.1%}"
        line(name, len(r), interval(r), covered)


def _measured(molecule: Molecule) -> np.ndarray:
    return normalised(molecule.b, molecule.structure.chain)


def _score_entry(row: dict[str, Any]) -> Scores:
    scores = {}
    for detail, name in _DETAILS.items():
        molecule, rows = labelled_molecule(row, detail)
        scores[name] = scored(predict_b(molecule), _measured(molecule), rows)
    molecule, rows = labelled_molecule(row)
    structure, z = molecule.structure, _measured(molecule)
    scores["network"] = scored(predict_b(molecule), z, rows)
    noisy = predict_b(shaken(molecule, row["pdb"])).on(structure.ids)
    scores[f"network, {NOISE} Å of noise"] = scored(noisy, z, rows)
    scores.update({name: scored(peer(structure.ca), z, rows) for name, peer in _PEERS.items()})
    with suppress(FlexError):
        crystal = molecule.crystal()
        scores["with a cell: network, `crystal=0`"] = scores["network"]
        # An entry whose cell is refused counts with what the user is then left with.
        scores["with a cell: network, `crystal=1`"] = scores["network"]
        others = mates(structure, crystal, structure.backbone_atoms[:, CA], 30).xyz
        crowded = peers.contact_number(structure.ca, others)
        scores["with a cell: contact number with mates"] = scored(crowded, z, rows)
        packed = predict_b(molecule, crystal=True)
        scores["with a cell: network, `crystal=1`"] = scored(packed, z, rows)
    return scores


def _score_trace_file(path: Path) -> Scores:
    atoms, b = observed(read_structure(path))
    kept = reduced(atoms, "trace")
    molecule = Molecule(1, lambda _: atoms.take(kept), b[kept])
    found = {name: peer(molecule.structure.ca) for name, peer in _PEERS.items()}
    found["network"] = predict_b(molecule).values
    return {name: scored(values, molecule.b) for name, values in found.items()}


def score_structure(data: Path, split: str) -> None:
    """Print the table of the structure network and its peers."""
    print_table(f"B from structure, {split}", parallel(_score_entry, structure_rows(data, split)))


def score_set364(data: Path, split: str) -> None:
    """Print the same for the published benchmark, which has no splits."""
    print_table("set364", parallel(_score_trace_file, sorted((data / "set364").iterdir())))


def score_sequence(data: Path, split: str) -> None:
    """Print the table of the sequence models."""
    models = ("svr", "sequence", "esm")
    results = (
        {model: scored(predict_sequence(chain.sequence, model), chain.z) for model in models}
        for chain in read_chains(data, split)
    )
    print_table(f"B from sequence, {split}", results)
