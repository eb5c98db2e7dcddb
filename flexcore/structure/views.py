"""A molecule seen with other atoms, in all of its states."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .molecule import Molecule
from .protein import Structure


class View(Molecule):
    """A molecule whose structure in each state is `change` of the one in `molecule`.

    Its raw atoms, B column and cell are those of `molecule`, whose states are not examined again.
    """

    def __init__(self, molecule: Molecule, change: Callable[[Structure], Structure]) -> None:
        self._molecule, self._change = molecule, change
        self.structure = change(molecule.structure)
        if molecule.copies:
            self._assembled = View(molecule.joined, change)
            self._copied_rows = molecule._copied_rows

    def __getattr__(self, name: str) -> Any:
        return getattr(self._molecule, name)

    def state(self, number: int) -> Structure:
        """The structure in a state, counting from 0."""
        return self._change(self._molecule.state(number)) if number else self.structure
