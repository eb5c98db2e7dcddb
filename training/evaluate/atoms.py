"""B of every heavy atom against crystal structures."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from flexcore import FlexError, predict_b
from flexcore.profiles.correlation import pearson
from flexcore.profiles.normalisation import normalised
from flexcore.structure.molecule import Molecule

from ..datasets.parallel import parallel
from ..datasets.xray import labelled_molecule, structure_rows
from .tables import heading, interval, line

NOISE = 0.2  # Å on each coordinate


class Score(NamedTuple):
    """One chain's r over all atoms and over side chains, and which atoms lie in the band."""

    r: float
    side_chain_r: float
    inside: np.ndarray | None


def score_chain(row: dict[str, Any]) -> dict[str, Score]:
    """Each method's score on a row's listed chain."""
    molecule, listed = labelled_molecule(row)
    structure, atoms = molecule.structure, molecule.structure.protein_atoms
    residue = structure.residue[atoms]
    z = normalised(molecule.atom_b[atoms], structure.chain[residue])
    rows = listed[residue]
    side = rows & np.isin(atoms, structure.side_chain_atoms)

    def scored(values: np.ndarray, band: np.ndarray | None = None) -> Score:
        inside = None if band is None else (np.abs(values - z) <= band)[rows]
        return Score(pearson(values[rows], z[rows]), pearson(values[side], z[side]), inside)

    found = predict_b(molecule, atoms=True)
    xyz = molecule.atoms.xyz
    noise = np.random.default_rng(list(row["pdb"].encode())).normal(0, NOISE, xyz.shape)
    shaken = predict_b(Molecule(1, lambda _: replace(molecule.atoms, xyz=xyz + noise)), atoms=True)
    shaken = shaken.on(found.ids, found.atom)
    scores = {
        "network": scored(found.values, found.uncertainty),
        f"network, {NOISE} Å of noise": scored(shaken.values, shaken.uncertainty),
        "the residue's value on all its atoms": scored(predict_b(molecule).values[residue]),
    }
    with suppress(FlexError):
        molecule.crystal()
        # An entry whose cell is refused counts with what the user is then left with.
        scores["with a cell: `crystal=0`"] = scores["with a cell: `crystal=1`"] = scores["network"]
        packed = predict_b(molecule, crystal=True, atoms=True)
        scores["with a cell: `crystal=1`"] = scored(packed.values, packed.uncertainty)
    return scores


def score_atoms(data: Path, split: str) -> None:
    """Print the table."""
    table = defaultdict(list)
    for scores in parallel(score_chain, structure_rows(data, split)):
        for name, score in scores.items():
            table[name].append(score)
    heading(f"B of every heavy atom, {split}", "n", "r", "side chains", "inside the 80 % band")
    for name, chains in table.items():
        r, side_chain_r, inside = zip(*chains)
        covered = "" if inside[0] is None else f"{np.concatenate(inside).mean():.1%}"
        line(name, len(r), interval(r), np.mean(side_chain_r), covered)
