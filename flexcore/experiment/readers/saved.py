"""What `flex_save` writes: JSON, and the same columns in a table or an attribute file."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import Any

from ...errors import FlexError
from ...models import MODELS
from ...profiles import origins
from ...profiles.quantities import Quantity, known_quantity, own_quantity
from ..cells import number_or_nan
from ..headings import read_heading
from ..records import MEASURED, Measurements, Record
from ..spreadsheets import unguarded
from .addresses import addresses_of
from .grid import Grid
from .source import Source

FORMAT_VERSION = 2
_OF_A_ROW = ["object", "segi", "chain", "resi", "resn", "atom", "value", "uncertainty", "spread"]
_ABOUT = ["quantity", "label", "unit", "high_is_flexible", "model", "origin", "version"]
_NO = ("0", "false")


def recognises(source: Source) -> bool:
    """Whether a file is JSON."""
    return source.text.lstrip().startswith("{")


def read(source: Source) -> list[Measurements]:
    """The values of a JSON file."""
    headings = [*_OF_A_ROW, "observable", *_ABOUT]
    try:
        document = json.loads(source.text)
        is_newer, _ = document["format"] > FORMAT_VERSION, document["quantity"]
        rows = [{**document, **row} for row in document["residues"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise FlexError(f"it is not JSON as flex_save writes it ({error!r})") from error
    if is_newer:
        raise FlexError("a newer pymol-flex wrote it; upgrade to read it")
    cells = [[str(row.get(heading, "")) for heading in headings] for row in rows]
    return lists_of(Grid(headings, list(enumerate(cells, 1))))


def is_saved(grid: Grid) -> bool:
    """Whether a table's rows name their own quantity."""
    return bool(grid.find("quantity") and grid.find("value"))


def lists_of(grid: Grid) -> list[Measurements]:
    """One list for each quantity that the rows name."""
    table = addresses_of(grid)
    grid = table.grid
    columns = {name: grid.named(name.replace("_", "")) for name in (*_ABOUT, "observable")}
    errors, spreads = grid.named("uncertainty error err"), grid.named("spread")
    records: dict[str, list[Record]] = defaultdict(list)
    first: dict[str, dict[str, str]] = {}
    abouts = list(zip(*columns.values()))

    @cache  # few rows differ in these
    def read(cells: tuple[str, ...]) -> tuple[str, dict[str, Any]]:
        about = dict(zip(columns, map(unguarded, cells)))
        model, key = about["model"] or MEASURED, about["quantity"].lower()
        first.setdefault(key, about)
        origin = _origin_when_loaded(model, about["origin"].lower())
        return key, {
            "observable": about["observable"].lower() not in _NO,
            "model": model,
            "origin": origin,
        }

    for row, record in table.values(grid.find("value")[0]):
        key, fields = read(abouts[row])
        error, spread = number_or_nan(errors[row]), number_or_nan(spreads[row])
        records[key].append(record._replace(error=error, spread=spread, **fields))
    return [_described(records[key], key, about) for key, about in first.items()]


def _described(records: list[Record], key: str, about: dict[str, str]) -> Measurements:
    found = Measurements(records, name=key, unit=about["unit"], version=about["version"])
    if not key:
        return found
    heading = read_heading(key)
    if heading.quantity and not found.version:  # typed, not saved
        unit = found.unit or heading.unit
        return found._replace(quantity=heading.quantity, unit=unit, is_inverse=heading.is_inverse)
    quantity = _quantity(key, about)
    return found._replace(quantity=quantity, unit=found.unit or quantity.unit)


def _quantity(key: str, about: dict[str, str]) -> Quantity:
    known = known_quantity(key)
    if known:
        return known._replace(name=about["label"] or known.name) if known.is_difference else known
    high_is_flexible = about["high_is_flexible"].lower() not in _NO
    return own_quantity(key, about["label"], about["unit"], high_is_flexible)


@lru_cache(maxsize=64)
def _origin_when_loaded(model: str, origin: str) -> str:
    """Whatever a model had a part in is a prediction, and so is anything of unknown origin."""
    origin = origin or origins.of_format_1(model, is_predictable=True)
    if origin == origins.COMPUTED:
        is_of_model = {row.name for row in MODELS}.intersection(re.findall(r"\w+", model))
        return origins.LOADED_PREDICTION if is_of_model else origins.LOADED
    is_measured = origin in (origins.LOADED, origins.ENSEMBLE, origins.B_COLUMN)
    return origins.LOADED if is_measured else origins.LOADED_PREDICTION
