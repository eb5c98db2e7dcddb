"""From the unit that a file uses to the quantity's own."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from statistics import median

from ..errors import FlexError
from ..profiles.quantities import QUANTITIES, Quantity
from .records import Measurements

_SPELLINGS = (
    (r"[\s^*{}]", ""),
    ("\N{MINUS SIGN}", "-"),
    (r"[aå]ngstr(?:o|ö|oe)ms?|ang|å", "a"),
    (r"nanomet(?:er|re)s?", "nm"),
    ("milli", "m"),
    (r"sec(?:ond)?s?", "s"),
    (r"^(?:/|per)(m?s)$", r"1/\1"),
    (r"^(m?s)-1$", r"1/\1"),
)
# No quantity is in these. They are known so that they are refused, and not overlooked.
_OTHERS = {"m", "mm", "um", "μm", "bohr", "us", "μs", "ns", "ps", "min", "khz", "1/min"}


@lru_cache(maxsize=1024)
def spelled(unit: str) -> str:
    """One spelling for each unit: "1/s" for s⁻¹, s^-1 and /sec alike."""
    unit = unicodedata.normalize("NFKC", unit).lower()
    for pattern, replacement in _SPELLINGS:
        unit = re.sub(pattern, replacement, unit)
    return unit


def is_unit(text: str) -> bool:
    """Whether a text is a unit of length, area, time or rate."""
    if spelled(text) in _OTHERS:
        return True
    return bool(text.strip()) and any(takes(quantity, text) for quantity in QUANTITIES.values())


def takes(quantity: Quantity, unit: str) -> bool:
    """Whether a quantity, or its reciprocal, can be in this unit."""
    return spelled(unit) in _direct(quantity) or spelled(unit) in _inverse(quantity)


def is_typical(found: Measurements, unit: str) -> bool:
    """Whether the values, taken to be in `unit`, have a median that a protein can have."""
    assert found.quantity
    if not takes(found.quantity, unit) or not found.records:
        return False
    low, high = found.quantity.typical
    middle = median(record.value for record in found.records)
    return low <= _converter(found.quantity, unit)(middle, 0.0)[0] <= high


def in_own_unit(found: Measurements) -> Measurements:
    """The list in its quantity's unit. One that the file leaves in doubt is asked for."""
    quantity = found.quantity
    assert quantity
    if not quantity.units:
        return found
    unit = found.unit or _unstated(found)
    if not takes(quantity, unit):
        raise FlexError(f"{quantity.name} cannot be in {unit!r}; {_remedy(quantity)}")
    convert = _converter(quantity, unit)
    if convert(2.0, 0.0)[0] == 2.0:
        return found._replace(unit=quantity.unit, is_inverse=False)
    records = []
    for record in found.records:
        value, error = convert(record.value, record.error)
        records.append(record._replace(value=value, error=error))
    converted = found._replace(records=records, unit=quantity.unit, is_inverse=False)
    return converted.noting(
        f"values in {unit} were converted to {quantity.name} in {quantity.unit}"
    )


def _direct(quantity: Quantity) -> dict[str, float]:
    return {spelled(unit): factor for unit, factor in ((quantity.unit, 1.0), *quantity.units)}


def _inverse(quantity: Quantity) -> dict[str, float]:
    return {spelled(unit): factor for unit, factor in quantity.inverse_units}


def _converter(quantity: Quantity, unit: str) -> Callable[[float, float], tuple[float, float]]:
    """What converts a value and its error."""
    if spelled(unit) in _direct(quantity):
        factor = _direct(quantity)[spelled(unit)]
        return lambda value, error: (value * factor, error * factor)
    seconds = _inverse(quantity)[spelled(unit)]

    def reciprocal(value: float, error: float) -> tuple[float, float]:
        if not value * seconds:
            return math.inf, math.nan
        rate = 1 / (value * seconds)
        return rate, abs(rate * error / value)

    return reciprocal


def _unstated(found: Measurements) -> str:
    """The usual unit if the values suit it. Seconds and milliseconds cannot be confused."""
    quantity = found.quantity
    assert quantity
    usual = [unit for unit, _ in quantity.inverse_units] if found.is_inverse else [quantity.unit]
    for unit in usual:
        if is_typical(found, unit):
            return unit
    middle = median(record.value for record in found.records)
    raise FlexError(
        f"it names no unit, and a median of {middle:.3g} is unusual for {quantity.label}; "
        + _remedy(quantity)
    )


def _remedy(quantity: Quantity) -> str:
    others = [unit for unit, _ in (*quantity.units, *quantity.inverse_units)]
    own = spelled(quantity.unit).replace("a", "A")
    return "say " + " or ".join(f"unit={unit}" for unit in dict.fromkeys([own, *others]))
