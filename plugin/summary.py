"""What the commands print."""

from __future__ import annotations

import numpy as np

from flexcore.analysis.comparison import Comparison
from flexcore.analysis.environment import GROUPS, Analysis
from flexcore.profiles.profile import Profile
from flexcore.structure.groups import runs


def say(line: str) -> None:
    # PyMOL's in-viewer console is ASCII.
    print(
        " "
        + line.replace("S²", "S2")
        .replace("Å", "A")
        .replace("²", "^2")
        .replace("³", "^3")
        .replace("±", "+/-")
    )


def stretches(profile: Profile, mask: np.ndarray, weight: np.ndarray, most: int = 4) -> str:
    """The weightiest stretches of marked residues, with their mean values."""
    total = np.r_[0, np.cumsum(np.where(mask, weight, 0))]
    found = sorted(runs(mask, profile.segment), key=lambda run: total[run[0]] - total[run[1] + 1])
    ids = profile.ids
    words = [
        f"{ids.label(i)}{f'-{ids.resn[j]}{ids.resi[j]}' * (j > i)} "
        f"({profile.values[i : j + 1].mean():.2f})"
        for i, j in found[:most]
    ]
    return ", ".join(words) or "none"


def print_profile(command: str, profile: Profile) -> None:
    known = profile.values[np.isfinite(profile.values)]
    quantity = profile.quantity
    extent = f", {known.min():.2f} to {known.max():.2f}" if len(known) else ""
    say(
        f"{command}: {profile.ids.object[0]}, {quantity.label} ({profile.model}), "
        f"{len(known)} residues{extent}"
    )
    if len(known) and quantity.ends[1].endswith("flexible"):
        for sign in (1, -1)[: 1 + quantity.is_difference]:
            score = sign * profile.flexibility()
            floor = max(np.nanpercentile(score, 85), 1e-3 if quantity.is_difference else -np.inf)
            title = quantity.ends[sign > 0] if quantity.is_difference else "most flexible"
            say(f"  {title}: {stretches(profile, score >= floor, score - floor)}")
    for note in profile.notes:
        say(f"  note: {note}")


def print_comparison(comparison: Comparison) -> None:
    predicted, measured = comparison.predicted, comparison.measured
    say(
        f"flex_compare: {predicted.ids.object[0]}, {predicted.quantity.label} "
        f"({predicted.model}), {comparison.count} residues: r = {comparison.r:.3f}, "
        f"Spearman = {comparison.spearman:.3f}, RMSE = {comparison.rmse:.3f}"
    )
    outliers = (
        f"{predicted.ids.label(i)} ({predicted.values[i]:.2f} against {measured.values[i]:.2f})"
        for i in comparison.outliers()
    )
    say(f"  largest outliers, predicted against measured: {', '.join(outliers)}")


def print_analysis(title: str, analysis: Analysis, corpus: Analysis) -> None:
    say(f"flex_analyze: {title}")
    say(f"  {'mean normalised B':<34}{'residues':>9}{'here':>8}{'corpus':>8}")
    for group, names in GROUPS.items():
        for name in names:
            here = f"{analysis.means[name]:.2f}" if analysis.counts[name] else "-"
            label = f"{group * (name == names[0]):<21}{name}"
            say(f"  {label:<34}{analysis.counts[name]:>9}{here:>8}{corpus.means[name]:>8.2f}")
    for name, source in (("here", analysis), ("corpus", corpus)):
        slope, intercept, fit = source.depth_regression()
        line = f"B = {slope:.3f} x depth {intercept:+.3f}, R² = {fit:.2f}"
        say(f"  by depth in Å, {name}: {line if np.isfinite(slope) else 'too few residues'}")
