"""Results into the b column and the colours, and the user's own back again."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from ..objects import settings
from ..objects.table import CARTOON_BIT, DIRECT_RGB, SPHERES_BIT, STICKS_BIT, Batch
from ..session.holdings import Holdings, commit
from ..session.ledger import NOTHING, Link
from ..session.results import Result
from . import legend, putty
from .console import say

ATOM_BITS = STICKS_BIT | SPHERES_BIT
_MOST_STICKS = 20_000  # atoms; more would only hide the cartoon


def is_on_methyls(link: Link) -> bool:
    """Whether a result's values belong to methyl groups, which a cartoon does not show."""
    return link.result.profile.quantity.site == "methyl"


def reps_for(link: Link, reps: np.ndarray) -> int:
    """What shows a result on atoms that have `reps`: a cartoon, with sticks, or spheres."""
    profile, atoms = link.result.profile, link.rows >= 0
    if is_on_methyls(link):
        return SPHERES_BIT
    if profile.atom is None or atoms.sum() > _MOST_STICKS or (reps[atoms] & ATOM_BITS).any():
        return CARTOON_BIT
    return CARTOON_BIT | STICKS_BIT


def colours_of(result: Result) -> np.ndarray:
    """PyMOL's colour index for each row of a result."""
    return DIRECT_RGB | result.scale.packed(result.profile)


class Painting:
    """Changes to several objects. Nothing reaches PyMOL before `finish`."""

    def __init__(self, _self: Any) -> None:
        self.cmd = _self
        self._coloured: dict[Holdings, np.ndarray] = {}  # has every object that was changed
        self._restored: dict[Holdings, np.ndarray] = {}
        self._legend: Result | None = None
        self._replaced_own_b: dict[str, int] = defaultdict(int)

    def _include(self, holdings: Holdings) -> None:
        self._coloured.setdefault(holdings, np.zeros(len(holdings.table), bool))

    def hold(self, holdings: Holdings, link: Link, scope: np.ndarray) -> None:
        """Keep a result on an object without showing it; see `Holdings.add`."""
        self._include(holdings)
        holdings.add(link, scope)

    def swap(self, holdings: Holdings, old: Result, link: Link) -> None:
        """Hold a result unless it is held, and have it take over the atoms that show `old`."""
        if link.result.made not in holdings.links:
            atoms, shown = link.rows >= 0, holdings.records.shown
            self.hold(holdings, link, atoms)
            shown[atoms & (shown == old.made)] = link.result.made

    def write_values(self, holdings: Holdings, link: Link, atoms: np.ndarray) -> None:
        """Put a result in the b of these atoms. Those without a value get their own back."""
        self._include(holdings)
        atoms = atoms & (link.rows >= 0)
        values = link.result.profile.values[link.rows[atoms]]
        known = np.isfinite(values)
        replaced = holdings.shows_own_b[atoms] & known
        self._replaced_own_b[holdings.table.name] += int(replaced.sum())
        holdings.new.b[atoms] = np.where(known, values, holdings.records.own_b[atoms])
        holdings.records.shown[atoms] = link.result.made
        holdings.touch(atoms)

    def colour(self, holdings: Holdings, link: Link, atoms: np.ndarray) -> None:
        """Colour these atoms by a result."""
        self._include(holdings)
        atoms = atoms & (link.rows >= 0)
        holdings.new.color[atoms] = colours_of(link.result)[link.rows[atoms]]
        holdings.touch(atoms)
        self._coloured[holdings] |= atoms
        self._legend = self._legend or link.result

    def show(self, holdings: Holdings, link: Link, atoms: np.ndarray, colour: bool = True) -> None:
        """Write a result, and with `colour` also colour it and draw what shows it."""
        self.write_values(holdings, link, atoms)
        if colour:
            self.colour(holdings, link, atoms)
            self.draw(holdings, link, atoms)

    def draw(self, holdings: Holdings, link: Link, atoms: np.ndarray) -> None:
        """Turn on what shows a result, in place of what was turned on for the last one."""
        atoms, reps, added = (
            atoms & (link.rows >= 0),
            holdings.new.reps,
            holdings.records.added_reps,
        )
        _hide_added(holdings, atoms, ATOM_BITS)
        bits = reps_for(link, reps)
        added[atoms] |= bits & ~reps[atoms]
        reps[atoms] |= bits

    def set_putty(self, holdings: Holdings, atoms: np.ndarray, is_thick: bool) -> None:
        """Draw these atoms as putty, or as the cartoon that they had."""
        self._include(holdings)
        own = holdings.records.own_cartoon[atoms]
        holdings.new.cartoon[atoms] = (
            putty.CARTOON if is_thick else np.where(own == putty.CARTOON, 0, own)
        )
        holdings.touch(atoms)

    def restore(self, holdings: Holdings, atoms: np.ndarray, original: bool) -> None:
        """Give these atoms back what the user gave them last, or with `original` their first b.

        Atoms that keep a b of the user's stay marked, so that their original is not lost.
        """
        self._include(holdings)
        self._restored[holdings] = atoms
        if original:
            holdings.records.own_b[atoms] = holdings.records.original_b[atoms]
        holdings.drop_results(atoms)
        _unpaint(holdings, atoms)
        holdings.touch(atoms)
        holdings.release(atoms & ~holdings.has_own_b)

    def finish(self) -> None:
        """Write it all."""
        changed = list(self._coloured)
        if not changed:
            return
        for holdings in changed:
            _unpaint_orphans(holdings)
            _thin_without_data(holdings)
        cartoon_colours = self._cartoon_colours()
        putties = {holdings: _putty_settings(holdings) for holdings in changed}
        with self.cmd.lockcm:
            commit(changed)
            for batch, colours in cartoon_colours.items():
                settings.set_cartoon_colours(batch, colours)
            for holdings, values in putties.items():
                if values is not None:
                    settings.set_putty_settings(holdings.table, values)
        if cartoon_colours or any(values is not None for values in putties.values()):
            for batch in {holdings.table.batch for holdings in changed}:
                self.cmd.rebuild(batch.expression, "cartoon")
        if self._legend and legend.is_shown(self.cmd):
            legend.show(self._legend, self.cmd)
        for name, count in self._replaced_own_b.items():
            if count:
                say(f"{name}: replaced your b values on {count} atoms; flex_restore has them")

    def _cartoon_colours(self) -> dict[Batch, dict[int, int]]:
        """The cartoon_color settings that would hide the painting, or that come back."""
        changes: dict[Batch, dict[int, int]] = defaultdict(dict)
        read: dict[Batch, np.ndarray | None] = {}
        for holdings, coloured in self._coloured.items():
            table, own = holdings.table, holdings.records.own_cartoon_color
            returning = self._restored.get(holdings, False) & (own != settings.FOLLOWS_ATOM)
            if not coloured.any() and not returning.any():
                continue
            if table.batch not in read:
                read[table.batch] = settings.cartoon_colours(table.batch)
            found = read[table.batch]
            now = np.full(len(table), settings.FOLLOWS_ATOM) if found is None else found[table.span]
            is_set = now != settings.FOLLOWS_ATOM
            hiding = coloured & is_set & table.atoms.named("CA")
            for row in np.flatnonzero(hiding | (returning & ~is_set)).tolist():
                changes[table.batch][table.span.start + row] = (
                    settings.FOLLOWS_ATOM if hiding[row] else int(own[row])
                )
            own[hiding], own[returning] = now[hiding], settings.FOLLOWS_ATOM
        return changes


def _hide_added(holdings: Holdings, atoms: np.ndarray, bits: int) -> None:
    added = holdings.records.added_reps
    holdings.new.reps[atoms] &= ~(added[atoms] & bits)
    added[atoms] &= ~bits


def _unpaint(holdings: Holdings, atoms: np.ndarray) -> None:
    new, records = holdings.new, holdings.records
    new.b[atoms], new.color[atoms] = records.own_b[atoms], records.own_color[atoms]
    new.cartoon[atoms] = records.own_cartoon[atoms]
    _hide_added(holdings, atoms, CARTOON_BIT | ATOM_BITS)
    records.shown[atoms] = NOTHING


def _unpaint_orphans(holdings: Holdings) -> None:
    """Atoms whose result was replaced by one with no value for them, as hydrogens have none."""
    for made, link in holdings.links.items():
        orphans = (holdings.records.shown == made) & (link.rows < 0)
        if orphans.any():
            _unpaint(holdings, orphans)


def _thin_without_data(holdings: Holdings) -> None:
    ours = putty.is_ours(holdings.new, holdings.records.own_cartoon)
    if not ours.any():
        return
    for made, (result, rows) in holdings.links.items():
        atoms = ours & (holdings.records.shown == made) & (rows >= 0)
        is_known = np.isfinite(result.profile.values[rows[atoms]])
        holdings.new.cartoon[atoms] = np.where(is_known, putty.CARTOON, putty.WITHOUT_DATA)
        holdings.touch(atoms)


def _putty_settings(holdings: Holdings) -> dict[str, float] | None:
    """The settings to make, or None. The object's own are remembered, or come back."""
    newest = holdings.links.get(int(holdings.records.shown.max(initial=NOTHING)))
    if not newest:
        own, holdings.putty = holdings.putty, None
        return own
    fitted = putty.fitted_settings(holdings.new, newest.result)
    if fitted is not None and holdings.putty is None:
        holdings.putty = settings.putty_settings(holdings.table)
    return fitted
