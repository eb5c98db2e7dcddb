"""From new profiles to results that objects hold and show."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from flexcore import progress
from flexcore.errors import FlexError
from flexcore.profiles.profile import Profile, join
from flexcore.profiles.scales import Scale

from ..display.console import say
from ..display.paint import Painting
from ..display.summary import print_profile
from ..session.ledger import Link
from ..session.results import Recipe, Result
from ..session.targets import Target

T = TypeVar("T")


class Made(NamedTuple):
    """A profile of a target's whole structure.

    Attributes
    ----------
    maker, arguments : as in a `Recipe`; a maker of None says that coordinates do not matter to it
    """

    target: Target
    profile: Profile
    maker: str | None = None
    arguments: dict[str, Any] | None = None


def each(targets: Sequence[Target], compute: Callable[[Target], T]) -> list[T]:
    """`compute` for each target, with progress, and with the object's name on any error."""
    results = []
    for done, target in enumerate(targets):
        try:
            with progress.step(done, len(targets)):
                results.append(compute(target))
        except FlexError as error:
            error.args = (f"{target.name}: {error}",)
            raise
    return results


def as_links(made: Sequence[Made]) -> list[Link]:
    """The selected parts of profiles as results. Those of one quantity share a colour scale."""
    parts = [item.target.selected_part(item.profile) for item in made]
    by_quantity: dict[str, list[Profile]] = {}
    for profile, _ in parts:
        by_quantity.setdefault(profile.quantity.key, []).append(profile)
    scales = {
        key: Scale.default(found[0] if found[0].quantity.limits else join(found))
        for key, found in by_quantity.items()
    }
    return [
        Link(_result(item, profile, scales[profile.quantity.key]), rows)
        for item, (profile, rows) in zip(made, parts)
    ]


def _result(made: Made, profile: Profile, scale: Scale) -> Result:
    target, recipe, basis = made.target, None, None
    if made.maker is not None:
        recipe = Recipe(made.maker, made.arguments or {}, target.states, target.surroundings)
        basis = target.basis
    styled = _styled_scale(target, profile)
    is_whole = np.array_equal(target.scope, target.residue_of_atom >= 0)
    return Result(profile, styled or scale, recipe, basis, is_whole, is_styled=bool(styled))


def _styled_scale(target: Target, profile: Profile) -> Scale | None:
    """The palette and range that the user last gave this quantity on this object."""
    links = target.holdings.links
    for made in sorted(links, reverse=True):
        result, rows = links[made]
        if (
            result.is_styled
            and result.profile.quantity.key == profile.quantity.key
            and (rows >= 0).any()
        ):
            return result.scale
    return None


def publish(
    command: str, made: Sequence[Made], colour: bool, quiet: bool, unshown: Sequence[Made] = ()
) -> Profile:
    """Paint and summarise profiles, and return their selected rows. The `unshown` are only held."""
    painting = Painting(made[0].target.table.cmd)
    for item, link in zip(unshown, as_links(unshown)):
        painting.hold(item.target.holdings, link, item.target.scope)
    links = as_links(made)
    for item, link in zip(made, links):
        painting.hold(item.target.holdings, link, item.target.scope)
        painting.show(item.target.holdings, link, item.target.scope, colour)
    profiles = [link.result.profile for link in links]
    everything = join(profiles)
    painting.finish()
    if not quiet:
        for profile in profiles:
            print_profile(command, profile)
    else:
        for note in everything.notes:
            if "warning:" in note:
                say(f"{command}: {note}")
    return everything
