"""The output folder's record of what was finished, and from which input.

An entry holds the digest of its output and counts only while the file has that content.
So a file that a user put at that name, or edited, is never taken for a result.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import FlexError
from ..files import replacing

LEDGER = ".flexcore.json"
JOURNAL = ".flexcore.journal"  # a line for each entry since the ledger was last written
FORMAT = 2


class Entry(NamedTuple):
    """A finished output.

    Attributes
    ----------
    output : its path within the folder, with forward slashes
    ending : the part of its name that says the settings
    digest : of its content
    source, stamp : the input's whole path, and what `stamp_of` gave before it was read
    version : of the release that made it
    """

    output: str
    ending: str
    digest: str
    source: str
    stamp: list[int]
    version: str


def digest_of(content: bytes) -> str:
    """The SHA-256 of a file's content, in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def stamp_of(path: Path) -> list[int]:
    """A file's size and time of change, or nothing if it cannot be reached."""
    try:
        status = path.stat()
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns]


class Ledger:
    """The entries of a folder, by output. Hold the folder's lock while this is in use."""

    def __init__(self, folder: Path, entries: Iterable[Entry]) -> None:
        self.folder = folder
        self.entries = {entry.output: entry for entry in entries}

    @classmethod
    def read(cls, folder: Path) -> Ledger:
        """A folder's ledger in any format so far, with the journal of a run that was killed."""
        from .migration import entries_of_format_1

        path = folder / LEDGER
        try:
            stored = json.loads(path.read_bytes()) if path.exists() else {}
            if "format" not in stored:
                entries = entries_of_format_1(folder, stored)
            elif stored["format"] == FORMAT:
                entries = [Entry(**fields) for fields in stored["outputs"]]
            else:
                raise ValueError("it is from a later release")
            return cls(folder, entries + _read_journal(folder / JOURNAL))
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise FlexError(
                f"cannot read {path} ({error}); choose another folder, "
                f"or delete it and any {JOURNAL} to start afresh beside the files there"
            ) from error

    def holds(self, entry: Entry) -> bool:
        """Whether an entry's output is there as it was written."""
        try:
            return digest_of((self.folder / entry.output).read_bytes()) == entry.digest
        except OSError:
            return False

    def add(self, entry: Entry) -> None:
        """Record an output, at a cost that does not grow with the folder."""
        with open(self.folder / JOURNAL, "a", encoding="ascii") as journal:
            journal.write(json.dumps(entry._asdict()) + "\n")
        self.entries[entry.output] = entry

    def save(self) -> None:
        """Write the ledger whole, which empties the journal."""
        outputs = [entry._asdict() for entry in self.entries.values()]
        with replacing(self.folder / LEDGER) as temporary:
            temporary.write_text(json.dumps({"format": FORMAT, "outputs": outputs}), "ascii")
        (self.folder / JOURNAL).unlink(missing_ok=True)


def _read_journal(path: Path) -> list[Entry]:
    if not path.exists():
        return []
    *whole_lines, _cut_off = path.read_bytes().split(b"\n")
    return [Entry(**json.loads(line)) for line in whole_lines]
