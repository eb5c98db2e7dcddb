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
    from flexcore.profiles.profile import Profile
    from flexcore.profiles.scales import Scale

ATTRIBUTE = "pymol_flex_1"  # of pymol.session; the number is the format's version
_SWEEP_EVERY = 64
_QUANTITY_FIELDS = ("key", "label", "high_is_flexible", "limits", "cutoff", "ends", "is_difference")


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
        "arrays": {
            name: array.tolist()
            for name, array in profile.columns().items()
            if name not in ("models", "origins")
        },
        "quantity": {name: getattr(profile.quantity, name) for name in _QUANTITY_FIELDS},
        "about": {"model": profile.model, "notes": profile.notes, "version": profile.version},
        "scale": entry.scale._asdict(),
    }


def _thawed(frozen: dict[str, Any]) -> Entry:
    import numpy as np

    from flexcore.profiles.origins import of_format_1
    from flexcore.profiles.profile import Profile, repeated
    from flexcore.profiles.quantities import Quantity, known_quantity
    from flexcore.profiles.scales import Scale
    from flexcore.structure.residues import ResidueIds

    arrays: dict[str, Any] = {name: np.array(values) for name, values in frozen["arrays"].items()}
    about, fields, size = frozen["about"], dict(frozen["quantity"]), len(arrays["values"])
    label = fields.pop("label")
    known = known_quantity(fields["key"])
    is_predictable = bool(known and not known.is_difference)
    profile = Profile(
        ids=ResidueIds(*np.array(frozen["ids"], object)),
        quantity=known._replace(**fields) if known else Quantity(name=label, **fields),
        models=repeated(about["model"], size),
        origins=repeated(of_format_1(about["model"], is_predictable), size),
        notes=about["notes"],
        version=about["version"],
        **arrays,
    )
    return Entry(profile, Scale(**frozen["scale"]))
