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
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import FlexError
from ..experiment.readers.saved import FORMAT_VERSION
from ..experiment.spreadsheets import guarded
from ..files import replacing
from ..profiles.profile import Profile, repeated
from ..structure.chemistry import LETTERS


def _decimals(values: np.ndarray) -> int:
    """Four, or as many as leave the largest value three digits."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    return min(max(4, 2 - math.floor(math.log10(largest))), 30) if largest else 4


def _meaning(profile: Profile) -> dict[str, str]:
    """What it takes to rebuild a quantity that the table lacks."""
    quantity = profile.quantity
    direction = str(int(quantity.high_is_flexible))
    return {"label": quantity.name, "unit": quantity.unit, "high_is_flexible": direction}


def _numbers(profile: Profile) -> dict[str, list[Any]]:
    columns = {
        "value": profile.values,
        "uncertainty": profile.uncertainty,
        "spread": profile.spread,
    }
    missing = np.full(len(profile), np.nan)
    decimals = _decimals(profile.values)
    rounded = {
        name: missing if column is None else column.astype(float).round(decimals) + 0.0
        for name, column in columns.items()
    }
    return {k: [x if math.isfinite(x) else None for x in v.tolist()] for k, v in rounded.items()}


def _labels(profile: Profile) -> dict[str, np.ndarray]:
    labels = profile.ids._asdict()
    return labels if profile.atom is None else {**labels, "atom": profile.atom}


def _guarded_column(column: np.ndarray) -> list[str]:
    texts = column.tolist()
    safe = {text: guarded(text) for text in set(texts)}
    return list(map(safe.__getitem__, texts))


def _delimited(profile: Profile, delimiter: str) -> str:
    about = {
        "quantity": repeated(profile.quantity.key, len(profile)),
        "model": profile.models,
        "version": repeated(profile.version, len(profile)),
        "origin": profile.origins,
        **{name: repeated(text, len(profile)) for name, text in _meaning(profile).items()},
    }
    columns = {
        **{name: _guarded_column(column) for name, column in _labels(profile).items()},
        **_numbers(profile),
        "observable": profile.observable.astype(int).tolist(),
        **{name: _guarded_column(column) for name, column in about.items()},
    }
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([columns, *zip(*columns.values())])
    return text.getvalue()


def _json(profile: Profile) -> str:
    columns = {
        **{name: column.tolist() for name, column in _labels(profile).items()},
        **_numbers(profile),
        "observable": profile.observable.tolist(),
        "model": profile.models.tolist(),
        "origin": profile.origins.tolist(),
    }
    document = {
        "format": FORMAT_VERSION,
        "quantity": profile.quantity.key,
        "label": profile.quantity.name,
        "unit": profile.quantity.unit,
        "high_is_flexible": profile.quantity.high_is_flexible,
        "model": profile.model,
        "origin": profile.origin,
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
    if profile.atom is not None:
        places = [f"{place}@{atom}" for place, atom in zip(places, profile.atom)]
    if len(set(places)) < len(places):
        raise FlexError(
            "an attribute file names residues by chain and number alone, and here these repeat; "
            "select one object or segment, or save as .csv"
        )
    values = _numbers(profile)["value"]
    rows = [row for row, value in enumerate(values) if value is not None]
    letters = np.array(list(LETTERS))[ids.letters()]
    residues = {(ids.chain[row], ids.resi[row]): letters[row] for row in rows}
    about = {"quantity": key, **_meaning(profile), "sequence": "".join(residues.values())}
    lines = [
        f"# pymol-flex {profile.version}",
        *(_comment(name, text) for name, text in about.items()),
        f"attribute: {re.sub('^(?![a-z])', 'x', re.sub('[^a-z0-9]', '_', key))}",
        f"recipient: {profile.row_name}s",
        "match mode: any",
    ]
    decimals = _decimals(profile.values)
    for (model, origin), run in groupby(rows, lambda r: (profile.models[r], profile.origins[r])):
        lines += [_comment("model", model), _comment("origin", origin)]
        lines += [f"\t{places[row]}\t{values[row]:.{decimals}f}" for row in run]
    return "\n".join(lines) + "\n"


def _comment(name: str, text: str) -> str:
    return " ".join([f"# {name}:", *text.split()])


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
