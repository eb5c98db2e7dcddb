"""Tables whose cells are set apart by spaces, so that an empty cell leaves no trace."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...errors import FlexError
from ..cells import label, number, residue_name
from ..headings import key_of, read_heading
from ..units import is_unit
from .grid import ADDRESS_KEYS, Grid, Row

_WORD = re.compile(r'"[^"]*"|\S+(?: +(?:±|\+/-) +[\d.,]+)?')
_REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks"}


class Word(NamedTuple):
    """A cell, and the columns of text that it covers."""

    text: str
    start: int
    stop: int


def words_of(line: str) -> list[Word]:
    """A line's cells. Text in double quotes is one, and so is 0.83 ± 0.01."""
    return [Word(w[0].strip('"'), *w.span()) for w in _WORD.finditer(line.expandtabs())]


def joined_headings(line: str, count: int) -> list[Word]:
    """A line of headings, with those of several words joined until `count` are left.

    A unit in brackets is never a heading of its own.
    """
    words = _join(words_of(line), _is_unit_of, 0)
    if len(words) > count:
        by_wide_gaps = _join(words, lambda first, second: second.start - first.stop == 1, 0)
        if len(by_wide_gaps) == count:
            return by_wide_gaps
    return _join(_join(words, _is_one_name, count), _repeats_for_error(words), count)


def spaced_grid(heading_line: str, lines: Sequence[tuple[int, str]]) -> Grid:
    """The cells of numbered lines, under the headings of a line."""
    rows = [(n, words_of(line)) for n, line in lines]
    data = [words for _, words in rows if any(label(word.text) for word in words[:4])]
    widest = max(map(len, data), default=0)
    headings = joined_headings(heading_line, widest)
    if widest == len(headings) + 1 and all(_starts_with_spaced_label(words) for words in data):
        rows = [(n, _join(words, lambda *_: True, len(words) - 1)) for n, words in rows]
    return placed_cells([heading.text for heading in headings], rows, headings)


def placed_cells(
    names: list[str], rows: list[tuple[int, list[Word]]], headings: Sequence[Word] = ()
) -> Grid:
    """Rows under the headings `names`. Where one lacks a cell, positions must tell which."""
    full = [words for _, words in rows if len(words) == len(names) and _has_number(words)]
    spans = _spans([list(headings), *full]) or (_spans(full) if _is_padded(full) else [])
    needed = _without_remarks(names, full)
    placed: list[Row] = []
    for line, words in rows:
        cells = [word.text for word in words]
        if len(words) < len(names) and _has_value(words):
            cells = _by_position(words, spans) or (cells if len(words) == needed else [])
            if not cells:
                raise FlexError(
                    f"line {line} lacks a cell, and spaces do not tell which; "
                    "fill empty cells with n/a, or save as CSV"
                )
        placed.append((line, cells))
    return Grid(names, placed)


def _join(words: list[Word], belong: Callable[[Word, Word], bool], count: int) -> list[Word]:
    """Join neighbours that belong together, from the left, while there are more than `count`."""
    joined: list[Word] = []
    excess = len(words) - count
    for word in words:
        if joined and excess > 0 and belong(joined[-1], word):
            joined[-1] = Word(f"{joined[-1].text} {word.text}", joined[-1].start, word.stop)
            excess -= 1
        else:
            joined.append(word)
    return joined


def _is_unit_of(first: Word, second: Word) -> bool:
    is_open = first.text.count("(") > first.text.count(")")
    return is_open or second.text.startswith(("(", "["))


def _is_one_name(first: Word, second: Word) -> bool:
    both = f"{first.text} {second.text}"
    heading = read_heading(both)
    has_field = heading.field and not read_heading(first.text).field and second.text[:1].isdigit()
    is_suffix = heading.quantity and (
        is_unit(second.text) or key_of(second.text) in ("mhz", "value")
    )
    is_known = key_of(both) in ADDRESS_KEYS or key_of(both) == "stddev"
    return bool(is_known or heading.is_exact or has_field or is_suffix)


def _repeats_for_error(words: list[Word]) -> Callable[[Word, Word], bool]:
    """In "S2 S2 error", the second S2 begins the heading of the errors."""
    first_of = {word.text: word for word in reversed(words)}
    repeats = {word for word in words if word != first_of[word.text]}
    return lambda first, second: first in repeats and read_heading(second.text).is_error


def _starts_with_spaced_label(words: list[Word]) -> bool:
    """Whether a row begins like "Gly 76" or "L8 δ1"."""
    found = label(" ".join(word.text for word in words[:2]))
    return bool(found and (found.resn or found.atom))


def _has_number(words: list[Word]) -> bool:
    return any(number(word.text) is not None for word in words)


def _has_value(words: list[Word]) -> bool:
    """Whether a row has a number besides its residue. Without one, nothing can slide."""
    texts = [word.text for word in words if not residue_name(word.text)]
    for index, text in enumerate(texts):
        if label(text):
            return any(number(later) is not None for later in texts[index + 1 :])
    return False


def _is_padded(rows: list[list[Word]]) -> bool:
    return any(b.start - a.stop > 1 for words in rows for a, b in zip(words, words[1:]))


def _spans(rows: list[list[Word]]) -> list[tuple[int, int]]:
    """Where each column starts and stops in these full rows; nothing if any two overlap."""
    spans = [(min(w.start for w in words), max(w.stop for w in words)) for words in zip(*rows)]
    is_aligned = all(stop <= start for (_, stop), (start, _) in zip(spans, spans[1:]))
    return spans if is_aligned else []


def _by_position(words: list[Word], spans: list[tuple[int, int]]) -> list[str]:
    """The cells of a short row, if each of its words stands in one column of its own."""
    cells = [""] * len(spans)
    for word in words:
        under = [i for i, (a, b) in enumerate(spans) if word.start < b and a < word.stop]
        if len(under) != 1 or cells[under[0]]:
            return []
        cells[under[0]] = word.text
    return cells


def _without_remarks(headings: list[str], full: list[list[Word]]) -> int:
    """How many cells a row has that lacks only a last column of text."""
    is_text = bool(full) and not _has_number([words[-1] for words in full])
    return len(headings) - 1 if is_text or key_of(headings[-1]) in _REMARKS else len(headings)
