"""The data folder: ordinary files, in the layout that `training.download` writes.

xray/SPLIT/PDB.cif.gz   structures       xray/SPLIT.jsonl   sequence and B of each chain
xray/downloaded.csv     the list of chains, as they are in the downloaded entries
s2/index.csv            the sets         s2/values/, s2/structures/
set364/                 a structure file for each entry
"""

from __future__ import annotations

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flexcore.files import replacing

LISTS = Path(__file__).parent.parent / "lists"
DOWNLOADED_CHAINS = Path("xray", "downloaded.csv")


def arguments(description: str | None) -> argparse.ArgumentParser:
    """A command line that starts with the data folder."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder")
    return parser


def read_rows(path: Path) -> list[dict[str, str]]:
    """The rows of a CSV file, by heading."""
    with open(path, newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def write_rows(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    """Write a CSV file, whole or not at all, under the headings of the first row."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary, open(temporary, "w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(rows[0]) if rows else [])
        writer.writeheader()
        writer.writerows(rows)
