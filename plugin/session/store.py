"""The one object that holds all that a PyMOL session remembers. It needs no numpy to exist."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from .ledger import Ledger

T = TypeVar("T")
_LEAST_SWEEP = 200_000  # atoms in new ledgers before unused ones are looked for
_LEDGER_OVERHEAD = 2000  # what a ledger takes beyond its atoms, counted in atoms


class Session:
    """The ledgers of one PyMOL.

    Attributes
    ----------
    ledgers : by token, oldest first
    frozen : what .pse files brought in the present format, until a command needs it
    format_1 : the profiles that .pse files of format 1 brought, by token
    revision : rises whenever what is painted may have changed; the panel watches it
    is_saved : False while objects are copied to another PyMOL, which needs no ledgers
    """

    def __init__(self) -> None:
        self.ledgers: dict[str, Ledger] = {}
        self.frozen: dict[str, dict[Any, Any]] = {"ledgers": {}, "results": {}}
        self.format_1: dict[str, dict[str, Any]] = {}
        self.revision = 0
        self.is_saved = True
        self._by_name: dict[str, list[Ledger]] = {}
        self._cache: dict[Callable[[Session], Any], Any] = {}
        self._added = 0

    def add(self, ledger: Ledger) -> None:
        """Keep a ledger until a sweep finds no atom that needs it."""
        self.ledgers[ledger.token] = ledger
        self._by_name.setdefault(ledger.name, []).append(ledger)
        self._cache.clear()
        self._added += len(ledger) + _LEDGER_OVERHEAD

    def ledgers_named(self, name: str) -> list[Ledger]:
        """Those made for an object of this name, oldest first."""
        return self._by_name.get(name, [])

    def cached(self, function: Callable[[Session], T]) -> T:
        """A function of the ledgers, computed once while they stay the same."""
        if function not in self._cache:
            self._cache[function] = function(self)
        return self._cache[function]

    def is_due_a_sweep(self, atoms: Callable[[], int]) -> bool:
        """Whether the ledgers have grown by enough to be worth reading all of PyMOL's `atoms`."""
        return self._added > _LEAST_SWEEP and self._added > 16 * atoms()

    def keep_only(self, tokens: Collection[str]) -> None:
        """Forget all other ledgers."""
        kept = [ledger for token, ledger in self.ledgers.items() if token in tokens]
        self.ledgers, self._by_name, self._cache = {}, {}, {}
        for ledger in kept:
            self.add(ledger)
        self._added = 0
