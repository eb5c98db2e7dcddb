"""The profiles that painted atoms link to, kept in memory and saved in sessions.

A session holds them as plain lists and dictionaries, so it opens without the plugin.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, NamedTuple

import pymol
from pymol import cmd

from . import marks

if TYPE_CHECKING:
    from flexcore.palettes import Scale
    from flexcore.profile import Profile

ATTRIBUTE = "pymol_flex_1"  # of pymol.session; the number is the format's version
_SWEEP_EVERY = 64


class Entry(NamedTuple):
    profile: Profile
    scale: Scale


_entries: dict[str, Entry] = {}
_saved: dict[str, dict[str, Any]] = {}  # read from sessions, and not needed yet
_added = 0
revision = 0  # rises whenever what is painted may have changed; the panel watches it


def add(entry: Entry) -> str:
    global _added
    _added += 1
    token = os.urandom(5).hex()
    _entries[token] = entry
    return token


def get(token: str) -> Entry | None:
    if token in _saved:
        _entries[token] = _thawed(_saved.pop(token))
    return _entries.get(token)


def sweep(_self: Any) -> None:
    """Now and then, forget profiles that no atom links to."""
    global _added
    if _added >= _SWEEP_EVERY and _self is cmd:
        _added = 0
        for token in set(_entries) - linked_tokens(_self):
            del _entries[token]


def follow_sessions() -> None:
    _read_session()
    pymol._session_restore_tasks.append(_read_session)
    pymol._session_save_tasks.append(_write_session)


def linked_tokens(_self: Any) -> set[str]:
    """The profiles that any atom links to."""
    found: set[str] = set()
    _self.iterate("all", "_ = add(text_type)", space={"add": found.add})
    return set().union(*map(marks.tokens, filter(marks.is_mark, found)))


def _read_session(session: Any = None, _self: Any = cmd) -> int:
    global revision
    revision += 1
    _saved.update(getattr(_self._pymol.session, ATTRIBUTE, {}))
    return 1


def _write_session(session: dict[str, Any], _self: Any = cmd) -> int:
    if _entries or _saved:
        known = linked_tokens(_self) & {*_entries, *_saved}
        frozen = {token: _saved.get(token) or _frozen(_entries[token]) for token in known}
        setattr(session["session"], ATTRIBUTE, frozen)
    return 1


def _frozen(entry: Entry) -> dict[str, Any]:
    profile = entry.profile
    return {
        "ids": [list(map(str, column)) for column in profile.ids],
        "arrays": {name: array.tolist() for name, array in profile.arrays().items()},
        "quantity": profile.quantity._asdict(),
        "about": {"model": profile.model, "notes": profile.notes, "version": profile.version},
        "scale": entry.scale._asdict(),
    }


def _thawed(frozen: dict[str, Any]) -> Entry:
    import numpy as np

    from flexcore.atoms import ResidueIds
    from flexcore.palettes import Scale
    from flexcore.profile import Profile, Quantity

    arrays: dict[str, Any] = {name: np.array(values) for name, values in frozen["arrays"].items()}
    profile = Profile(
        ids=ResidueIds(*np.array(frozen["ids"], object)),
        quantity=Quantity(**frozen["quantity"]),
        **arrays,
        **frozen["about"],
    )
    return Entry(profile, Scale(**frozen["scale"]))
