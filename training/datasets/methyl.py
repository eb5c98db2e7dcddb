"""Measured methyl-axis order parameters: the sets of lists/methyl.csv, in DATA/solution/methyl.

index.csv           id, structure
values.csv.xz       id, chain, resi, atom, s2_axis
structures.tar.xz   structures/STRUCTURE
"""

from __future__ import annotations

import csv
import lzma
import tarfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from flexcore.io.structures import read_structure
from flexcore.structure.groups import encode
from flexcore.structure.molecule import Molecule
from flexcore.structure.side_chains import methyl_carbons

from .folder import LISTS, read_rows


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
    folder = data / "solution" / "methyl"
    with lzma.open(folder / "values.csv.xz", "rt", encoding="utf-8") as stream:
        values = list(csv.DictReader(stream))
    files = {row["id"]: row["structure"] for row in read_rows(folder / "index.csv")}
    sets = []
    with tarfile.open(folder / "structures.tar.xz") as archive, TemporaryDirectory() as unpacked:
        archive.extractall(unpacked, filter="data")
        for row in read_rows(LISTS / "methyl.csv"):
            molecule = read_structure(Path(unpacked, "structures", files[row["id"]])).molecule()
            own = [value for value in values if value["id"] == row["id"]]
            scored = row["caution"] == "0"
            sets.append(
                MethylSet(row["id"], row["group"], scored, molecule, *_matched(molecule, own))
            )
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
