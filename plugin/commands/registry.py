"""How a signature with its help becomes a PyMOL command."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Collection, Iterable
from contextlib import nullcontext
from functools import partial, wraps
from importlib import import_module
from typing import Any, TypeVar, cast

from pymol import CmdException, cmd

from flexcore.errors import FlexError, require

from ..display.waiting import others_waiting, showing_progress
from .arguments import CONVERTERS

F = TypeVar("F", bound=Callable[..., Any])
Completion = list[Any]
SELECTION: Completion = cmd.auto_arg[0]["zoom"]
COMMANDS: dict[str, Callable[..., Any]] = {}


def command(
    action: str, *completions: Completion | None, needs_core: bool = True
) -> Callable[[F], F]:
    """Register a command, with tab completion for its first arguments.

    Arguments are converted as their annotations say, and go by name to the function of the same
    name in the module `action`. That is imported at the first call, so PyMOL starts quickly.
    With `needs_core`, scipy must be there first. A library that is missing is offered.
    """

    def register(function: F) -> F:
        function.__doc__ = f"\n{inspect.cleandoc(function.__doc__ or '')}\n"
        name, signature = function.__name__, inspect.signature(function)
        converters = {key: CONVERTERS[p.annotation] for key, p in signature.parameters.items()}

        def act(arguments: dict[str, Any]) -> Any:
            if needs_core:
                require("scipy", "pymol-flex", "numpy scipy")
            work = getattr(import_module(f"..{action}", __package__), name)
            is_quiet = arguments.get("quiet", True)
            with others_waiting(), nullcontext() if is_quiet else showing_progress(name):
                return work(**arguments)

        @wraps(function)
        def run(*args: Any, **kwargs: Any) -> Any:
            try:
                _check_names(name, kwargs, converters)
                given = signature.bind(*args, **kwargs)
                given.apply_defaults()
                arguments = {
                    key: converters[key](value, key) for key, value in given.arguments.items()
                }
                consent = import_module("..setup.consent", __package__)
                return consent.run_or_offer(partial(act, arguments))
            except FlexError as error:
                raise CmdException(str(error)) from None
            except MemoryError:
                raise CmdException("not enough memory; work on a part, with context=") from None

        # PyMOL 2 reads the arguments from __code__ and does not look inside wrappers.
        keyword: Any = wraps(function)(partial(run))
        keyword.__code__, keyword.__defaults__ = function.__code__, function.__defaults__
        cmd.extend(name, keyword)
        setattr(cmd, name, run)
        COMMANDS[name] = run
        for table, completion in zip(cmd.auto_arg, completions):
            if completion:
                table[name] = completion
        return cast(F, run)

    return register


def _check_names(command: str, given: Iterable[str], known: Collection[str]) -> None:
    for word in given:
        if word not in known:
            close = difflib.get_close_matches(word, known, 1)
            remedy = f"did you mean {close[0]}?" if close else f"see help {command}"
            raise FlexError(f"{command} has no argument {word!r}; {remedy}")


def choices(what: str, module: str, words: Callable[[Any], Iterable[str]]) -> Completion:
    """Completion from a flexcore module, which is imported only when Tab is pressed."""

    def shortcut() -> Any:
        try:
            return cmd.Shortcut(list(words(import_module(f"flexcore.{module}"))))
        except ImportError:  # scipy is missing, which the command itself will offer
            return cmd.Shortcut([])

    return [shortcut, what, ", "]


def model_choices(word: str) -> Completion:
    """Completion of a quantity's models."""
    return choices("model", "models", lambda models: models.model_names(word))


QUANTITY = choices("quantity", "models", lambda models: models.predictable())
