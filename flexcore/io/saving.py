"""Profiles as CSV, TSV, JSON or ChimeraX attribute files."""

from __future__ import annotations

import csv
import io
import json
import math
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import FlexError
from ..profile import Profile
from .text import replacing

FORMAT_VERSION = 1
# What a spreadsheet would run, unless it is a whole number; or what already looks guarded.
_FORMULA = re.compile(r"(?!-\d+\Z)\s*[=+\-@]|['\t\r]")


def guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text[1:]) else text


def _numbers(profile: Profile) -> dict[str, list[Any]]:
    columns = {
        "value": profile.values,
        "uncertainty": profile.uncertainty,
        "spread": profile.spread,
    }
    missing = np.full(len(profile), np.nan)
    rounded = {
        k: (missing if v is None else v.astype(float).round(4) + 0.0) for k, v in columns.items()
    }
    return {k: [x if math.isfinite(x) else None for x in v.tolist()] for k, v in rounded.items()}


def _delimited(profile: Profile, delimiter: str) -> str:
    about = {"quantity": profile.quantity.key, "model": profile.model, "version": profile.version}
    columns = {
        **{name: list(map(guarded, column)) for name, column in profile.ids._asdict().items()},
        **_numbers(profile),
        "observable": profile.observable.astype(int).tolist(),
        **{name: [guarded(text)] * len(profile) for name, text in about.items()},
    }
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(
        [columns, *zip(*columns.values())]
    )
    return text.getvalue()


def _json(profile: Profile) -> str:
    columns = {
        **profile.ids._asdict(),
        **_numbers(profile),
        "observable": profile.observable.tolist(),
    }
    document = {
        "format": FORMAT_VERSION,
        "quantity": profile.quantity.key,
        "high_is_flexible": profile.quantity.high_is_flexible,
        "model": profile.model,
        "version": profile.version,
        "notes": profile.notes,
        "residues": [dict(zip(columns, row)) for row in zip(*columns.values())],
    }
    return json.dumps(document, indent=1) + "\n"


def _attributes(profile: Profile) -> str:
    ids, key = profile.ids, profile.quantity.key
    places = [
        f"/{chain}:{resi}" if chain else f":{resi}" for chain, resi in zip(ids.chain, ids.resi)
    ]
    if len(set(places)) < len(places):
        raise FlexError(
            "an attribute file names residues by chain and number alone, and here these repeat; "
            "select one object or segment, or save as .csv"
        )
    header = [
        f"# pymol-flex {profile.version}",
        f"# model: {' '.join(profile.model.split())}",
        f"# quantity: {key}",
        f"attribute: {re.sub('[^a-z0-9]', '_', key)}",
        "recipient: residues",
        "match mode: any",
    ]
    rows = zip(places, _numbers(profile)["value"])
    return (
        "\n".join(header + [f"\t{at}\t{value:.4f}" for at, value in rows if value is not None])
        + "\n"
    )


WRITERS: dict[str, Callable[[Profile], str]] = {
    ".csv": partial(_delimited, delimiter=","),
    ".tsv": partial(_delimited, delimiter="\t"),
    ".json": _json,
    ".defattr": _attributes,
}


def save_table(path: str | os.PathLike[str], profile: Profile) -> None:
    """Write a profile in the format that the suffix names."""
    writer = WRITERS.get(Path(path).suffix.lower())
    if not writer:
        raise FlexError(f"cannot tell the format of {path}; end its name in {', '.join(WRITERS)}")
    with replacing(path) as temporary:
        temporary.write_bytes(writer(profile).encode())
