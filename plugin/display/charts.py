"""What a command plots of an object, and where the plot goes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from flexcore.analysis.differences import LEAST_IDENTITY
from flexcore.analysis.homologues import Family, families
from flexcore.errors import FlexError, MissingPackages
from flexcore.features.dssp import three_state
from flexcore.plots import save_figure
from flexcore.plots.axes import Range
from flexcore.plots.bars import Bar
from flexcore.plots.homologues import Overlay
from flexcore.plots.overview import overview_figure
from flexcore.plots.profiles import MOST_ROWS, Track, profile_figure
from flexcore.profiles import origins
from flexcore.profiles.normalisation import as_z_scores
from flexcore.profiles.profile import Profile
from flexcore.profiles.scales import Scale

from ..session import views
from ..session.ledger import Link
from ..session.results import Result
from ..session.targets import Target
from . import windows
from .console import say

_NEITHER_HELIX_NOR_SHEET = 2
_FITTED = Range()


def secondary_of(target: Target, profile: Profile) -> np.ndarray:
    """`dssp.three_state` of each of a profile's residues."""
    structure = target.molecule.structure
    states = np.append(three_state(structure), _NEITHER_HELIX_NOR_SHEET)
    return states[structure.ids.find(profile.by_residue().ids)]


def beside(view: views.View) -> list[views.View]:
    """The object's other results that belong on the same axes as a view, newest first."""
    quantity, shown = view.result.profile.quantity, {link.result.slot for link in view.links}
    keys = {quantity.key}
    if quantity.key == quantity.normalised:
        keys |= {
            other.quantity.key
            for other in views.held(view.target)
            if other.quantity.normalised == quantity.key
        }
    others = (other for other in views.held(view.target) if other.result.slot not in shown)
    return [
        other for other in others if other.quantity.key in keys and other.origin != origins.COMPUTED
    ]


def track(view: views.View, limits: Range = _FITTED) -> Track:
    """A view with its secondary structure, and the results that belong `beside` it."""
    profile = view.profile
    others = tuple(
        other.profile if other.quantity.key == profile.quantity.key else as_z_scores(other.profile)
        for other in beside(view)
    )
    span = _span(view.target, profile) if profile.quantity.site == "methyl" else None
    return Track(profile, secondary_of(view.target, span or profile), others, span, limits)


def _span(target: Target, profile: Profile) -> Profile:
    """A row for each selected residue of the chains that a profile has."""
    structure = target.molecule.structure
    has_values = np.isin(structure.chain, structure.chain[structure.ids.find(profile.ids)])
    blank = Profile.of(structure, np.full(len(structure), np.nan), profile.quantity, "", "")
    return blank.take(has_values & target.chosen)


def by_quantity(found: Sequence[views.View]) -> list[views.View]:
    """The views, with those that mix quantities split into a view for each."""
    parts = []
    for view in found:
        links: dict[str, list[Link]] = {}
        for link in view.links:
            links.setdefault(link.result.profile.quantity.key, []).append(link)
        if len(links) == 1:
            parts.append(view)
        else:
            parts.extend(views.View(view.target, own) for own in links.values())
    return parts


def bars(found: Sequence[views.View], wanted: Mapping[str, Range]) -> dict[str, Bar]:
    """One colour bar for each quantity, by its key, that spans the ranges of its results."""
    results: dict[str, list[Result]] = {}
    for link in (link for view in found for link in view.links):
        results.setdefault(link.result.profile.quantity.key, []).append(link.result)
    common = {}
    for key, alike in results.items():
        scales = [result.scale for result in alike if result.is_styled]
        scales = scales or [result.scale for result in alike]
        low, high = min(scale.low for scale in scales), max(scale.high for scale in scales)
        scale = Scale(scales[0].colours, *wanted.get(key, _FITTED).over(low, high))
        common[key] = Bar(alike[0].profile.quantity, scale)
    return common


def rows(
    found: Sequence[views.View], overlay: bool | None, limits: Mapping[str, Range]
) -> list[Track | Overlay] | None:
    """The rows that plot views of one quantity each; None if there would be too many.

    Homologues share a row, unless `overlay` is False. If it is None, a few objects that have
    other results to show beside their own keep their rows.
    """

    def own_track(view: views.View) -> Track:
        return track(view, limits.get(view.quantity.key, _FITTED))

    is_few = len(found) <= MOST_ROWS
    if overlay is None and is_few and any(map(beside, found)):
        overlay = False
    if overlay is False:
        return list(map(own_track, found)) if is_few else None
    related = families([view.profile for view in found], MOST_ROWS)
    if overlay and (not related or len(related) > len({view.quantity.key for view in found})):
        raise FlexError(
            f"these do not align: each chain must be {LEAST_IDENTITY:.0%} identical to one of the "
            "longest protein, over half their length; select matching chains, or drop overlay=1"
        )
    if related is None:
        return None
    firsts = (own_track(found[family.members[0].place]) for family in related)
    return [
        Overlay(family, first) if _has_variety(family) else first
        for family, first in zip(related, firsts)
    ]


def _has_variety(family: Family) -> bool:
    """Whether there is more than one profile. flex_diff gives both forms the same change."""
    first, *others = (member.profile for member in family.members)
    if len(others) == 1 and first.quantity.is_difference:
        return not np.array_equal(*(p.values[np.isfinite(p.values)] for p in (first, *others)))
    return bool(others)


def plot(found: Sequence[views.View], overlay: bool | None, limits: Mapping[str, Range]) -> Any:
    """The matplotlib figure of views of one quantity each: rows, or else stripes of colour."""
    planned = rows(found, overlay, limits)
    if planned:
        return profile_figure(planned)
    return overview_figure(
        [
            (bar, [view.profile for view in found if view.quantity.key == key])
            for key, bar in bars(found, limits).items()
        ]
    )


def present(title: str, draw: Callable[[], Any], file: str, quiet: bool) -> None:
    """Save a figure if a file is named; else show it, if there is a window and a user at it."""
    if file:
        save_figure(draw(), file)
        if not quiet:
            say(f"{title}: wrote {file}")
    elif windows.main_window() and not quiet:
        try:
            windows.show_figure(title, draw())
        except MissingPackages:
            say(f"{title}: no plot without matplotlib; to install it, enter flex_setup")
        except FlexError as error:
            say(f"{title}: no plot. {error}")
