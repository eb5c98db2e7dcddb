"""The kinds of argument, and how each is read from the text of PyMOL's command line."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from pymol import cmd

from flexcore.errors import FlexError

Selection = str
Path = str
Converter = Callable[[Any, str], Any]  # from a value and the argument's name
_FLAGS = {
    **dict.fromkeys(("1", "on", "yes", "true"), True),
    **dict.fromkeys(("0", "off", "no", "false"), False),
}


def _flag(value: Any, name: str) -> bool:
    word = str(value).strip().lower()
    if word not in _FLAGS:
        raise FlexError(f"{name} must be 0 or 1, not {value!r}")
    return _FLAGS[word]


def _number(value: Any, name: str) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise FlexError(f"{name} must be a number, not {value!r}")
    return number


def _whole(value: Any, name: str) -> int:
    number = _number(value, name)
    if number % 1:
        raise FlexError(f"{name} must be a whole number, not {value!r}")
    return int(number)


def _unquoted(value: Any) -> str:
    """Without the quotes that shield commas and semicolons on PyMOL's command line."""
    text = "" if value is None else str(value)
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _text(value: Any, name: str) -> str:
    return _unquoted(value).strip()


def _number_or_text(value: Any, name: str) -> float | str:
    try:
        return _number(value, name)
    except FlexError:
        return _text(value, name)


def _optional(convert: Converter) -> Converter:
    def optional(value: Any, name: str) -> Any:
        return None if _text(value, name).lower() in ("", "auto") else convert(value, name)

    return optional


CONVERTERS: dict[str, Converter] = {
    "Any": lambda value, name: value,
    "Selection": lambda value, name: "" if value is None else str(value),
    "Path": lambda value, name: cmd.exp_path(_unquoted(value)),
    "str": _text,
    "bool": _flag,
    "int": _whole,
    "float": _number,
    "float | str": _number_or_text,
    "bool | None": _optional(_flag),
    "int | None": _optional(_whole),
    "float | None": _optional(_number),
}
