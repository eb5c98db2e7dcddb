"""Measured or saved values from a file of any kind that we read."""

from __future__ import annotations

import json
import os
import re

from ..errors import FlexError
from .nmrstar import read_nmrstar
from .records import Measurements
from .saving import FORMAT_VERSION
from .tables import from_rows, read_table
from .text import read_text

_SAVED_COLUMNS = ["object", "segi", "chain", "resi", "resn", "value", "uncertainty"]


def read_measurements(
    path: str | os.PathLike[str], which: str = "", column: str = ""
) -> Measurements:
    """Read NMR-STAR, a table, or what `save_table` wrote. The content decides, not the name."""
    text = read_text(path)
    try:
        if re.search(r"^[ \t]*save_\S", text, re.MULTILINE):
            found = read_nmrstar(text, which)
        elif which not in ("", "1"):
            raise FlexError("only NMR-STAR files hold several lists; for a table, use column=")
        elif text.lstrip().startswith("{"):
            found = _read_json(text)
        elif re.search("^attribute:", text, re.MULTILINE):
            found = _read_attributes(text)
        else:
            found = read_table(text, column)
        if not found.records:
            raise FlexError("it has no values")
    except FlexError as error:
        raise FlexError(f"{path}: {error}") from error
    return found


def _read_json(text: str) -> Measurements:
    try:
        document = json.loads(text)
        newer, quantity = document["format"] > FORMAT_VERSION, str(document["quantity"])
        rows = [
            [str(residue.get(name, "")) for name in _SAVED_COLUMNS]
            for residue in document["residues"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise FlexError(f"it is not JSON as flex_save writes it ({error!r})") from error
    if newer:
        raise FlexError("a newer pymol-flex wrote it; upgrade to read it")
    return from_rows(_SAVED_COLUMNS, list(enumerate(rows, 1)))._replace(quantity=quantity)


def _read_attributes(text: str) -> Measurements:
    rows = []
    for number, line in enumerate(text.splitlines(), 1):
        match = re.fullmatch(r"\t(?:/([^:]*))?:(\S+)\t(.*)", line.rstrip())
        if match:
            rows.append((number, list(match.groups(""))))
        elif line.startswith("\t") and line.strip():
            raise FlexError(f"line {number}: expected a tab, /CHAIN:NUMBER, a tab and a value")
    named = re.search(r"^(?:# quantity|attribute):[ \t]*(\S*)", text, re.MULTILINE)
    assert named
    return from_rows(["chain", "resi", "value"], rows)._replace(quantity=named[1].lower())
