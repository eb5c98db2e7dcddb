"""Structures beside the order that their chemical shifts show."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from flexcore.structure.molecule import Molecule

from .solution import is_predicted, read_records

DISORDERED_Z = 8


class ShiftSet(NamedTuple):
    """Arrays have shape (residues,), with NaN where there is no value."""

    molecule: Molecule  # the first state
    predicted: bool  # whether its B column holds pLDDT
    chezod_z: np.ndarray
    s2_talosn: np.ndarray


def read_shift_sets(data: Path, folder: str, split: str) -> list[ShiftSet]:
    """The sets of "shifts" or "alphafold" that have either kind of value."""
    columns = ["chezod_z", "s2_talosn"] if folder == "shifts" else ["chezod_z"]
    sets = []
    for record in read_records(data, folder, columns, [split]):
        if np.isfinite(list(record.values.values())).any():
            molecule = record.file.molecule(1)
            values = record.on(molecule.structure)
            z = values["chezod_z"]
            s2 = values.get("s2_talosn", np.full_like(z, np.nan))
            sets.append(ShiftSet(molecule, is_predicted(record), z, s2))
    return sets
