"""The objects that one command works on, each read once."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from flexcore.errors import FlexError

from ..objects.animations import is_animation
from ..objects.table import Batch, objects_in
from . import format_1, storage
from .holdings import Holdings, commit
from .hooks import session_of
from .results import Recipe, States
from .surroundings import EACH_CHAIN, Partner, Surroundings, checksum, own_part, sites_without
from .targets import Target
from .tracing import trace


class Workspace:
    """Reads objects on demand, with what the session holds of them."""

    def __init__(self, _self: Any) -> None:
        self.cmd, self.session = _self, session_of(_self)
        self._holdings: dict[str, Holdings] = {}
        self._read: dict[str, list[Holdings]] = {}
        for ledger in storage.thaw(self.session.frozen):
            if ledger.token not in self.session.ledgers:
                self.session.add(ledger)
        for entries in self.session.frozen.values():
            entries.clear()
        if self.session.is_due_a_sweep(lambda: _self.count_atoms("all")):
            self._sweep()

    def read(self, selection: str) -> list[Holdings]:
        """The objects with atoms in a selection."""
        if selection not in self._read:
            names = objects_in(selection, self.cmd)
            if not all(name in self._holdings for name in names):
                self._take_in(Batch(selection, names, self.cmd))
            self._read[selection] = [self._holdings[name] for name in names]
        return self._read[selection]

    def _take_in(self, batch: Batch) -> None:
        tables = (table for name, table in batch.tables.items() if name not in self._holdings)
        fresh = [Holdings(table, self.session) for table in tables]
        self._holdings.update((holdings.table.name, holdings) for holdings in fresh)
        migrated = list(filter(format_1.migrate, fresh))
        if migrated:
            commit(migrated)

    def read_all(self) -> list[Holdings]:
        """Every object."""
        return self.read("all") if self.cmd.count_atoms("all") else []

    def frozen(self) -> dict[str, dict[Any, Any]]:
        """The ledgers that are still in use, as a .pse holds them."""
        self._sweep()
        return storage.freeze(self.session.ledgers.values())

    def _sweep(self) -> None:
        """Forget the ledgers that no atom leads to, by its mark or by its paint."""
        used: set[str] = set(self.session.ledgers)
        with suppress(FlexError):  # as when PyMOL holds more atoms than can be read
            names = objects_in("all", self.cmd) if self.cmd.count_atoms("all") else []
            tables = Batch("all", names, self.cmd).tables.values() if names else []
            traces = (found for table in tables for found in trace(table, self.session))
            used = {found.ledger.token for found in traces if found.ledger}
        self.session.keep_only(used)

    def objects(self, selection: str) -> list[Target]:
        """Each selected object, with all its states and no other surroundings."""
        return [Target(found, found.table.within(selection)) for found in self.read(selection)]

    def proteins(self, selection: str, states: States | int = 0, context: str = "") -> list[Target]:
        """Each object with selected protein. Among several, the others are passed over.

        Parameters
        ----------
        states : a range; or one state, 0 for all of them, or -1 for the one in view
        context : a selection of other surroundings, or "chain" for each chain alone
        """
        found = []
        for holdings in self.read(selection):
            selected = holdings.table.within(selection)
            surroundings = self._surroundings(holdings, selected, context)
            found.append(self._target(holdings, selected, _range(states, holdings), surroundings))
        return with_protein(found)

    def as_made(self, holdings: Holdings, selected: np.ndarray, recipe: Recipe) -> Target:
        """An object in the states and surroundings of a recipe, as far as they still exist."""
        partners = []
        for partner in recipe.surroundings.partners:
            name = partner.present_name(holdings.table.name, self.cmd)
            if name and self.cmd.count_states(name):
                partners.append(partner._replace(name=name))
        surroundings = recipe.surroundings._replace(partners=tuple(partners))
        return self._target(holdings, selected, recipe.states, surroundings)

    def _target(
        self, holdings: Holdings, selected: np.ndarray, states: States, surroundings: Surroundings
    ) -> Target:
        partners = [self.read(f"%{partner.name}")[0] for partner in surroundings.partners]
        return Target(holdings, selected, states, surroundings, partners)

    def _surroundings(self, holdings: Holdings, selected: np.ndarray, context: str) -> Surroundings:
        if context.strip().lower() in ("", EACH_CHAIN):
            return Surroundings(each_chain=bool(context.strip()))
        table = holdings.table
        others = (other.table for other in self.read(context) if other is not holdings)
        partners = tuple(
            Partner(
                other.name,
                checksum(other.name, self.cmd),
                sites_without(other, other.within(context)),
            )
            for other in others
        )
        own = own_part(table, selected, table.within(context))
        return Surroundings(sites_without(table, own), partners)


def _range(states: States | int, holdings: Holdings) -> States:
    if isinstance(states, States):
        return states
    number = holdings.table.state_in_view if states == -1 else states
    return States(number, number) if number else States()


def with_protein(targets: Sequence[Target], may_be_none: bool = False) -> list[Target]:
    """The targets with selected protein. The others are named, in an error if there are no more."""
    # An animation's swing is exaggerated, so it is meant only where nothing else is.
    real = [t for t in targets if t.table.state_count < 2 or not is_animation(t.name, t.table.cmd)]
    targets = real if real or may_be_none else targets
    found, skipped = [], []
    for target in targets:
        try:
            _ = target.chosen
            found.append(target)
        except FlexError as error:
            skipped.append(f"{target.name}: {error}")
    if not found and not may_be_none:
        raise FlexError("; ".join(skipped[:3]))
    for reason in skipped:
        print(f" pymol-flex skipped {reason}")
    return found


def only(targets: Sequence[Target]) -> Target:
    """The one target of a command that takes no more."""
    if len(targets) > 1:
        names = ", ".join(target.name for target in targets[:6])
        raise FlexError(f"name one object; the selection has {names}")
    return targets[0]
