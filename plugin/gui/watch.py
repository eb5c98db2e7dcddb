"""Noticing changes in PyMOL from a timer, without disturbing it.

Evaluating a selection empties PyMOL's object list until its next redraw, and clicks on the list
are lost meanwhile. A bare name is looked up, not evaluated, so only bare names are passed here.
"""

from __future__ import annotations

import time
import zlib
from collections.abc import Callable, Hashable

from pymol import cmd

_REST = 40  # a probe rests this many times as long as it took


class Probe:
    """A look at PyMOL that is repeated only as often as it is cheap."""

    def __init__(self, look: Callable[[str], Hashable]) -> None:
        self._look, self._due = look, 0.0
        self._name: str | None = None
        self._seen: Hashable = None

    def __call__(self, name: str, at_once: bool = False) -> Hashable:
        """What it last saw of the object or selection `name`."""
        start = time.monotonic()
        if at_once or name != self._name or start >= self._due:
            spent = time.thread_time()
            self._name, self._seen = name, self._look(name)
            self._due = start + _REST * (time.thread_time() - spent)
        return self._seen


def coordinates(name: str) -> int:
    """A number that changes when the atoms of an object, a selection or "all" move or go."""
    xyz = cmd.get_coords(name, 1)
    return 0 if xyz is None else zlib.crc32(xyz.tobytes())


def labels(name: str) -> int:
    """A number that changes when an object is renumbered, mutated, or loaded afresh."""
    found: set[Hashable] = set()
    cmd.iterate(name, "_ = add((segi, chain, resi, resn, text_type))", space={"add": found.add})
    return hash((frozenset(found), cmd.count_states(name)))


def molecules() -> list[str]:
    """The names of the molecular objects that the user sees."""
    public = set(cmd.get_names("public_objects"))
    return [name for name in cmd.get_names_of_type("object:molecule") if name in public]


def picks() -> list[str]:
    """The names of the visible selection and of the last pick."""
    names = cmd.get_names("public_selections", enabled_only=1)
    if "pk1" in cmd.get_names("selections"):
        names.append("pk1")
    return names


def picked_atoms(_: str) -> Hashable:
    """Changes when the `picks` do."""
    return tuple(map(coordinates, picks()))


def picked_residues(name: str) -> set[tuple[str, str, str]]:
    """The (segi, chain, resi) of an object's residues that are among the `picks`."""
    found: set[tuple[str, str, str, str]] = set()
    for pick in picks():
        cmd.iterate(pick, "_ = add((model, segi, chain, resi))", space={"add": found.add})
    return {residue[1:] for residue in found if residue[0] == name}


def redraw_object_list() -> None:
    """For after anything that has evaluated a selection."""
    cmd.refresh_wizard()  # the one call that does this
