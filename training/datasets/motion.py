"""Simulations, NMR ensembles and pairs of conformations, from the data folder's solution/."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from flexcore.structure.molecule import Molecule

from .augment import reduced
from .solution import Record, read_records

COLUMNS = {
    "mdcath": ("rmsf", "neq"),
    "ensembles": ("spread_all_fit",),
    "atlas": ("rmsf", "flexpert_3d"),
    "pairs": ("dx", "dy", "dz"),
}


class Entry(NamedTuple):
    """A protein's first state, and the record that has its values."""

    name: str
    molecule: Molecule
    record: Record

    def values(self, column: str) -> np.ndarray:
        """A column at each residue, with NaN where it has no value."""
        return self.record.on(self.molecule.structure)[column]

    def with_detail(self, detail: str) -> Entry:
        """The same, with all "atoms", only the "backbone", or only a C-alpha "trace"."""
        atoms, b = self.molecule.atoms, np.asarray(self.molecule.raw_b)
        kept = reduced(atoms, detail)
        return self._replace(molecule=Molecule(1, lambda _: atoms.take(kept), b[kept]))


def read_entries(data: Path, folder: str, splits: Sequence[str]) -> Iterator[Entry]:
    """The entries of one of the folders in `COLUMNS` that lists/motion.csv has in `splits`."""
    for record in read_records(data, folder, COLUMNS[folder], splits, "motion.csv"):
        yield Entry(record.row["id"], record.file.molecule(1), record)
