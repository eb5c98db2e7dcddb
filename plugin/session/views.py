"""The results on an object's selected residues, under the residues' present names.

Nothing here computes a result, or checks that it is up to date.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from flexcore.profiles import origins
from flexcore.profiles.profile import Profile, join
from flexcore.profiles.quantities import Quantity
from flexcore.structure.chemistry import letters_of

from .ledger import NOTHING, Link
from .results import Result
from .targets import Target

_OTHER_WORDS = {"measured": origins.LOADED, "prediction": origins.PREDICTED}


@dataclass(frozen=True, eq=False)
class View:
    """One or more results, each on some of a target's atoms, newest first."""

    target: Target
    links: list[Link]

    @property
    def result(self) -> Result:
        """The newest."""
        return self.links[0].result

    @property
    def quantity(self) -> Quantity:
        """That of the newest result."""
        return self.result.profile.quantity

    @property
    def origin(self) -> str:
        """That of the newest result."""
        return self.result.profile.origin

    @property
    def name(self) -> str:
        """The words that choose it in `result=`."""
        return f"{self.quantity.key} {self.origin}"

    @property
    def atoms(self) -> np.ndarray:
        """Which of the object's atoms have a row."""
        return np.any([link.rows >= 0 for link in self.links], 0)

    @cached_property
    def profile(self) -> Profile:
        """All its rows. Raises if their quantities differ."""
        parts, places = zip(*map(self._part, self.links))
        if len(parts) == 1:
            return parts[0]
        return join(parts).take(np.argsort(np.concatenate(places)))

    def _part(self, link: Link) -> tuple[Profile, np.ndarray]:
        """A result's rows under their present labels, and the first atom of each."""
        labels, stored = self.target.table.atoms, link.result.profile
        atoms = np.flatnonzero(link.rows >= 0)
        # Copies that were merged into one object share rows, and differ in their chains.
        chain = labels.residues.chain_numbers()[labels.residue[atoms]]
        first = atoms[np.unique(chain * len(stored) + link.rows[atoms], return_index=True)[1]]
        part, ids = stored.take(link.rows[first]), labels.residues.take(labels.residue[first])
        renamed = np.flatnonzero(part.ids.resn != ids.resn)
        mutated = renamed[letters_of(part.ids.resn[renamed]) != letters_of(ids.resn[renamed])]
        part.values[mutated] = np.nan  # a measurement of another residue
        return replace(part, ids=ids), first

    def answers_to(self, words: str) -> bool:
        """Whether each word is its quantity, its origin or its model."""
        profile, quantity = self.result.profile, self.quantity
        own = {quantity.key, profile.origin, *profile.model.lower().split()}
        own.update(word for word in profile.origin.split() if word not in _OTHER_WORDS)
        if quantity.normalised:
            own.add(quantity.word)
        if profile.origin == origins.LOADED_PREDICTION:
            own.add("prediction")
        return all(word in own or _OTHER_WORDS.get(word) in own for word in words.lower().split())


def _links(target: Target) -> list[Link]:
    """Every result on the selected residues, newest first."""
    links, inside = target.holdings.links, target.in_selected_residues
    found = (
        Link(links[made].result, np.where(inside, links[made].rows, -1))
        for made in sorted(links, reverse=True)
    )
    return [link for link in found if (link.rows >= 0).any()]


def held(target: Target) -> list[View]:
    """A view for each quantity and origin that the selected residues have, newest first."""
    slots: dict[tuple[str, str], list[Link]] = {}
    for link in _links(target):
        slots.setdefault(link.result.slot, []).append(link)
    return [View(target, links) for links in slots.values()]


def shown(target: Target) -> View | None:
    """What the selected residues show, or None if they are not painted."""
    showing = target.holdings.records.shown
    if not (showing != NOTHING).any():
        return None
    links = (
        Link(result, np.where(showing == result.made, rows, -1)) for result, rows in _links(target)
    )
    found = [link for link in links if (link.rows >= 0).any()]
    return View(target, found) if found else None


def foremost(view: View) -> View:
    """Values on a few atoms, as on methyl groups, without the painting that they lie over."""
    on_atoms = [link for link in view.links if link.result.profile.atom is not None]
    if not on_atoms:
        return view
    key = on_atoms[0].result.profile.quantity.key
    return View(
        view.target, [link for link in view.links if link.result.profile.quantity.key == key]
    )
