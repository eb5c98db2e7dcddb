"""Measure how stripped parts, binding and unit cells are handled. Prints Markdown tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from flexcore import FlexError, predict_b, predict_s2, read_structure
from flexcore.analysis.differences import beyond_noise, predicted_change
from flexcore.models import find_model
from flexcore.structure import Structure
from flexcore.structure.crystal import CONTACT, Crystal, check_packing, mates
from flexcore.structure.molecule import Molecule

from .datasets.folder import arguments
from .datasets.variants import only, stripped
from .datasets.xray import structure_rows

BESIDE, INTERFACE, FAR = 8.0, 6.0, 18.0  # Å between C-alphas
MOST_RESIDUES = 400
MOVES = ((0, 0), (2, 0), (5, 0), (20, 0), (0, 5), (0, 20))  # Å and degrees


def stripping(molecules: list[Molecule]) -> None:
    """What stripping a part does to its values, and to those of whole residues beside it."""
    found, rng = defaultdict(list), np.random.default_rng(0)
    for molecule in molecules:
        rows, ca = np.arange(len(molecule.structure)), molecule.structure.ca
        whole = [predict(molecule).values for predict in (predict_s2, predict_b)]
        parts = {
            "25 residues": (abs(rows - len(rows) // 2) <= 12, ("trace", "backbone", "ALA")),
            "three quarters": (rows > len(rows) // 4, ("trace", "backbone", "ALA")),
            "45 %, scattered": (rng.random(len(rows)) < 0.45, ("stubs",)),
        }
        for where, (part, ways) in parts.items():
            beside = ~part & (cKDTree(ca[part]).query(ca)[0] < BESIDE)
            for how in ways:
                cut = stripped(molecule, part, how)
                if len(cut.structure) == len(rows):
                    changes = predict_s2(cut).values - whole[0], predict_b(cut).values - whole[1]
                    means = [c[r].mean() for c in changes for r in (part, beside)]
                    found[where, how].append(means)
    _table("part | cut to | S² there | S² beside | B there | B beside")
    for label, each in found.items():
        _row(label, (f"{mean:+.3f}" for mean in np.mean(each, 0)))


def binding(molecules: list[Molecule]) -> None:
    """The change in B from the first chain alone to that chain among the others."""
    found = defaultdict(list)
    for molecule in molecules:
        own, ca = molecule.structure.chain == 0, molecule.structure.ca
        distance = cKDTree(ca[~own]).query(ca[own])[0]
        if not distance.min() < INTERFACE < FAR < distance.max():
            continue
        forms = [only(molecule, mask) for mask in (own, np.ones_like(own))]
        rows = np.flatnonzero(own)
        change = predicted_change(find_model("b"), forms, [rows, rows])[1]
        plain = predict_b(forms[1]).values[rows] - predict_b(forms[0]).values
        for name, values in (("z-scores subtracted", plain), ("on one scale", change.values)):
            looser = beyond_noise(replace(change, values=values)) & (values > 0)
            near, far = values[distance < INTERFACE], values[distance > FAR]
            found[name].append([near.mean(), far.mean(), np.abs(far).mean(), 100 * looser.mean()])
    _table("B | complexes | interface | far | far, absolute | % looser beyond noise")
    for name, means in found.items():
        _row([name, str(len(means))], (f"{mean:.2f}" for mean in np.mean(means, 0)))


def cells(paths: Iterable[Path]) -> None:
    """How many crystals are refused as they were deposited, and after a move."""
    refused, rng = defaultdict(list), np.random.default_rng(0)
    for file in map(read_structure, paths):
        if not file.parsed.cell.is_crystal():
            continue
        structure, crystal = file.molecule().structure, file.crystal()
        centre, axis = structure.xyz.mean(0), Rotation.random(None, rng).apply([1, 0, 0])
        for shift, angle in MOVES:
            turned = Rotation.from_rotvec(np.radians(angle) * axis).apply(structure.xyz - centre)
            moved = replace(structure, xyz=turned + centre + shift * axis)
            refused[f"{shift} Å", f"{angle}°"].append(_is_refused(moved, crystal))
    _table("shift | turn | refused")
    for move, outcomes in refused.items():
        _row(move, [f"{sum(outcomes)} of {len(outcomes)}"])


def _is_refused(structure: Structure, crystal: Crystal) -> bool:
    try:
        check_packing(structure, mates(structure, crystal, np.arange(len(structure.xyz)), CONTACT))
    except FlexError:
        return True
    return False


def _table(headings: str) -> None:
    print(f"\n| {headings} |\n|" + "---|" * len(headings.split("|")))


def _row(labels: Iterable[str], figures: Iterable[str]) -> None:
    print(f"| {' | '.join([*labels, *figures])} |", flush=True)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("tables", nargs="*", help="any of stripping, binding and cells")
    given = parser.parse_args()
    tables = given.tables or ["stripping", "binding", "cells"]

    def paths(*splits: str) -> list[Path]:
        return sorted({row["path"] for s in splits for row in structure_rows(given.data, s)})

    molecules = [read_structure(path).molecule() for path in paths("test")]
    if "stripping" in tables:
        stripping([m for m in molecules if 60 <= len(m.structure) <= MOST_RESIDUES])
    if "binding" in tables:
        binding([m for m in molecules if m.structure.chain.any()])
    if "cells" in tables:
        cells(paths("train", "valid", "test"))


if __name__ == "__main__":
    main()
