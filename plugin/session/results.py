"""A result: values, how they are coloured, and what they were made from."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flexcore.profiles.profile import Profile
from flexcore.profiles.scales import Scale

from .basis import Basis
from .surroundings import Site, Surroundings

_last_made = 0


def next_identity() -> int:
    """Nanoseconds, rising at each call even where the clock is coarse."""
    global _last_made
    _last_made = max(time.time_ns(), _last_made + 1)
    return _last_made


class States(NamedTuple):
    """A range of states, counting from 1. A `stop` of 0 is the last."""

    start: int = 1
    stop: int = 0
    step: int = 1


class Recipe(NamedTuple):
    """How to make a result again.

    Attributes
    ----------
    maker : its row in `actions.makers.MAKERS`, or "" if only the user can make it again
    arguments : plain values for the maker
    """

    maker: str
    arguments: dict[str, Any]
    states: States = States()
    surroundings: Surroundings = Surroundings()


@dataclass(frozen=True, eq=False)
class Result:
    """The values of the residues that were selected, under the labels that they had then.

    Attributes
    ----------
    recipe, basis : how and from what it was made; None if it does not depend on coordinates
    is_whole : whether all the object's residues were selected, so that new ones belong to it
    is_styled : whether the user chose the scale
    released : the residues that flex_restore has taken out of it
    made : its identity, which rises with time
    """

    profile: Profile
    scale: Scale
    recipe: Recipe | None = None
    basis: Basis | None = None
    is_whole: bool = False
    is_styled: bool = False
    released: set[Site] = field(default_factory=set)
    made: int = field(default_factory=next_identity)

    @property
    def slot(self) -> tuple[str, str]:
        """An atom has at most one result of each quantity and origin."""
        return self.profile.quantity.key, self.profile.origin
