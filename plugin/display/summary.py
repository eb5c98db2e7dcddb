"""What the commands print."""

from __future__ import annotations

import numpy as np

from flexcore.analysis.comparison import Comparison
from flexcore.analysis.differences import beyond_noise
from flexcore.analysis.environment import GROUPS, Analysis
from flexcore.profiles import origins
from flexcore.profiles.profile import Profile
from flexcore.structure.groups import runs
from flexcore.wording import counted

from .console import say


def described(profile: Profile) -> str:
    """What values are, and where they are from: "RMSF in Å (predicted, network)"."""
    quantity, source = profile.quantity, profile.source
    name = f"{quantity.name} in {quantity.unit}" if quantity.unit else quantity.name
    if profile.origin == origins.PREDICTED:
        source = f"predicted, {source}"
    return f"{name} ({source})"


def stretches(
    profile: Profile, mask: np.ndarray, weight: np.ndarray, most: int = 4, is_complete: bool = False
) -> str:
    """The weightiest stretches of marked rows, with their mean values. Atoms stand alone.

    With `is_complete`, those past the `most` that are named are counted.
    """
    total = np.r_[0, np.cumsum(np.where(mask, weight, 0))]
    found = runs(mask, profile.segment if profile.atom is None else np.arange(len(profile)))
    found.sort(key=lambda run: total[run[0]] - total[run[1] + 1])
    ids, words = profile.ids, []
    for first, last in found[:most]:
        end = f"-{ids.resn[last]}{ids.resi[last]}" if last > first else ""
        words.append(f"{profile.label(first)}{end} ({profile.values[first : last + 1].mean():.2f})")
    listing = ", ".join(words) or "none"
    return (
        f"{listing} and {len(found) - most} more" if is_complete and len(found) > most else listing
    )


def print_profile(command: str, profile: Profile, subject: str = "") -> None:
    """What a profile is, where it is most flexible or most changed, and its notes."""
    known, quantity = profile.values[np.isfinite(profile.values)], profile.quantity
    extent = f", {known.min():.2f} to {known.max():.2f}" if len(known) else ""
    subject = subject or profile.ids.object[0]
    rows = counted(len(known), profile.row_name)
    say(f"{command}: {subject}, {described(profile)}, {rows}{extent}")
    rigid, flexible = quantity.ends
    if len(known) and quantity.is_difference:
        changed = beyond_noise(profile)
        for title, score in ((flexible, profile.flexibility()), (rigid, -profile.flexibility())):
            say(f"  {title}: {stretches(profile, changed & (score > 0), score)}")
    elif len(known) and flexible == "flexible":
        excess = profile.flexibility() - np.nanpercentile(profile.flexibility(), 85)
        say(
            f"  most flexible: {stretches(profile, (excess >= 0) & ~_looks_rigid(profile), excess)}"
        )
    for note in profile.notes:
        say(f"  note: {note}")


def _looks_rigid(profile: Profile) -> np.ndarray:
    """Which rows lie in the most rigid tenth of the quantity's colour range, or beyond it."""
    quantity = profile.quantity
    if not quantity.limits:
        return np.zeros(len(profile), bool)
    share = np.interp(
        profile.values, quantity.limits, (0, 1) if quantity.high_is_flexible else (1, 0)
    )
    return share < 0.1


def scores(comparison: Comparison) -> str:
    """r and Spearman's, and the RMSE where the levels compare."""
    text = f"r = {comparison.r:.3f}, Spearman = {comparison.spearman:.3f}"
    return f"{text}, RMSE = {comparison.rmse:.3f}" if comparison.is_alike else text


def print_comparison(comparison: Comparison) -> None:
    """The scores, and the largest outliers."""
    first, second = comparison.predicted, comparison.measured
    say(
        f"flex_compare: {first.ids.object[0]}, {described(first)} against {described(second)}, "
        f"{counted(comparison.count, first.row_name)}: {scores(comparison)}"
    )

    def both(row: int) -> str:
        if comparison.is_alike:
            return f"{first.values[row]:.2f} against {second.values[row]:.2f}"
        return ", ".join(f"{side.quantity.name} {side.values[row]:.2f}" for side in (first, second))

    outliers = (f"{first.label(row)} ({both(row)})" for row in comparison.outliers())
    say(f"  largest outliers: {', '.join(outliers)}")


def print_analysis(title: str, analysis: Analysis, corpus: Analysis) -> None:
    """Mean normalised B in each class and against depth, beside the corpus's."""
    say(f"flex_analyze: {title}")
    say(f"  {'mean normalised B':<34}{'residues':>9}{'here':>8}{'corpus':>8}")
    for group, names in GROUPS.items():
        for name in names:
            here = f"{analysis.means[name]:.2f}" if analysis.counts[name] else "-"
            heading = group if name == names[0] else ""
            label = f"{heading:<21}{name}"
            say(f"  {label:<34}{analysis.counts[name]:>9}{here:>8}{corpus.means[name]:>8.2f}")
    for name, source in (("here", analysis), ("corpus", corpus)):
        slope, intercept, fit = source.depth_regression()
        line = f"B = {slope:.3f} x depth {intercept:+.3f}, R² = {fit:.2f}"
        say(f"  by depth in Å, {name}: {line if np.isfinite(slope) else 'too few residues'}")
