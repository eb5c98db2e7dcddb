"""The B column of a PDB file, changed in the file's own text."""

from __future__ import annotations

import re
from collections.abc import Sequence

_B = slice(60, 66)
_OCCUPANCY = slice(54, 60)
_REMARK = b"REMARK  99 "  # a number that the format leaves free
# Serial numbers of six digits run into the name of the record.
_ATOM = re.compile(rb"(?:\xef\xbb\xbf)?(?:ATOM|HETA)", re.IGNORECASE)
_BEFORE_REMARK = re.compile(
    rb"\s*\Z|\xef\xbb\xbf|HEADER|OBSLTE|TITLE|SPLIT|CAVEAT|COMPND|SOURCE|KEYWDS|EXPDTA|NUMMDL"
    rb"|MDLTYP|AUTHOR|REVDAT|SPRSDE|JRNL|REMARK(?! \d{3})"
)


class PdbText:
    """A PDB file as lines. Its length is the number of atom records."""

    def __init__(self, text: bytes) -> None:
        self._lines = text.splitlines(keepends=True)
        self._atoms = [row for row, line in enumerate(self._lines) if _ATOM.match(line)]

    def __len__(self) -> int:
        return len(self._atoms)

    @staticmethod
    def number(value: float) -> bytes:
        """A value as it fits the column."""
        text = b"%.2f" % value
        return text if len(text) <= _B.stop - _B.start else b"%.4g" % value

    def with_b(self, fields: Sequence[bytes | None]) -> bytes:
        """The text with a new B for each atom record, or its own where that is None."""
        lines = self._lines.copy()
        for row, field in zip(self._atoms, fields):
            if field is not None:
                lines[row] = _with_b(lines[row], field)
        return b"".join(lines)

    def marked(self, label: str, remark: str) -> bytes:
        """The text without ANISOU, and with a remark in place of any with that label."""
        start = _REMARK + label.encode()
        lines = [line for line in self._lines if not line.startswith((b"ANISOU", start))]
        at = next(row for row, line in enumerate(lines) if not _BEFORE_REMARK.match(line))
        newline = b"\r\n" if lines[0].endswith(b"\r\n") else b"\n"
        lines.insert(at, (start + remark.encode())[:80] + newline)
        return b"".join(lines)


def _with_b(line: bytes, field: bytes) -> bytes:
    record = line.rstrip(b"\r\n")
    before = record[: _B.start]
    if len(record) <= _OCCUPANCY.start:  # readers take a missing one for 1, but a blank one for 0
        before = before.ljust(_OCCUPANCY.start) + b"  1.00"
    b = field.rjust(_B.stop - _B.start)
    return before.ljust(_B.start) + b + record[_B.stop :] + line[len(record) :]
