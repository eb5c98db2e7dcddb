"""The mark that a painted atom carries, so that it can be restored wherever it ends up.

Open-source PyMOL has no atom properties. The mark is the atom's `text_type`, and the original B
is kept bit for bit in `numeric_type`; both follow the atom through `create`, `sort` and a .pse.
Users' sessions hold this format: a change needs a new prefix and a reader for the old one.
"""

from __future__ import annotations

from typing import NamedTuple

PREFIX = "flex1|"
LAYERS = ("shown", "predicted", "measured")


class Original(NamedTuple):
    """What an atom had before it was painted, as text."""

    color: str
    cartoon: str
    cartoon_visible: str
    numeric_type: str
    cartoon_color: str  # "" if it was left alone, "unset" if it came from the object
    putty: str  # the object's own putty settings, as name=value words
    text_type: str


def is_mark(text_type: str) -> bool:
    return text_type.startswith(PREFIX)


def split(mark: str) -> list[str]:
    """A link for each of `LAYERS` ("" or TOKEN.ROW of a stored profile), then the original."""
    return mark.split("|", len(LAYERS) + 1)[1:]


def original(mark: str) -> Original:
    return Original(*split(mark)[-1].split("|", len(Original._fields) - 1))


def unlinked(before: Original) -> str:
    return PREFIX + "|" * len(LAYERS) + "|".join(before)


def template(mark: str, token: str, layers: tuple[str, ...]) -> list[str]:
    """Pieces which, joined by a row number, are the mark with these layers linked to that row."""
    *links, before = split(mark)
    linked = [f"{token}.\0" if layer in layers else link for layer, link in zip(LAYERS, links)]
    return (PREFIX + "|".join([*linked, before])).split("\0")


def tokens(mark: str) -> set[str]:
    return {link.partition(".")[0] for link in split(mark)[:-1] if link}


def with_original(mark: str, before: Original) -> str:
    return PREFIX + "|".join([*split(mark)[:-1], *before])
