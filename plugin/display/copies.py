"""An object's copy in a second PyMOL, painted for one panel of a figure after another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from flexcore.plots.bars import Bar

from ..objects.settings import set_putty_settings
from ..objects.table import CARTOON_BIT, DIRECT_RGB, Batch, Columns, Table
from ..session.ledger import Link
from ..session.targets import Target
from ..session.views import View
from . import putty
from .paint import ATOM_BITS, colours_of, is_on_methyls, reps_for

_GREY = DIRECT_RGB | 0xD9D9D9


class Copy:
    """An object of the user's, as the second PyMOL, `scene`, has it."""

    def __init__(self, target: Target, scene: Any) -> None:
        self.name, self.scene, self._columns = target.name, scene, target.table.columns

    @cached_property
    def _table(self) -> Table:
        return Batch(f"%{self.name}", [self.name], self.scene).tables[self.name]

    def paint(self, view: View, bars: Mapping[str, Bar], is_portrait: bool) -> None:
        """Show a view on the bars' scales. Colours that the user set over a painting stay.

        A portrait has just the selected residues, drawn so that their values can be seen.
        Otherwise what is already painted stays drawn as the user has it.
        """
        links = [
            Link(replace(result, scale=bars[result.profile.quantity.key].scale), rows)
            for result, rows in reversed(view.links)
        ]
        new = _without_other_results(view)
        for link in links:
            _write(new, link, view, is_portrait)
        if is_portrait:
            _draw_for_portrait(new, view)
        if any((old != column).any() for old, column in zip(self._columns, new)):
            with self._table.batch.writing({self.name: new}):
                self._columns = new
            self.scene.set("cartoon_color", "default", self.name)
        on_cartoon = [link.result for link in links if not is_on_methyls(link)]
        fitted = putty.fitted_settings(new, on_cartoon[-1]) if on_cartoon else None
        if fitted:
            set_putty_settings(self._table, fitted)
        if is_portrait:
            self._clear_clutter()

    def _clear_clutter(self) -> None:
        scene, own = self.scene, f"%{self.name}"
        scene.hide("everything", f"{own} and solvent")
        scene.hide("nonbonded", own)
        scene.hide("lines", f"{own} and polymer")
        scene.color("grey80", f"{own} and polymer.nucleic")  # orange would read as flexible


def _without_other_results(view: View) -> Columns:
    """The object's columns, grey and plain where it is painted with what has no bar here."""
    holdings = view.target.holdings
    new, records = holdings.table.columns.copy(), holdings.records
    is_other = ~np.isin(records.shown, [link.result.made for link in view.links])
    new.reps[is_other] &= ~(records.added_reps[is_other] & ATOM_BITS)
    new.cartoon[putty.is_ours(new, records.own_cartoon)] = putty.CARTOON
    is_left = holdings.is_coloured & ~view.atoms
    new.color[is_left], new.cartoon[is_left] = _GREY, records.own_cartoon[is_left]
    return new


def _write(new: Columns, link: Link, view: View, is_portrait: bool) -> None:
    """One result's values, colours and representation."""
    holdings, (result, rows) = view.target.holdings, link
    atoms, is_shown = rows >= 0, holdings.records.shown == result.made
    values = np.append(result.profile.values, np.nan)[rows]
    rigid = result.scale.low if result.profile.quantity.high_is_flexible else result.scale.high
    new.b[atoms] = np.nan_to_num(values[atoms], nan=rigid)  # so putty is thin without data
    is_painted = (holdings.is_coloured & is_shown & atoms).any()
    coloured = atoms & holdings.is_coloured if is_painted else atoms
    new.color[coloured] = colours_of(result)[rows[coloured]]
    if is_portrait or not is_painted:
        new.reps[atoms] |= reps_for(link, new.reps)


def _draw_for_portrait(new: Columns, view: View) -> None:
    """A grey cartoon under methyl groups, and nothing unselected."""
    target = view.target
    if all(map(is_on_methyls, view.links)):
        protein = target.scope & ~view.atoms
        new.reps[protein] |= CARTOON_BIT
        new.color[protein & ~target.holdings.was_recoloured] = _GREY
    new.reps[~target.in_selected_residues] = 0
