"""A molecule seen with other atoms, in all of its states."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .molecule import Molecule
from .protein import Structure


class View(Molecule):
    """A molecule whose structure in each state is `state(number)`, counting from 0.

    Its raw atoms, B column and cell are those of `molecule`, whose states are not examined again.
    """

    def __init__(self, molecule: Molecule, state: Callable[[int], Structure]) -> None:
        self._molecule, self._changed_state = molecule, state
        self.structure = state(0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._molecule, name)

    def state(self, number: int) -> Structure:
        """The structure in a state, counting from 0."""
        return self._changed_state(number) if number else self.structure
