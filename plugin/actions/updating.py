"""Bringing results up to date after their object, or a partner, was edited."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from flexcore import progress
from flexcore.errors import FlexError
from flexcore.profiles.profile import Profile
from flexcore.structure.groups import group_any

from ..display.console import say
from ..display.paint import Painting
from ..session import views
from ..session.holdings import Holdings
from ..session.ledger import NOTHING, Link
from ..session.results import Result
from ..session.targets import Target
from ..session.workspace import Workspace
from .makers import MAKERS
from .publishing import Made, as_links

_SAME = 1e-4  # a smaller change in every value is not worth a word


def flex_update(selection: str, quiet: bool, _self: Any) -> int:
    workspace = Workspace(_self)
    found = [view for target in workspace.objects(selection) for view in views.held(target)]
    count = update(workspace, [view for view in found if can_be_made_again(view.result)])
    if not quiet and not count:
        say("flex_update: nothing has changed")
    return count


def can_be_made_again(result: Result) -> bool:
    """False for what was loaded, and for differences."""
    return bool(result.recipe and result.recipe.maker)


def is_stale(workspace: Workspace, holdings: Holdings, result: Result) -> bool:
    """Whether the atoms that a result was made from have changed since."""
    if not result.recipe or not result.basis:
        return False
    try:
        target = workspace.as_made(holdings, holdings.held, result.recipe)
        return not target.basis.matches(result.basis)
    except FlexError:  # as when its state is gone
        return True


def update(workspace: Workspace, wanted: Iterable[views.View]) -> int:
    """Make the stale results among some views again, and say so. Returns how many changed.

    Raises
    ------
    FlexError
        If one cannot be made again. Old values are never passed on.
    """
    results = {(view.target.holdings, link.result): None for view in wanted for link in view.links}
    stale = [pair for pair in results if is_stale(workspace, *pair)]
    painting, changed = Painting(workspace.cmd), []
    for done, (holdings, old) in enumerate(sorted(stale, key=lambda pair: pair[1].made)):
        name = f"{old.profile.quantity.name} ({old.profile.model})"
        what = f"{holdings.table.name} has changed since its {name} was made"
        try:
            with progress.step(done, len(stale)):
                new = _replace(workspace, painting, holdings, old)
        except FlexError as error:
            raise FlexError(f"{what}, and that cannot be brought up to date: {error}") from error
        if not _are_alike(old.profile, new.profile):
            changed.append(f"{what}; it is now brought up to date")
    painting.finish()
    for line in dict.fromkeys(changed):
        say(f"pymol-flex: {line}")
    return len(changed)


def _replace(workspace: Workspace, painting: Painting, holdings: Holdings, old: Result) -> Result:
    if not old.recipe or not old.recipe.maker:
        raise FlexError("run the command that made it again")
    maker, arguments = old.recipe.maker, old.recipe.arguments
    target = workspace.as_made(holdings, _meant_atoms(holdings, old), old.recipe)
    [link] = as_links([Made(target, MAKERS[maker](target, **arguments), maker, arguments)])
    result = replace(link.result, scale=old.scale, is_whole=old.is_whole, released=old.released)
    link, showing = Link(result, link.rows), _showing(target, old)
    is_new = ~holdings.held
    was_coloured = (holdings.is_coloured & (holdings.records.shown == old.made)).any()

    painting.hold(holdings, link, target.scope | (holdings.links[old.made].rows >= 0))
    painting.write_values(holdings, link, showing & ~holdings.shows_own_b)
    holdings.records.shown[showing & (link.rows >= 0)] = result.made
    if was_coloured:
        painting.colour(holdings, link, showing & (holdings.is_coloured | is_new))
        painting.draw(holdings, link, showing & is_new)
    return result


def _meant_atoms(holdings: Holdings, result: Result) -> np.ndarray:
    """The atoms of a result, and of residues that took the place of its own, as mutated ones do."""
    table, ids = holdings.table, result.profile.ids
    residue, sites = table.atoms.residue, table.sites()
    rivals = [link.rows >= 0 for link in holdings.links.values() if link.result.slot == result.slot]
    is_vacant = ~group_any(residue, np.any(rivals, 0), len(sites))
    own = set(sites if result.is_whole else zip(ids.segi, ids.chain, ids.resi)) - result.released
    is_meant = is_vacant & np.array([site in own for site in sites], bool)
    return (holdings.links[result.made].rows >= 0) | is_meant[residue]


def _showing(target: Target, old: Result) -> np.ndarray:
    """The atoms that show a result, and the new ones that should."""
    shown, residue = target.holdings.records.shown, target.table.atoms.residue
    count = len(target.table.atoms.residues.resi)
    if not (shown == old.made).any():
        return shown == old.made
    beside = group_any(residue, shown == old.made, count) | ~group_any(
        residue, shown != NOTHING, count
    )
    return (shown == old.made) | ((shown == NOTHING) & beside[residue])


def _are_alike(old: Profile, new: Profile) -> bool:
    if len(old) != len(new):
        return False
    return np.allclose(np.sort(old.values), np.sort(new.values), rtol=0, atol=_SAME, equal_nan=True)
