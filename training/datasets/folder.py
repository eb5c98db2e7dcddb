"""The data folder: ordinary files, in the layout that `training.download` writes.

xray/SPLIT/PDB.cif.gz   structures       xray/SPLIT.jsonl   sequence and B of each chain
s2/index.csv            the sets         s2/values/, s2/structures/
set364/*.pdb            C-alpha files
"""

from __future__ import annotations

import argparse
import csv
from pathlib import Path

LISTS = Path(__file__).parent.parent / "lists"


def arguments(description: str | None) -> argparse.ArgumentParser:
    """A command line that starts with the data folder."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder")
    return parser


def read_rows(path: Path) -> list[dict[str, str]]:
    """The rows of a CSV file, by heading."""
    with open(path, newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))
