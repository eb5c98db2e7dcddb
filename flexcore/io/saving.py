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
from ..experiment.readers.saved import FORMAT_VERSION
from ..experiment.spreadsheets import guarded
from ..files import replacing
from ..profiles.profile import Profile, repeated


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
    header = [
        f"# pymol-flex {profile.version}",
        f"# model: {' '.join(profile.model.split())}",
        f"# origin: {profile.origin}",
        f"# quantity: {key}",
        f"attribute: {re.sub('[^a-z0-9]', '_', key)}",
        f"recipient: {profile.row_name}s",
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
