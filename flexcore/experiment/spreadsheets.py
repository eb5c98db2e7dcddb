"""Keeping users' text from being run as a formula by a spreadsheet."""

import re

# What a spreadsheet would run, unless it is a whole number; or what already looks guarded.
_FORMULA = re.compile(r"(?!-\d+\Z)\s*[=+\-@]|['\t\r]")


def guarded(text: str) -> str:
    """A cell's text, after an apostrophe if it needs one."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """The text that `guarded` was given."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text[1:]) else text
