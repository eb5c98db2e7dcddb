"""RMSF against ATLAS's simulations, and modes against conformational changes."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import numpy as np

from flexcore import predict_b, predict_rmsf
from flexcore.analysis.modes import MODELS, find_modes
from flexcore.profiles.correlation import pearson

from ..datasets.motion import Entry, read_entries

MODE_COUNTS = (1, 3, 10)


def rmsf_scores(entry: Entry) -> dict[str, tuple[float, float, float]]:
    """For each method: r, the mean error in Å, and the share of residues inside the band."""
    simulated, default = entry.values("rmsf"), predict_rmsf(entry.molecule)
    known = np.isfinite(simulated)

    def scored(values: np.ndarray, band: np.ndarray | None = None) -> tuple[float, float, float]:
        errors = np.abs(values - simulated)[known]
        inside = np.nan if band is None else np.mean(errors <= band[known])
        return pearson(values[known], simulated[known]), errors.mean(), inside

    trace = predict_rmsf(entry.with_detail("trace").molecule).on(default.ids)
    scores = {
        "network": scored(default.values, default.uncertainty),
        "network, C-alpha only": scored(trace.values, trace.uncertainty),
        **{name: scored(predict_rmsf(entry.molecule, name).values) for name in ("gnm", "anm")},
        "`predict_b`": (scored(predict_b(entry.molecule).values)[0], np.nan, np.nan),
    }
    published = entry.values("flexpert_3d")
    if np.isfinite(published[known]).all():
        scores["Flexpert-3D, as published"] = scored(published)
    return scores


def overlaps(entry: Entry, model: str) -> np.ndarray:
    """The overlap of an entry's change with its slowest modes, for each of `MODE_COUNTS`."""
    change = np.stack([entry.values(axis) for axis in ("dx", "dy", "dz")], 1)
    known = np.isfinite(change).all(1)
    vectors = find_modes(entry.molecule, model=model).vectors[:, known]
    # A residue that the modes leave out still counts in the change.
    basis = np.linalg.qr(vectors.reshape(len(vectors), -1).T)[0]
    squares = (change[known].ravel() @ basis) ** 2 / np.sum(change[known] ** 2)
    return np.sqrt(np.cumsum(squares))[np.subtract(MODE_COUNTS, 1)]


def score_rmsf(data: Path, split: str) -> None:
    """Print the means over ATLAS's chains as a Markdown table."""
    table = defaultdict(list)
    for entry in read_entries(data, "atlas", [split]):
        for name, scores in rmsf_scores(entry).items():
            table[name].append(scores)
    print(f"\n| RMSF, ATLAS {split} | n | r | mean error (Å) | inside the 80 % band |")
    print("|---" * 5 + "|")
    for name, rows in table.items():
        means = zip(np.mean(rows, 0), (".3f", ".2f", ".0%"))
        cells = ["" if np.isnan(mean) else format(mean, style) for mean, style in means]
        print(f"| {name} | {len(rows)} | {' | '.join(cells)} |", flush=True)


def score_modes(data: Path, split: str) -> None:
    """Print the mean overlaps as a Markdown table. All the pairs are for testing."""
    entries = list(read_entries(data, "pairs", [split]))
    if not entries:
        return
    print(f"\n| overlap with {len(entries)} changes | {' | '.join(map(str, MODE_COUNTS))} modes |")
    print("|---" * (1 + len(MODE_COUNTS)) + "|")
    for model in MODELS:
        means = np.mean([overlaps(entry, model) for entry in entries], 0)
        print(f"| {model} | {' | '.join(f'{mean:.3f}' for mean in means)} |", flush=True)
