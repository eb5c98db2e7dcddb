"""Score the Lipari-Szabo fit against the S² that depositors fitted to the same rates.

python -m training.relaxation DATA

Each set of DATA/solution/relaxation that has deposited S² is written as a table and loaded as a
user's would be. A set has a caution if its rates or its deposited S² do.
"""

from __future__ import annotations

import csv
import lzma
import tarfile
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from flexcore import read_structure
from flexcore.analysis.loading import Request, read_file
from flexcore.profiles.correlation import pearson

from .datasets.folder import arguments, read_rows

Row = dict[str, str]
_COLUMNS = ["chain", "resi", "resn", "noe", "noe_err", "r1", "r2"]
# Entries with several lists of S², and the list that belongs to each set of rates.
_DEPOSITED_AS = {
    "bmr15097": "bmr15097_d6",
    "bmr5548": "bmr5548_1",
    "bmr4689": "bmr4689_ph2.7",
    "bmr4689_2": "bmr4689_ph7",
}


class Score(NamedTuple):
    """One set's agreement with its deposited S², and the CPU seconds to read and fit it."""

    name: str
    group: str
    caution: bool
    r: float
    rmse: float
    seconds: float
    notes: tuple[str, ...]


def _by_id(path: Path) -> dict[str, list[Row]]:
    sets = defaultdict(list)
    with lzma.open(path, "rt", encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            sets[row["id"]].append(row)
    return sets


def scores(data: Path) -> Iterator[Score]:
    """The score of each set that has all three rates and deposited S²."""
    folder = data / "solution" / "relaxation"
    rates, more = (
        _by_id(folder / "values.csv.xz"),
        _by_id(data / "solution" / "s2" / "values.csv.xz"),
    )
    doubtful = {
        row["entry"] for row in read_rows(data / "s2" / "index.csv") if row["caution"] == "1"
    }
    with (
        tempfile.TemporaryDirectory() as scratch,
        tarfile.open(folder / "structures.tar.xz") as tar,
    ):
        streams = {Path(member.name).name: tar.extractfile(member) for member in tar}
        files = {name: stream.read() for name, stream in streams.items() if stream}
        for entry in read_rows(folder / "index.csv"):
            name = entry["id"]
            if entry["has_deposited_s2"] != "1" or not entry["tau_c_ns"]:
                continue
            other = _DEPOSITED_AS.get(name, name)
            deposited = more.get(name) or read_rows(data / "s2" / "values" / f"{other}.csv")
            if other in doubtful:
                entry["caution"] = "1"
            structure, table = Path(scratch, entry["structure"]), Path(scratch, "rates.csv")
            structure.write_bytes(files[entry["structure"]])
            lines = [_COLUMNS, *([row[column] for column in _COLUMNS] for row in rates[name])]
            table.write_text("\n".join(map(",".join, lines)), encoding="utf-8")
            yield _score(entry, structure, table, deposited)


def _score(entry: Row, path: Path, table: Path, deposited: list[Row]) -> Score:
    structure = read_structure(path).molecule(1).structure
    start = time.process_time()
    loaded = read_file(table, Request(quantity="s2", field=float(entry["field_mhz"])))
    profile = loaded.onto(structure, structure.ids.chain == entry["chain"])[0]
    seconds = time.process_time() - start
    fitted = {resi: s2 for resi, s2 in zip(profile.ids.resi, profile.values) if np.isfinite(s2)}
    pairs = [(fitted[row["resi"]], float(row["s2"])) for row in deposited if row["resi"] in fitted]
    ours, theirs = np.array(pairs).T
    rmse = float(np.sqrt(np.mean((ours - theirs) ** 2)))
    about = entry["id"], entry["group"], entry["caution"] == "1"
    return Score(*about, pearson(ours, theirs), rmse, seconds, profile.notes)


def mean_of_groups(found: list[Score]) -> float:
    """Mean r, in which the sets of one protein count once together."""
    groups = defaultdict(list)
    for score in found:
        groups[score.group].append(score.r)
    return float(np.mean([np.mean(values) for values in groups.values()]))


def main() -> None:
    found = list(scores(arguments(__doc__).parse_args().data))
    for score in found:
        print(f"{score.name:14} r {score.r:.3f}  RMSE {score.rmse:.3f}  {score.notes[0]}")
    for title, part in (("all", found), ("without caution", [s for s in found if not s.caution])):
        print(
            f"{title}: {len(part)} sets, mean r {np.mean([s.r for s in part]):.3f}, "
            f"median {np.median([s.r for s in part]):.3f}, by group {mean_of_groups(part):.3f}, "
            f"RMSE {np.mean([s.rmse for s in part]):.3f}"
        )
    print(f"slowest: {max(score.seconds for score in found):.2f} s")


if __name__ == "__main__":
    main()
