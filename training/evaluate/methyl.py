"""Methyl-axis S² against measured sets, leaving out one group of proteins at a time."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from flexcore import predict_s2
from flexcore.models.methyl.network import predict_with
from flexcore.profiles.correlation import pearson, spearman
from flexcore.structure.molecule import Molecule

from ..datasets.methyl import MethylSet, group_means, read_methyl_sets
from ..methyl_head import MethylFitter
from .tables import heading, interval, line

Predicted = list[tuple[np.ndarray, float]]  # for each set, its values and the band's half-width


def cross_validated(sets: list[MethylSet], first_only: bool = False) -> Predicted:
    """Each scored set's prediction by weights that saw nothing of its group."""
    fitter, predicted = MethylFitter(sets), []
    for each in (each for each in sets if each.scored):
        head = fitter.fit([other for other in sets if other.group != each.group])
        molecule = Molecule(1, each.molecule.read) if first_only else each.molecule
        predicted.append((predict_with(head, molecule).values[each.rows], head["half_width"]))
    return predicted


def by_model(sets: list[MethylSet], model: str) -> Predicted:
    """Each scored set's prediction by a shipped model."""
    return [
        (predict_s2(each.molecule, model, site="methyl").values[each.rows], np.nan)
        for each in sets
        if each.scored
    ]


def _report(name: str, scored: list[MethylSet], predicted: Predicted) -> None:
    pairs = [(values, each.measured) for each, (values, _) in zip(scored, predicted)]
    r = group_means(scored, [pearson(*pair) for pair in pairs])
    rank = group_means(scored, [spearman(*pair) for pair in pairs])
    rmse = group_means(scored, [np.sqrt(np.mean((ours - theirs) ** 2)) for ours, theirs in pairs])
    beyond = np.concatenate([np.abs(a - b) - width for (a, b), (_, width) in zip(pairs, predicted)])
    inside = "" if np.isnan(beyond).any() else f"{np.mean(beyond <= 0):.0%}"
    line(name, len(r), interval(r), rank.mean(), rmse.mean(), inside)


def score_methyl(data: Path, split: str) -> None:
    """Print the table. The sets have no splits."""
    sets = read_methyl_sets(data)
    scored = [each for each in sets if each.scored]
    heading("methyl-axis S²", "groups", "r", "Spearman", "RMSE", "inside the 80 % band")
    _report("network, cross-validated", scored, cross_validated(sets))
    _report("the same, first state only", scored, cross_validated(sets, first_only=True))
    _report("shipped weights, which saw these sets", scored, by_model(sets, "network"))
    _report("contact", scored, by_model(sets, "contact"))
