"""Download the listed PDB and BMRB entries into a data folder. Run it again to resume."""

from __future__ import annotations

import csv
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import numpy as np
from tqdm import tqdm

from flexcore.errors import FlexError
from flexcore.experiment.matching import match
from flexcore.experiment.readers import read_measurements
from flexcore.files import replacing
from flexcore.io.structures import read_structure
from flexcore.profiles.quantities import S2

from .datasets.folder import LISTS, arguments, read_rows

RCSB = "https://files.rcsb.org/download"
BMRB = "https://bmrb.io/ftp/pub/bmrb/entry_directories"
Row = dict[str, str]


def fetch(url: str, path: Path) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with urlopen(url, timeout=60) as response:
            content = response.read()
        with replacing(path) as temporary:
            temporary.write_bytes(content)
    return path


class Downloader:
    def __init__(self, data: Path, rcsb: str, bmrb: str) -> None:
        self.data, self.rcsb, self.bmrb = data, rcsb, bmrb
        self.failed = 0

    def each(self, rows: Iterable[Row], function: Callable[[Row], Any]) -> list[Any]:
        """Entries are withdrawn now and then, so one that fails is reported and left out."""
        results = []
        for row in tqdm(rows, disable=None):
            try:
                results.append(function(row))
            except (OSError, FlexError) as error:
                self.failed += 1
                tqdm.write(f"{row.get('entry', row['pdb'])}: {error}", sys.stderr)
        return results

    def structure(self, row: Row, folder: str) -> Path:
        name = f"{row['pdb']}.cif.gz"
        return fetch(f"{self.rcsb}/{name}", self.data / folder / name)

    def xray(self, rows: list[Row]) -> None:
        for split in dict.fromkeys(row["split"] for row in rows):
            chains = {(row["pdb"], row["chain"]): row for row in rows if row["split"] == split}
            lines = self.each(chains.values(), self._profile)
            (self.data / "xray").mkdir(parents=True, exist_ok=True)
            (self.data / "xray" / f"{split}.jsonl").write_text("".join(lines), encoding="utf-8")

    def _profile(self, row: Row) -> str:
        molecule = read_structure(self.structure(row, f"xray/{row['split']}")).molecule(1)
        own = molecule.structure.ids.chain == row["chain"]
        if not own.any():
            raise FlexError(f"there is no protein chain {row['chain']}")
        sequence, b = "".join(molecule.structure.letters[own]), molecule.b[own].round(2).tolist()
        return (
            json.dumps({"pdb": row["pdb"], "chain": row["chain"], "sequence": sequence, "b": b})
            + "\n"
        )

    def s2(self, rows: list[Row]) -> None:
        index = self.each([row for row in rows if row["bmrb_id"]], self._values)
        if index:
            _write_csv(
                self.data / "s2" / "index.csv", [list(index[0]), *(row.values() for row in index)]
            )

    def _values(self, row: Row) -> Row:
        path, entry = self.structure(row, "s2/structures"), f"bmr{row['bmrb_id']}"
        star = fetch(
            f"{self.bmrb}/{entry}/{entry}_3.str", self.data / "s2" / "raw" / f"{entry}_3.str"
        )
        structure = read_structure(path).molecule(1).structure
        profile = match(
            read_measurements(star, row["list"]), structure, structure.ids.chain == row["chain"], S2
        )
        errors = profile.columns().get("uncertainty", np.full(len(profile), np.nan))
        table = zip(*profile.ids[2:], profile.values, errors)
        known = [line for line in table if np.isfinite(line[3])]
        _write_csv(
            self.data / "s2" / "values" / f"{row['entry']}.csv",
            [("chain", "resi", "resn", "s2", "s2_err"), *known],
        )
        return {**row, "structure_file": f"structures/{path.name}"}

    def set364(self, rows: list[Row]) -> None:
        self.each(rows, lambda row: self.structure(row, "set364"))


def _write_csv(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)


def main(argv: Sequence[str] | None = None) -> int:
    parser = arguments(__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=["s2", "set364", "xray"], default=["s2", "set364", "xray"]
    )
    parser.add_argument("--lists", type=Path, default=LISTS, help="the folder of id lists")
    parser.add_argument("--rcsb", default=RCSB)
    parser.add_argument("--bmrb", default=BMRB)
    args = parser.parse_args(argv)
    downloader = Downloader(args.data, args.rcsb, args.bmrb)
    for name in args.only:
        getattr(downloader, name)(read_rows(args.lists / f"{name}.csv"))
    print(f"{downloader.failed} entries failed")
    return 1 if downloader.failed else 0


if __name__ == "__main__":
    sys.exit(main())
