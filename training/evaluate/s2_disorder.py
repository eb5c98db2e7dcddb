"""The shipped S² model against chemical shifts, which reach into disorder."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from flexcore import predict_s2
from flexcore.features import dssp
from flexcore.profiles.correlation import pearson
from flexcore.profiles.profile import Profile

from ..datasets.shifts import DISORDERED_Z, ShiftSet, read_shift_sets
from .tables import heading, line

FULLY_DISORDERED_Z = 3


def against_z(sets: Sequence[ShiftSet], values: Sequence[np.ndarray]) -> tuple[float, float]:
    """r against CheZOD's Z: the mean within proteins, and over all residues pooled."""
    pairs = [np.array([v, s.chezod_z])[:, np.isfinite(s.chezod_z)] for s, v in zip(sets, values)]
    each = np.mean([pearson(*pair) for pair in pairs])
    return float(each), pearson(*np.concatenate(pairs, 1))


def in_disorder(sets: Sequence[ShiftSet], profiles: Sequence[Profile]) -> dict[str, np.ndarray]:
    """For three meanings of disorder: predictions, S² from shifts, and the band's half-widths."""
    s2, truth, width, z = np.concatenate(
        [(p.values, s.s2_talosn, p.uncertainty, s.chezod_z) for s, p in zip(sets, profiles)], 1
    )
    meanings = {
        "predicted under 0.7": s2 < 0.7,
        f"Z under {DISORDERED_Z}": z < DISORDERED_Z,
        f"Z under {FULLY_DISORDERED_Z}": z < FULLY_DISORDERED_Z,
    }
    columns = np.array([s2, truth, width])
    return {name: columns[:, rows & np.isfinite(truth)] for name, rows in meanings.items()}


def report(data: Path, split: str) -> None:
    """Print Markdown tables for "valid" or "test"."""
    models = read_shift_sets(data, "alphafold", split)
    z = np.concatenate([s.chezod_z for s in models])
    in_helix = np.concatenate([dssp.dssp(s.molecule.structure) == dssp.H for s in models])
    wrong_helices = in_helix & (z < FULLY_DISORDERED_Z)
    title = f"CheZOD Z, {len(models)} {split} models"
    heading(title, "r", "pooled", f"mean of {wrong_helices.sum()} disordered residues in helices")
    for name, values in {
        "network": [predict_s2(s.molecule).values for s in models],
        "plddt=0": [predict_s2(s.molecule, plddt=False).values for s in models],
        "pLDDT itself": [s.molecule.b for s in models],
    }.items():
        line(name, *against_z(models, values), np.concatenate(values)[wrong_helices].mean())

    sets = read_shift_sets(data, "shifts", split)
    heading(f"S² from shifts, {split}", "residues", "median", "predicted", "inside the 80 % band")
    profiles = [predict_s2(s.molecule) for s in sets]
    for name, (s2, truth, width) in in_disorder(sets, profiles).items():
        inside = np.mean(np.abs(s2 - truth) <= width)
        line(name, len(s2), np.median(truth), np.median(s2), f"{inside:.0%}")
