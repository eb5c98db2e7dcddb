"""The output folder: one run at a time, and no file in it is ever replaced or deleted."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from ..errors import FlexError, require
from ..files import replacing, split_name
from ..version import __version__
from .jobs import Job
from .ledger import Entry, Ledger, digest_of

LOCK = ".flexcore.lock"


class OutputFolder:
    """Names and writes outputs. Made by `locked`."""

    def __init__(self, ledger: Ledger) -> None:
        self.path, self.ledger = ledger.folder, ledger
        self._listed: set[Path] = set()
        self._taken: set[str] = set()  # the folded paths of what is there, or promised to a job

    def is_output(self, path: Path) -> bool:
        """Whether a file is one that a run wrote here, and that has not been edited since."""
        entry = self.ledger.entries.get(self._key(path)) if self.path in path.parents else None
        return entry is not None and self.ledger.holds(entry)

    def claim(self, source: Path, subfolder: Path, ending: str) -> Path:
        """Reserve a free name for an input's output: NAME.s2.csv, or else NAME-2.s2.csv."""
        return self._claim(self.path / subfolder, split_name(source)[0], ending)

    def retire(self, path: Path) -> None:
        """Keep an outdated output as NAME.old, or else NAME.old-2."""
        if self.is_output(path):
            path.rename(self._claim(path.parent, f"{path.name}.old", ""))

    def write(self, job: Job, content: bytes) -> None:
        """Put a job's result in place, whole, and record it."""
        output, ending = job.output, job.settings.ending(job.source)
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            self.retire(output)
        except OSError as error:
            raise FlexError(f"cannot write {output}: {error.strerror or error}") from error
        if os.path.lexists(output):  # someone put it there during the run
            output = self.claim(job.source, output.parent.relative_to(self.path), ending)
        digest, source = digest_of(content), str(job.source)
        with replacing(output) as temporary:
            temporary.write_bytes(content)
            # Before the file appears: a run that is killed here leaves no output unrecorded.
            self.ledger.add(
                Entry(self._key(output), ending, digest, source, job.stamp, __version__)
            )

    def _key(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def _claim(self, folder: Path, stem: str, ending: str) -> Path:
        if folder not in self._listed and folder.is_dir():
            self._listed.add(folder)
            self._taken.update(map(_folded, folder.iterdir()))
        path, numbers = folder / f"{stem}{ending}", count(2)
        while _folded(path) in self._taken or os.path.lexists(path):
            path = folder / f"{stem}-{next(numbers)}{ending}"
        self._taken.add(_folded(path))
        return path


def _folded(path: Path) -> str:
    """Equal for names that are one file on Windows or macOS, to which a folder may be copied."""
    return unicodedata.normalize("NFD", str(path)).casefold()


@contextmanager
def locked(path: Path, say: Callable[[str], None]) -> Iterator[OutputFolder]:
    """The folder at a resolved path, once no other run is using it."""
    filelock = require("filelock", "flexcore predict")
    with ExitStack() as stack:
        try:
            path.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(path / LOCK)
            try:
                stack.enter_context(lock.acquire(timeout=0))
            except filelock.Timeout:
                say(f"flexcore: waiting for another run that is writing to {path}")
                stack.enter_context(lock.acquire())
        except OSError as error:
            cause = error.strerror or error
            raise FlexError(f"cannot write to {path}: {cause}; choose another --out") from error
        ledger = Ledger.read(path)
        ledger.save()
        stack.callback(ledger.save)
        yield OutputFolder(ledger)
