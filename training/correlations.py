"""Recompute Tables 2 and 3 of the 2008 paper: each feature's correlation with S², by offset."""

from __future__ import annotations

import numpy as np

from flexcore.analysis.catalogue import PAPER_FEATURES, find_feature
from flexcore.profiles.correlation import pearson

from .datasets.folder import LISTS, arguments, read_rows
from .datasets.parallel import parallel
from .datasets.s2 import MeasuredSet, by_group, read_sets

OFFSETS = range(-6, 7)


def shifted_features(s: MeasuredSet) -> np.ndarray:
    """Shape (features, offsets, values); NaN where the offset passes an end."""
    molecule = s.molecule()
    values = np.array([molecule.average(find_feature(name).function)[0] for name in PAPER_FEATURES])
    rows = np.array([molecule.structure.offset(k)[s.rows] for k in OFFSETS])
    return np.where(rows >= 0, values[:, rows], np.nan)


def correlations(features: np.ndarray, s2: np.ndarray) -> np.ndarray:
    """NaN where a feature is constant, as a protein without sheets says nothing about them."""
    rows = features.reshape(-1, len(s2))
    r = [pearson(row[np.isfinite(row)], s2[np.isfinite(row)]) or np.nan for row in rows]
    return np.reshape(r, features.shape[:2])


def main() -> None:
    sets = [s for s in read_sets(arguments(__doc__).parse_args().data) if s.scored]
    features = dict(zip((s.name for s in sets), parallel(shifted_features, sets)))
    pooled = correlations(
        np.concatenate(list(features.values()), 2), np.concatenate([s.normalised for s in sets])
    )
    averaged = np.nanmean(by_group(sets, lambda s: correlations(features[s.name], s.measured)), 0)
    published = {(row["table"], row["feature"]): row for row in read_rows(LISTS / "trott2008.csv")}
    for table, title, ours in (
        ("2", "all residues pooled", pooled),
        ("3", "mean over proteins", averaged),
    ):
        print(f"\n## Table {table}: {title}\n")
        print("| feature | " + " | ".join(f"{k:+}" for k in OFFSETS) + " |\n" + "|---" * 14 + "|")
        for name, row in zip(PAPER_FEATURES, ours):
            cells = [
                f"{100 * r:.0f} ({float(published[table, name][str(k)]):.0f})"
                for k, r in zip(OFFSETS, row)
            ]
            print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
