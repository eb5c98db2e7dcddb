"""Crystal structures and their B profiles."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from flexcore.errors import FlexError
from flexcore.io.structures import StructureFile, read_structure
from flexcore.structure.atoms import Atoms
from flexcore.structure.molecule import Molecule

from .augment import reduced
from .examples import Entry
from .folder import DOWNLOADED_CHAINS, LISTS, read_rows


class Chain(NamedTuple):
    """A sequence with the normalised B of its residues."""

    pdb: str
    chain: str
    sequence: str
    z: np.ndarray
    family: str


def listed(data: Path, split: str) -> list[dict[str, str]]:
    """A split's chains: as a download found them, or else as the project lists them."""
    own = data / DOWNLOADED_CHAINS
    rows = read_rows(own if own.exists() else LISTS / "xray.csv")
    return [row for row in rows if row["split"] == split]


def structure_rows(data: Path, split: str) -> list[dict[str, Any]]:
    """The split's chains that have coordinates, each with its file and its training weight."""
    rows = [row for row in listed(data, split) if row["coordinates"] != "none"]
    family = Counter(row["family"] for row in rows)
    folder = data / "xray" / split
    found = [
        {**row, "path": folder / f"{row['pdb']}.cif.gz", "weight": family[row["family"]] ** -0.5}
        for row in rows
    ]
    return [row for row in found if row["path"].exists()]


def observed(file: StructureFile) -> tuple[Atoms, np.ndarray]:
    """The first model's atoms and their B in Å², but for the unobserved, of zero occupancy."""
    atoms, b, occupied = file.atoms(), file.b(), file.flat.occ[file.rows(0)] > 0
    if occupied.all() or not occupied.any():
        return atoms, b
    return atoms.take(np.flatnonzero(occupied)), b[occupied]


def read_entry(row: dict[str, Any]) -> Entry:
    """The structure of one of `structure_rows`, for training."""
    file = read_structure(row["path"])
    try:
        crystal = file.crystal()
    except FlexError:
        crystal = None
    resolution = float(row["resolution"] or 2)
    return Entry(
        row["pdb"],
        row["chain"],
        *observed(file),
        crystal,
        row["coordinates"],
        resolution,
        row["weight"],
    )


def labelled_molecule(row: dict[str, Any], detail: str = "atoms") -> tuple[Molecule, np.ndarray]:
    """A row's structure at some level of detail, and which residues are in its listed chain."""
    file = read_structure(row["path"])
    atoms, b = observed(file)
    kept = reduced(atoms, detail)
    molecule = Molecule(1, lambda _: atoms.take(kept), b[kept], file.crystal)
    return molecule, molecule.structure.ids.chain == row["chain"]


def read_profiles(data: Path, split: str) -> list[dict[str, Any]]:
    """Each chain's pdb, chain, sequence and b, which is at the C-alphas and in Å²."""
    lines = (data / "xray" / f"{split}.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))


def read_chains(data: Path, split: str) -> list[Chain]:
    """A split's sequences with their normalised B."""
    family = {(row["pdb"], row["chain"]): row["family"] for row in listed(data, split)}
    chains = []
    for record in read_profiles(data, split):
        b, key = np.array(record["b"]), (record["pdb"], record["chain"])
        chains.append(Chain(*key, record["sequence"], (b - b.mean()) / b.std(), family[key]))
    return chains
