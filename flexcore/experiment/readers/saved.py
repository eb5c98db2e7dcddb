"""The JSON that `save_table` writes."""

from __future__ import annotations

import json

from ...errors import FlexError
from ..records import Measurements
from .tables import from_rows

FORMAT_VERSION = 2
_SAVED_COLUMNS = ["object", "segi", "chain", "resi", "resn", "value", "uncertainty"]


def read_json(text: str) -> Measurements:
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
