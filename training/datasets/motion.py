"""Simulations, NMR ensembles and pairs of conformations, from the data folder's solution/.

Each set is a folder with index.csv, values.csv.xz (by id, chain and resi) and structures.tar.xz.
"""

from __future__ import annotations

import csv
import lzma
import tarfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from flexcore import read_structure
from flexcore.structure import Structure
from flexcore.structure.molecule import Molecule

from .augment import reduced
from .folder import read_rows


class Entry(NamedTuple):
    """A protein, and the rows of values.csv.xz that belong to it by (chain, resi)."""

    name: str
    molecule: Molecule
    rows: dict[tuple[str, str], dict[str, str]]

    def values(self, column: str, structure: Structure | None = None) -> np.ndarray:
        """A column at each residue, with NaN where it has no value."""
        ids = (structure or self.molecule.structure).ids
        cells = (self.rows.get(key, {}).get(column) for key in zip(ids.chain, ids.resi))
        return np.array([float(cell or "nan") for cell in cells])

    def with_detail(self, detail: str) -> Entry:
        """The same, with all "atoms", only the "backbone", or only a C-alpha "trace"."""
        atoms, b = self.molecule.atoms, np.asarray(self.molecule.raw_b)
        kept = reduced(atoms, detail)
        return self._replace(molecule=Molecule(1, lambda _: atoms.take(kept), b[kept]))


def read_entries(data: Path, name: str, splits: Collection[str]) -> Iterator[Entry]:
    """The entries of the set `name` that are in one of `splits`."""
    folder = data / "solution" / name
    values: dict[str, dict[tuple[str, str], dict[str, str]]] = defaultdict(dict)
    with lzma.open(folder / "values.csv.xz", "rt", encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            values[row["id"]][row["chain"], row["resi"]] = row
    with tarfile.open(folder / "structures.tar.xz") as archive:
        files = {Path(m.name).name: f.read() for m in archive if (f := archive.extractfile(m))}
    with TemporaryDirectory() as scratch:
        for row in read_rows(folder / "index.csv"):
            if row["split"] in splits:
                path = Path(scratch, row["structure"])
                path.write_bytes(files[row["structure"]])
                yield Entry(row["id"], read_structure(path).molecule(1), values[row["id"]])
