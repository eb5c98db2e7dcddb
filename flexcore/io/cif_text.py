"""The B column of an mmCIF file, changed in the file's own text.

gemmi says where each table is. Writing its document out again would lose layout and comments,
among which some programs put their terms of use.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from ..errors import FlexError, require

_B_TAG = "_atom_site.B_iso_or_equiv"
_VALUE = rb"""(?:(?<=\n);(?s:.*?)\n;|'.*?'(?!\S)|".*?"(?!\S)|\S+)"""
_GAP = rb"(?:\s+(?:\#.*)?)+"  # white space and comments


class CifText:
    """An mmCIF file's first block. Its length is the number of atom records."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._block = require("gemmi", "Writing mmCIF").cif.read_string(text)[0]
        self._atoms = self._block.find_loop_item("_atom_site.cartn_x")  # only in lower case
        if self._atoms is None:
            raise FlexError("the file has no table of atoms")

    def __len__(self) -> int:
        return self._atoms.loop.length()

    @staticmethod
    def number(value: float) -> bytes:
        """A value as it is written in the column."""
        return b"%.3f" % value

    def with_b(self, fields: Sequence[bytes | None]) -> bytes:
        """The text with a new B for each atom record, or its own where that is None."""
        loop, tags = self._atoms.loop, [tag.lower() for tag in self._atoms.loop.tags]
        headings_end = self._skip(self._start(self._atoms), loop.width())
        if _B_TAG.lower() not in tags:
            ends = (row.end() for row in self._rows(headings_end, 0))
            edits = [(end, end, b" " + (field or b"?")) for end, field in zip(ends, fields)]
            return self._edited([(headings_end, headings_end, b"\n" + _B_TAG.encode()), *edits])
        rows = self._rows(headings_end, tags.index(_B_TAG.lower()))
        return self._edited(
            [
                (*row.span("cell"), field.ljust(len(row["cell"])))
                for row, field in zip(rows, fields)
                if field is not None
            ]
        )

    def marked(self, label: str, remark: str) -> bytes:
        """The text without anisotropic B, and with a comment in place of any with that label."""
        cuts = [(*self._span(item), b"") for item in self._items("_atom_site_anisotrop.")]
        start = b"# " + label.encode()
        text = re.sub(rb"(?m)^%b.*\n" % re.escape(start), b"", self._edited(cuts))
        heading = re.search(rb"(?im)^[ \t]*data_.*?(\r?\n)", text)
        assert heading
        comment = start + remark.encode() + heading[1]
        return text[: heading.end()] + comment + text[heading.end() :]

    def _items(self, category: str) -> list[Any]:
        """A category's loop, or its pairs if it has one row."""
        table = self._block.find_mmcif_category(category)
        tags = [tag.lower() for tag in table.tags]
        if table.loop is not None:
            return [self._block.find_loop_item(tags[0])]
        return [self._block.find_pair_item(tag) for tag in tags]

    def _rows(self, start: int, column: int) -> Iterator[re.Match[bytes]]:
        """Each atom record from `start` on, with the group "cell" at a column."""
        after = self._atoms.loop.width() - column - 1
        row = _values(column) + _GAP + rb"(?P<cell>%b)" % _VALUE + _values(after)
        return islice(re.compile(row).finditer(self._text, start), len(self))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer(b"\n", self._text))]

    def _start(self, item: Any) -> int:
        """Where an item's first word, its tag or loop_, ends."""
        word = "loop_" if item.loop is not None else item.pair[0]
        at = self._line_starts[item.line_number - 1]
        found = re.compile(re.escape(word.encode()), re.IGNORECASE).search(self._text, at)
        assert found
        return found.end()

    def _skip(self, start: int, count: int) -> int:
        """Where the next `count` tags or values end."""
        found = re.compile(_values(count)).match(self._text, start)
        assert found
        return found.end()

    def _span(self, item: Any) -> tuple[int, int]:
        """The whole lines that an item takes."""
        end = self._start(item)
        if item.loop is None:
            end = self._skip(end, 1)
        else:
            for _ in range(1 + item.loop.length()):  # the headings, then each row
                end = self._skip(end, item.loop.width())
        next_line = self._text.find(b"\n", end) + 1 or len(self._text)
        return self._line_starts[item.line_number - 1], next_line

    def _edited(self, edits: Sequence[tuple[int, int, bytes]]) -> bytes:
        """The text with each span (start, end) replaced; the spans are in order."""
        pieces, kept_from = [], 0
        for start, end, new in edits:
            pieces += [self._text[kept_from:start], new]
            kept_from = end
        return b"".join([*pieces, self._text[kept_from:]])


def _values(count: int) -> bytes:
    return rb"(?:%b%b){%d}" % (_GAP, _VALUE, count)
