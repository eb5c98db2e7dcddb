"""Measured methyl-axis order parameters: the sets of lists/methyl.csv, in DATA/solution/methyl.

index.csv           id, structure, group, caution (0 or 1)
values.csv.xz       id, chain, resi, atom, s2_axis
structures.tar.xz   structures/STRUCTURE
"""

from __future__ import annotations

import csv
import lzma
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from flexcore.structure.groups import encode
from flexcore.structure.molecule import Molecule
from flexcore.structure.side_chains import methyl_carbons

from .solution import read_records


class MethylSet(NamedTuple):
    """One experiment. `rows` index the molecule's `methyl_carbons`, and go with `measured`."""

    name: str
    group: str  # a protein with its relatives
    scored: bool  # False for the sets marked with a caution
    molecule: Molecule
    rows: np.ndarray
    measured: np.ndarray


def read_methyl_sets(data: Path) -> list[MethylSet]:
    """All sets, each with all states of its structure."""
    with lzma.open(data / "solution/methyl/values.csv.xz", "rt", encoding="utf-8") as stream:
        values = list(csv.DictReader(stream))
    sets = []
    for record in read_records(data, "methyl", (), ["folds"], "methyl.csv"):
        row, molecule = record.row, record.file.molecule()
        matched = _matched(molecule, [value for value in values if value["id"] == row["id"]])
        sets.append(MethylSet(row["id"], row["group"], row["caution"] == "0", molecule, *matched))
    return sets


def _matched(molecule: Molecule, values: list[dict[str, str]]) -> tuple[np.ndarray, np.ndarray]:
    structure = molecule.structure
    atoms, _ = methyl_carbons(structure)
    ids = structure.ids.take(structure.residue[atoms])
    row_of = {key: row for row, key in enumerate(zip(ids.chain, ids.resi, structure.name[atoms]))}
    rows = np.array([row_of.get((v["chain"], v["resi"], v["atom"]), -1) for v in values])
    return rows[rows >= 0], np.array([float(v["s2_axis"]) for v in values])[rows >= 0]


def group_means(sets: Sequence[MethylSet], scores: Sequence[float]) -> np.ndarray:
    """The mean of each group's scores, as relatives are not independent."""
    group = encode(each.group for each in sets)[0]
    return np.bincount(group, scores) / np.bincount(group)
