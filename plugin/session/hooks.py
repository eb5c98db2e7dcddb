"""Following the saving and loading of .pse files. numpy is imported only if there is work to do."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from typing import Any

from flexcore.errors import FlexError, require

from .store import Session

# Attributes of pymol.session, which PyMOL keeps in a .pse even without the plugin.
ATTRIBUTE, ATTRIBUTE_OF_FORMAT_1 = "pymol_flex_2", "pymol_flex_1"


def session_of(_self: Any) -> Session:
    """A PyMOL's session, which from now on is saved and loaded with it."""
    pymol = _self._pymol
    if "_flex_session" not in vars(pymol):
        pymol._flex_session = Session()
        for tasks, task in (
            (pymol._session_restore_tasks, _after_loading),
            (pymol._session_save_tasks, _before_saving),
        ):
            if task not in tasks:
                tasks.append(task)
        _after_loading(None, _self=_self)
    return pymol._flex_session


def _workspace(_self: Any) -> Any:
    require("scipy", "pymol-flex", "numpy scipy")
    return import_module(".workspace", __package__).Workspace(_self)


def _after_loading(loaded: Any, _self: Any) -> int:
    session, saved = session_of(_self), vars(_self._pymol.session)
    session.revision += 1
    for part, entries in saved.get(ATTRIBUTE, {}).items():
        session.frozen[part].update(entries)
    if saved.get(ATTRIBUTE_OF_FORMAT_1):
        session.format_1.update(saved[ATTRIBUTE_OF_FORMAT_1])
        # At once, to give the originals their second home. Failing that, the first command does it.
        with suppress(FlexError):
            _workspace(_self).read_all()
            del saved[ATTRIBUTE_OF_FORMAT_1]
    return 1


def _before_saving(saving: dict[str, Any], _self: Any) -> int:
    session = session_of(_self)
    if session.is_saved and (session.ledgers or session.frozen["ledgers"]):
        frozen = _workspace(_self).frozen() if session.ledgers else session.frozen
        setattr(saving["session"], ATTRIBUTE, {part: dict(found) for part, found in frozen.items()})
    return 1
