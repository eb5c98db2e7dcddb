"""ChimeraX attribute files."""

from __future__ import annotations

import re

from ...errors import FlexError
from ..records import Measurements
from .tables import from_rows


def read_attributes(text: str) -> Measurements:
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
