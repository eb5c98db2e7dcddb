"""Download the listed PDB and BMRB entries into a data folder. Run it again to resume."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pynmrstar
from tqdm import tqdm

from flexcore.analysis.loading import Request, read_file
from flexcore.errors import FlexError, MissingPackages
from flexcore.experiment.records import MEASURED
from flexcore.files import read_text, replacing
from flexcore.io.structures import StructureFile, read_structure
from flexcore.profiles.quantities import S2
from flexcore.structure.build import build_structure

from .datasets.fetching import Unavailable, fetch
from .datasets.folder import DOWNLOADED_CHAINS, LISTS, arguments, read_rows, write_rows
from .datasets.locating import listed_residues
from .datasets.xray import observed, read_profiles

RCSB = "https://files.rcsb.org/download"
BMRB = "https://bmrb.io/ftp/pub/bmrb/entry_directories"
SETS = ("s2", "set364", "xray")
MOST_UNAVAILABLE = 20  # entries in a row, after which the server counts as down
Row = dict[str, str]
T = TypeVar("T")


class Downloader:
    """Fills a data folder from two servers. It has a method for each of `SETS`."""

    def __init__(self, data: Path, rcsb: str, bmrb: str) -> None:
        self.data, self.rcsb, self.bmrb = data, rcsb, bmrb
        self.failed = 0

    def xray(self, rows: list[Row]) -> None:
        """Whole entries, their chains' B profiles, and a list that says what was found."""
        splits = list(dict.fromkeys(row["split"] for row in rows))
        self._refuse_other_data(splits)
        found = self._each(rows, self._chain)
        write_rows(self.data / DOWNLOADED_CHAINS, [row for row, _ in found])
        for split in splits:
            lines = [json.dumps(profile) + "\n" for row, profile in found if row["split"] == split]
            with replacing(self.data / "xray" / f"{split}.jsonl") as temporary:
                temporary.write_text("".join(lines), encoding="utf-8")

    def s2(self, rows: list[Row]) -> None:
        """The order parameters that the BMRB holds, in the numbering of their structures."""
        index = self._each([row for row in rows if row["bmrb_id"]], self._order_parameters)
        if index:
            write_rows(self.data / "s2" / "index.csv", index)

    def set364(self, rows: list[Row]) -> None:
        """The entries of the published benchmark."""
        self._each(rows, lambda row: self._structure(row, "set364").name)

    def _each(self, rows: list[Row], function: Callable[[Row], T]) -> list[T]:
        """Entries are withdrawn now and then, so one that fails is reported and left out."""
        results, unavailable = [], 0
        for row in tqdm(rows, disable=None):
            try:
                results.append(function(row))
                unavailable = 0
            except MissingPackages:
                raise
            except FlexError as error:
                self.failed += 1
                unavailable += isinstance(error, Unavailable)
                tqdm.write(f"{row.get('entry', row['pdb'])}: {error}", sys.stderr)
            if unavailable == MOST_UNAVAILABLE:
                raise FlexError("the server seems to be down; run this again later to resume")
        return results

    def _structure(self, row: Row, folder: str) -> StructureFile:
        name = f"{row['pdb']}.cif.gz"
        return fetch(f"{self.rcsb}/{name}", self.data / folder / name, read_structure)

    def _refuse_other_data(self, splits: list[str]) -> None:
        """Files cut down to a chain would pass for whole entries. A download has one a profile."""
        xray = self.data / "xray"
        if (self.data / DOWNLOADED_CHAINS).exists():
            return
        for split in (split for split in splits if (xray / f"{split}.jsonl").exists()):
            entries = {profile["pdb"] for profile in read_profiles(self.data, split)}
            if not all((xray / split / f"{pdb}.cif.gz").exists() for pdb in entries):
                raise FlexError(f"{xray} holds data that was not downloaded; choose another folder")

    def _chain(self, row: Row) -> tuple[Row, dict[str, Any]]:
        """A listed chain's row as it holds for the whole entry, and its B profile."""
        atoms, raw_b = observed(self._structure(row, f"xray/{row['split']}"))
        structure = build_structure(atoms)
        own = listed_residues(structure, row)
        chain, b = structure.ids.chain[own[0]], structure.at_ca(raw_b)[own].round(2)
        if np.ptp(b) == 0:
            raise FlexError(f"chain {chain} has one B throughout")
        # A row that is listed for its sequence alone may be a domain, so it stays one.
        coordinates = "none" if row.get("coordinates") == "none" else "entry"
        sequence = "".join(structure.letters[own])
        profile = {"pdb": row["pdb"], "chain": chain, "sequence": sequence, "b": b.tolist()}
        return {**row, "chain": chain, "coordinates": coordinates}, profile

    def _order_parameters(self, row: Row) -> Row:
        structure = self._structure(row, "s2/structures").molecule(1).structure
        entry = f"bmr{row['bmrb_id']}"
        star = self.data / "s2" / "raw" / f"{entry}_3.str"
        fetch(f"{self.bmrb}/{entry}/{star.name}", star, _check_star)
        own = structure.ids.chain == row["chain"]
        profile = read_file(star, Request(row["list"], quantity=S2.key)).onto(structure, own)[0]
        if profile.model != MEASURED:
            raise FlexError(f"{star.name} has no deposited S², only values {profile.model}")
        profile = profile.take(np.isfinite(profile.values))
        errors = profile.columns().get("uncertainty", np.full(len(profile), np.nan))
        ids, headings = profile.ids, ("chain", "resi", "resn", "s2", "s2_err")
        table = zip(ids.chain, ids.resi, ids.resn, profile.values, errors)
        values = [dict(zip(headings, line)) for line in table]
        write_rows(self.data / "s2" / "values" / f"{row['entry']}.csv", values)
        return {**row, "structure_file": f"structures/{row['pdb']}.cif.gz"}


def _check_star(path: Path) -> None:
    text = read_text(path)
    try:
        has_frames = bool(pynmrstar.Entry.from_string(text).frame_list)
    except (ValueError, LookupError) as error:
        raise FlexError(f"{path.name} is not whole NMR-STAR: {error}") from error
    if not has_frames:
        raise FlexError(f"{path.name} is empty")


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0, 1 if an entry failed, or 2 if the run did."""
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--lists", type=Path, default=LISTS, help="the folder of id lists")
    parser.add_argument("--rcsb", default=RCSB)
    parser.add_argument("--bmrb", default=BMRB)
    args = parser.parse_args(argv)
    downloader = Downloader(args.data, args.rcsb, args.bmrb)
    try:
        for name in args.only:
            getattr(downloader, name)(read_rows(args.lists / f"{name}.csv"))
    except (FlexError, OSError) as error:
        print(f"download: {error}", file=sys.stderr)
        return 2
    print(f"{downloader.failed} entries failed")
    return 1 if downloader.failed else 0


if __name__ == "__main__":
    sys.exit(main())
