"""The table of readers. A file's content decides which one reads it, not its name."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from ...errors import FlexError
from ...files import read_text
from ..records import Measurements
from .chimerax import read_attributes
from .nmrstar import read_nmrstar
from .saved import read_json
from .tables import read_table


class Choice(NamedTuple):
    """Which of a file's values the user wants: a `list` by number or name, and a `column`."""

    list: str = ""
    column: str = ""


class Reader(NamedTuple):
    """A row of the table: a format's name, whether a text is in it, and how to read that."""

    name: str
    recognises: Callable[[str], bool]
    read: Callable[[str, Choice], Measurements]
    has_lists: bool = False


def _has_line(pattern: str) -> Callable[[str], bool]:
    return lambda text: bool(re.search(pattern, text, re.MULTILINE))


READERS = [
    Reader(
        "NMR-STAR",
        _has_line(r"^[ \t]*save_\S"),
        lambda text, choice: read_nmrstar(text, choice.list),
        has_lists=True,
    ),
    Reader("JSON", _has_line(r"\A\s*\{"), lambda text, _: read_json(text)),
    Reader("ChimeraX attributes", _has_line("^attribute:"), lambda text, _: read_attributes(text)),
]
_TABLE = Reader("table", lambda text: True, lambda text, choice: read_table(text, choice.column))


def read_measurements(
    path: str | os.PathLike[str], which: str = "", column: str = ""
) -> Measurements:
    """Read a file with the first of `READERS` that recognises it, or else as a plain table.

    Parameters
    ----------
    which : one of the file's lists, by number or by name
    column : the heading of the values
    """
    text = read_text(path)
    reader = next((reader for reader in READERS if reader.recognises(text)), _TABLE)
    try:
        if which not in ("", "1") and not reader.has_lists:
            raise FlexError("it holds no lists to choose from; for a table, use column=")
        found = reader.read(text, Choice(which, column))
        if not found.records:
            raise FlexError("it has no values")
    except FlexError as error:
        raise FlexError(f"{path}: {error}") from error
    return found
