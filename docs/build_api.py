"""Write api.md from flexcore's docstrings: python docs/build_api.py"""

from __future__ import annotations

import inspect
import re
from pathlib import Path
from typing import Any

import flexcore

PAGE = Path(__file__).with_name("api.md")
_SECTION = re.compile(r"^(\w+)\n-+\n", re.MULTILINE)
_PROFILE_METHODS = ("model", "origin", "take", "on", "by_residue", "flexible", "label")


def _section(title: str, text: str) -> str:
    if title == "Examples":
        return f"```pycon\n{text.strip()}\n```"
    if title not in ("Parameters", "Attributes"):
        return f"{title}: {' '.join(text.split())}"
    entries = (entry.partition(" : ") for entry in re.split(r"\n(?=\S)", text.strip()))
    return "\n".join(f"- `{name}`: {' '.join(rest.split())}" for name, _, rest in entries)


def _described(thing: Any) -> str:
    summary, *sections = _SECTION.split(inspect.getdoc(thing) or "")
    return "\n\n".join([summary.strip(), *map(_section, sections[::2], sections[1::2])])


def _signature(function: Any) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = (str(p.replace(annotation=p.empty)) for p in parameters if p.name != "self")
    return f"{function.__name__}({', '.join(bare)})"


def _entry(name: str) -> str:
    thing = getattr(flexcore, name)
    title = _signature(thing) if inspect.isfunction(thing) else name
    parts = [f"## `{title}`", _described(thing)]
    if thing is flexcore.Profile:
        for member in _PROFILE_METHODS:
            method = getattr(thing, member)
            called = _signature(method) if inspect.isfunction(method) else member
            parts.append(f"`.{called}`: {_described(method)}")
    return "\n\n".join(parts)


def page() -> str:
    """The whole reference, as Markdown."""
    entries = [_entry(name) for name in flexcore.__all__ if not name.startswith("_")]
    source = "`python docs/build_api.py` makes this page, and the tests run its examples."
    return "\n\n".join(["# Python API", _described(flexcore), source, *entries]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
