"""How a function becomes a PyMOL command, and how the text of its arguments is read."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial, wraps
from importlib import import_module
from inspect import cleandoc
from typing import Any, TypeVar, cast

from pymol import CmdException, cmd

from flexcore.errors import FlexError, require

F = TypeVar("F", bound=Callable[..., Any])
Completion = list[Any]
SELECTION: Completion = cmd.auto_arg[0]["zoom"]
_BOOLEANS = {"1": True, "on": True, "yes": True, "true": True}
_BOOLEANS.update({"0": False, "off": False, "no": False, "false": False})


def command(*completions: Completion | None) -> Callable[[F], F]:
    """Register a command, with tab completion for its first arguments."""

    def register(function: F) -> F:
        function.__doc__ = f"\n{cleandoc(function.__doc__ or '')}\n"

        @wraps(function)
        def run(*args: Any, **kwargs: Any) -> Any:
            try:
                require("scipy", "pymol-flex", "numpy scipy")
                return function(*args, **kwargs)
            except FlexError as error:
                raise CmdException(str(error)) from None
            except MemoryError:
                raise CmdException("not enough memory; work on a part, with context=") from None

        name = function.__name__
        # PyMOL 2 reads the arguments from __code__ and does not look inside wrappers.
        keyword: Any = wraps(function)(partial(run))
        keyword.__code__, keyword.__defaults__ = function.__code__, function.__defaults__
        cmd.extend(name, keyword)
        setattr(cmd, name, run)
        for table, completion in zip(cmd.auto_arg, completions):
            if completion:
                table[name] = completion
        return cast(F, run)

    return register


def choices(what: str, module: str, words: Callable[[Any], Iterable[str]]) -> Completion:
    """Completion from a flexcore module, which is imported only when Tab is pressed."""
    return [lambda: cmd.Shortcut(list(words(import_module(f"flexcore.{module}")))), what, ", "]


def model_choices(quantity: str) -> Completion:
    return choices("model", "models", lambda models: models.model_names(quantity))


def as_flag(value: Any, name: str) -> bool:
    word = str(value).strip().lower()
    if word not in _BOOLEANS:
        raise FlexError(f"{name} must be 0 or 1, not {value!r}")
    return _BOOLEANS[word]


def as_number(value: Any, name: str) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise FlexError(f"{name} must be a number, not {value!r}")
    return number


def as_whole(value: Any, name: str) -> int:
    number = as_number(value, name)
    if number % 1:
        raise FlexError(f"{name} must be a whole number, not {value!r}")
    return int(number)


def as_text(value: Any) -> str:
    """Without the quotes that shield commas and semicolons on PyMOL's command line."""
    text = str(value)
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def as_path(value: Any) -> str:
    return cmd.exp_path(as_text(value))
