"""What one cell of a table may hold: a number, or a residue as people write it."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from ..structure.chemistry import LETTERS, THREE_LETTERS, residue_type

_NO_DATA = {
    *("", "-", "--", "---", "\N{EN DASH}", "\N{EM DASH}", ".", "?", "*"),
    *("na", "n/a", "n.a.", "#n/a", "nan", "nd", "n.d.", "none", "null", "#div/0!", "#value!"),
}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_PLUS_MINUS = re.compile(r"±|\+/?-")
_CONCISE = re.compile(r"(-?\d+[.,](\d{1,9}))\((\d{1,9})\)", re.ASCII)
_GREEK = "αβγδεζη"
_LABEL = re.compile(
    r"(?:(?P<chain>\w{1,4})[/:])?"
    r"(?P<before>[A-Za-z]{3,4}|[A-Za-z])?(?:(?<=[A-Za-z])[ _-]?|)\[?"
    r"(?P<number>-?[0-9]{1,9})(?:[.,]0*)?\]?"
    r"(?P<rest>(?:[ _/@-]?[A-Za-z" + _GREEK + r"][\w *#%'-]{0,12})?)"
)


class Label(NamedTuple):
    """The parts of a label such as 76, Gly76, G76N-H, Gln [2], A/LEU8/CD1 or L8 δ1."""

    resi: str
    resn: str = ""
    atom: str = ""
    chain: str = ""


def is_blank(text: str) -> bool:
    """Whether a cell says that there is no data."""
    return text.lower() in _NO_DATA


def number(text: str) -> float | None:
    """A finite number with a point or a decimal comma, or None."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
    return value if math.isfinite(value) else None


def number_or_nan(text: str) -> float:
    """Like `number`, for cells that are optional."""
    value = number(text)
    return math.nan if value is None else value


def value_and_error(text: str) -> tuple[float | None, float]:
    """The two numbers of "0.83 ± 0.01" or "0.83(1)". The error is NaN if the cell has none."""
    if _NUMBER.fullmatch(text):
        return number(text), math.nan
    concise = _CONCISE.fullmatch(text)
    if concise:
        value_text, decimals, digits = concise.groups()
        return number(value_text), int(digits) / 10 ** len(decimals)
    value, *error = _PLUS_MINUS.split(text, maxsplit=1)
    return number(value), number_or_nan("".join(error))


@lru_cache(maxsize=256)
def residue_name(text: str) -> str:
    """A three-letter name from one or three letters, or "" for anything else."""
    name = text.upper()
    if len(name) == 1 and name in LETTERS:
        return THREE_LETTERS[LETTERS.index(name)]
    return name if residue_type(name) >= 0 else ""


@lru_cache(maxsize=4096)
def label(text: str) -> Label | None:
    """The residue that a cell names, or None."""
    found = _LABEL.fullmatch(text.replace("\N{MINUS SIGN}", "-"))
    if not found:
        return None
    resi, chain = str(int(found["number"])), found["chain"] or ""
    before, rest = found["before"] or "", found["rest"]
    if len(before) == 4 and not residue_name(before):
        return None
    if len(rest) == 1 and rest.isascii():
        return Label(resi + rest.upper(), residue_name(before), chain=chain)
    rest = rest.strip(" _/@-")
    if not before and residue_name(rest):
        return Label(resi, residue_name(rest), chain=chain)
    return Label(resi, residue_name(before), rest, chain)
