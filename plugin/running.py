"""The steps that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from flexcore import progress
from flexcore.api import predict_s2
from flexcore.errors import FlexError
from flexcore.features.dssp import three_state
from flexcore.plots import save_figure
from flexcore.plots.profiles import Track
from flexcore.profiles.profile import Profile, join
from flexcore.profiles.quantities import Quantity
from flexcore.profiles.scales import Scale

from . import layers, menus
from .paint import Coat, paint
from .registry import as_flag, as_path
from .store import Entry
from .summary import print_profile, say
from .targets import Target, targets


def paint_each(
    name: str,
    compute: Callable[[Target], Profile],
    selection: str,
    state: Any,
    context: str,
    color: Any,
    quiet: Any,
    _self: Any,
    linked: tuple[str, ...] = ("shown",),
) -> Profile:
    """Compute a profile of all residues for each object, then paint the selected ones."""
    colour = as_flag(color, "color")
    found = targets(selection, _self, state, context)
    return show(name, list(zip(found, each(found, compute))), colour, quiet, _self, linked)


def each(found: Sequence[Target], compute: Callable[[Target], Any]) -> list[Any]:
    results = []
    for done, target in enumerate(found):
        try:
            with progress.step(done, len(found)):
                results.append(compute(target))
        except FlexError as error:
            raise FlexError(f"{target.table.name}: {error}") from error
    return results


def show(
    name: str,
    results: Sequence[tuple[Target, Profile]],
    colour: bool,
    quiet: Any,
    _self: Any,
    linked: tuple[str, ...] = ("shown",),
) -> Profile:
    """Paint and summarise profiles; return their selected residues."""
    selected = [profile.take(target.rows) for target, profile in results]
    everything = join(selected)
    scale = Scale.default(everything)
    coats = [Coat(t.table, [layers.Link(Entry(p, scale), t.owner)]) for t, p in results]
    paint(coats, _self, linked, colour)
    for profile in selected * (not int(quiet)):
        print_profile(name, profile)
    return everything


def width_of_prediction(target: Target, name: str) -> Profile:
    """The "uncertainty" or "spread" of the last prediction, or else of the default S²."""
    last = layers.layer_profile(target, "predicted")
    profile = last.on(target.molecule.structure.ids) if last else predict_s2(target.molecule)
    widths = profile.columns().get(name)
    if widths is None:
        needs = "several states" if name == "spread" else "a model with a band, such as the default"
        raise FlexError(f"the last prediction has no {name}; that needs {needs}")
    ends = ("sure", "unsure") if name == "uncertainty" else ("steady", "varying")
    quantity = Quantity(name, f"{name} of {profile.quantity.label}", True, ends=ends)
    values = np.where(np.isfinite(profile.values), widths, np.nan)
    return replace(profile, values=values, quantity=quantity, uncertainty=None, spread=None)


def secondary_of(target: Target, profile: Profile) -> np.ndarray:
    structure = target.molecule.structure
    return np.append(three_state(structure), 2)[structure.ids.find(profile.ids)]


def track(shown: layers.Shown) -> Track:
    """What is shown, with its secondary structure and any loaded values of the same quantity."""
    profile, measured = shown.profile, layers.layer_profile(shown.target, "measured")
    others: tuple[Profile, ...]
    if (
        measured
        and measured.quantity.key == profile.quantity.key
        and profile.model != measured.model
    ):
        others = (measured,)
    else:
        others = ()
    return Track(profile, secondary_of(shown.target, profile), others)


def present(title: str, draw: Callable[[], Any], file: str, quiet: Any) -> None:
    """Save a figure if a file is named; else show it, if there is a window and a user at it."""
    if file:
        save_figure(draw(), as_path(file))
        if not int(quiet):
            say(f"{title}: wrote {as_path(file)}")
    elif menus.main_window() and not int(quiet):
        from .gui.windows import show_figure

        try:
            show_figure(title, draw())
        except FlexError as error:
            say(f"{title}: no plot. {error}")
