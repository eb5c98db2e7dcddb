"""Restyling, restoring and selecting."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from flexcore.analysis.b_column import b_column
from flexcore.errors import FlexError
from flexcore.profiles.profile import Profile, join
from flexcore.wording import counted

from ..display import legend as colour_bar
from ..display.console import say
from ..display.paint import Painting
from ..display.palettes import palette_colours, with_range
from ..display.summary import described, stretches
from ..objects.selections import check_name, select_atoms
from ..session import views
from ..session.ledger import Link
from ..session.results import next_identity
from ..session.targets import Target
from ..session.workspace import Workspace, with_protein
from .choosing import current, mention_own_b, unheld
from .publishing import Made


def flex_color(
    selection: str,
    palette: str,
    minimum: float | str,
    maximum: float | str,
    putty: bool | None,
    legend: bool | None,
    quiet: bool,
    result: str,
    _self: Any,
) -> tuple[float, float]:
    if legend:
        colour_bar.check_name(_self)
    workspace, painting = Workspace(_self), Painting(_self)
    found, is_new = _to_colour(workspace, selection, result)
    is_restyled = bool(palette) or (minimum, maximum) != ("", "")
    styled = found
    if is_restyled:
        styled = _restyled(
            found, palette_colours(palette, _self) if palette else (), minimum, maximum
        )
    is_bare = not is_restyled and putty is None and legend is None
    for earlier, view in zip(found, styled):
        holdings = view.target.holdings
        for old, link in zip(earlier.links, view.links):
            painting.swap(holdings, old.result, link)
            if is_new:
                painting.show(holdings, link, view.atoms)
        if not is_new:
            mention_own_b(view)
            _recolour(painting, view, is_bare, is_restyled)
        if putty is not None:
            painting.set_putty(holdings, view.atoms, putty)
    painting.finish()

    first = styled[0].result
    if legend:
        colour_bar.show(first, _self)
    elif legend is not None:
        colour_bar.remove(_self)
    if not quiet:
        low, high = first.scale.low, first.scale.high
        say(f"flex_color: {described(first.profile)}, from {low:g} to {high:g}")
    return first.scale.low, first.scale.high


def _recolour(painting: Painting, view: views.View, is_bare: bool, is_restyled: bool) -> None:
    """Colours that the user set stay, unless flex_color is run bare or only those are left."""
    holdings = view.target.holdings
    ours = view.atoms & holdings.is_coloured
    was_never_coloured = not ours.any() and not (view.atoms & holdings.was_recoloured).any()
    for link in view.links:
        if is_bare or was_never_coloured or (is_restyled and not ours.any()):
            painting.colour(holdings, link, view.atoms)
            painting.draw(holdings, link, view.atoms)
        elif is_restyled:
            painting.colour(holdings, link, ours)


def _to_colour(workspace: Workspace, selection: str, result: str) -> tuple[list[views.View], bool]:
    """A named result, or what is shown, or the B column; and whether it has yet to be written."""
    if result:
        return current(workspace, selection, result), True
    targets = workspace.objects(selection)
    shown = list(filter(None, map(views.shown, targets)))
    if shown:
        return shown, False
    return unheld([Made(target, _own_column(target)) for target in with_protein(targets)]), True


def _own_column(target: Target) -> Profile:
    try:
        return b_column(target.molecule)
    except FlexError as error:
        raise FlexError(
            f"{target.name} is not painted, and {error}; run predict_s2 or predict_b"
        ) from error


def _restyled(
    found: list[views.View], colours: tuple[str, ...], minimum: float | str, maximum: float | str
) -> list[views.View]:
    """New results in a palette and a range. An automatic range spans all values of a quantity."""
    by_quantity: dict[str, list[Profile]] = {}
    for result, rows in (link for view in found for link in view.links):
        part = result.profile.take(np.flatnonzero(np.bincount(rows[rows >= 0])))
        by_quantity.setdefault(part.quantity.key, []).append(part)
    together = {key: join(parts) for key, parts in by_quantity.items()}

    def restyle(link: Link) -> Link:
        result = link.result
        scale = result.scale._replace(colours=colours or result.scale.colours)
        scale = with_range(scale, minimum, maximum, together[result.profile.quantity.key])
        return Link(replace(result, scale=scale, is_styled=True, made=next_identity()), link.rows)

    return [views.View(view.target, list(map(restyle, view.links[::-1]))[::-1]) for view in found]


def flex_restore(selection: str, quiet: bool, original: bool, _self: Any) -> int:
    painting, count, own = Painting(_self), 0, 0
    for target in Workspace(_self).objects(selection):
        holdings = target.holdings
        atoms = holdings.held & target.in_selected_residues
        if atoms.any():
            painting.restore(holdings, atoms, original)
            count += int(atoms.sum())
            own += int((atoms & holdings.has_own_b).sum())
    painting.finish()
    colour_bar.remove_if_unused(_self)
    if own:
        say(
            f"flex_restore: {own} atoms keep the b values that you gave them after painting; "
            "original=1 brings back those from before"
        )
    if not quiet:
        say(
            f"flex_restore: {count} atoms restored"
            if count
            else "flex_restore: nothing was painted"
        )
    return count


def flex_select(
    name: str, selection: str, cutoff: float | None, quiet: bool, result: str, _self: Any
) -> int:
    check_name(name, _self)
    found = current(Workspace(_self), selection, result)
    profiles = [view.profile for view in found]
    chosen = {}
    for view in found:
        masks = [
            np.append(result.profile.flexible(cutoff), False)[rows] for result, rows in view.links
        ]
        chosen[view.target.name] = np.any(masks, 0)
    count = select_atoms(name, found[0].target.table.batch, chosen)
    if not quiet:
        for profile in profiles:
            mask = profile.flexible(cutoff)
            listing = stretches(profile, mask, np.ones(len(mask)), most=12, is_complete=True)
            source = f"{profile.ids.object[0]} by {described(profile)}"
            say(f"flex_select: {counted(mask.sum(), profile.row_name)} of {source}: {listing}")
    return count
