"""What a command plots of an object, and where the plot goes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from flexcore.errors import FlexError
from flexcore.features.dssp import three_state
from flexcore.plots import save_figure
from flexcore.plots.profiles import Track
from flexcore.profiles import origins
from flexcore.profiles.normalisation import as_z_scores
from flexcore.profiles.profile import Profile

from ..session import views
from ..session.targets import Target
from . import windows
from .console import say

_NEITHER_HELIX_NOR_SHEET = 2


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


def track(view: views.View) -> Track:
    """A view with its secondary structure, and the results that belong `beside` it."""
    profile = view.profile
    others = [other.profile for other in beside(view)]
    others = [
        other if other.quantity.key == profile.quantity.key else as_z_scores(other)
        for other in others
    ]
    return Track(profile, secondary_of(view.target, profile), tuple(others))


def present(title: str, draw: Callable[[], Any], file: str, quiet: bool) -> None:
    """Save a figure if a file is named; else show it, if there is a window and a user at it."""
    if file:
        save_figure(draw(), file)
        if not quiet:
            say(f"{title}: wrote {file}")
    elif windows.main_window() and not quiet:
        try:
            windows.show_figure(title, draw())
        except FlexError as error:
            say(f"{title}: no plot. {error}")
