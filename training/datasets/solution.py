"""The data folder's solution/: per-residue values from NMR, simulation and predicted models.

Each subfolder has index.csv, values.csv.xz (by `id`, `chain` and `resi`) and structures.tar.xz.
"""

from __future__ import annotations

import csv
import lzma
import tarfile
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from flexcore.io.structures import StructureFile, parse_structure
from flexcore.structure import Structure

from .folder import LISTS, read_rows

Row = dict[str, str]


class Record(NamedTuple):
    """One row of a subfolder's index, with its structure and its values."""

    row: Row
    file: StructureFile
    columns: tuple[str, ...]
    values: dict[tuple[str, str], list[float]]  # by chain and resi; NaN where blank

    def on(self, structure: Structure) -> dict[str, np.ndarray]:
        """Each column at the structure's residues; NaN where there is no value."""
        blank = [np.nan] * len(self.columns)
        keys = zip(structure.ids.chain, structure.ids.resi)
        return dict(zip(self.columns, np.array([self.values.get(k, blank) for k in keys]).T))


def listed(folder: str, listing: str = "solution.csv") -> dict[str, str]:
    """The split of each id that the project uses from a subfolder."""
    rows = read_rows(LISTS / listing)
    return {row["id"]: row["split"] for row in rows if row["folder"] == folder}


def read_records(
    data: Path,
    folder: str,
    columns: Sequence[str],
    splits: Sequence[str],
    listing: str = "solution.csv",
) -> list[Record]:
    """The listed records of some splits. Those of one structure share their `file`."""
    place, split = data / "solution" / folder, listed(folder, listing)
    rows = [row for row in read_rows(place / "index.csv") if split.get(row["id"]) in splits]
    values: dict[str, dict] = defaultdict(dict)
    wanted = {row["id"] for row in rows}
    with lzma.open(place / "values.csv.xz", "rt", encoding="utf-8", newline="") as stream:
        for line in csv.DictReader(stream):
            if line["id"] in wanted:
                numbers = [float(line[column] or "nan") for column in columns]
                values[line["id"]][line["chain"], line["resi"]] = numbers
    files = dict(read_structures(data, folder, {row["structure"] for row in rows}))
    return [Record(r, files[r["structure"]], tuple(columns), values[r["id"]]) for r in rows]


def is_predicted(record: Record) -> bool:
    """Whether the structure is a predicted model, with pLDDT in its B column."""
    return record.row.get("structure_kind") == "predicted" or "AF-" in record.row["structure"]


def read_structures(
    data: Path, folder: str, names: Container[str] | None = None
) -> Iterator[tuple[str, StructureFile]]:
    """A subfolder's structures with their file names; all of them, or those in `names`."""
    with tarfile.open(data / "solution" / folder / "structures.tar.xz") as archive:
        for member in archive:
            path = Path(member.name)
            if (names is None or path.name in names) and (stream := archive.extractfile(member)):
                yield path.name, parse_structure(stream.read(), path.stem)
