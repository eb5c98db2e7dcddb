"""Which files are inputs, which of them are done, and what the outputs of the rest are called."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import FlexError
from ..io.structures import is_structure_name
from .folder import OutputFolder
from .jobs import Job
from .ledger import Entry, stamp_of
from .settings import Settings, is_fasta


class Plan(NamedTuple):
    """The jobs that are left, and the outputs that need none."""

    jobs: list[Job]
    done: list[Entry]


def find_inputs(paths: Sequence[Path], out: Path) -> dict[Path, Path]:
    """Each input file, with the subfolder of `out` that mirrors where it was found."""
    inputs: dict[Path, Path] = {}
    for path in map(Path.resolve, paths):
        if path.is_dir():
            inputs.update((f, f.parent.relative_to(path)) for f in _search(path, out))
        else:
            inputs[path] = Path()
    if not inputs:
        raise FlexError("found no PDB, mmCIF or FASTA file there")
    return inputs


def _search(folder: Path, out: Path) -> Iterator[Path]:
    """The structures and sequences under a folder, but for hidden ones and any in `out`."""
    for found in sorted(folder.rglob("*")):
        is_input = is_fasta(found) or is_structure_name(found)
        is_hidden = any(part.startswith(".") for part in found.relative_to(folder).parts)
        is_in_out = folder in out.parents and out in found.parents
        if is_input and not (is_hidden or is_in_out or found.is_dir()):
            yield found


def plan(inputs: dict[Path, Path], out: OutputFolder, settings: Settings, redo: bool) -> Plan:
    """A job for each input that has no output yet, or has changed since; with `redo`, for all."""
    earlier: dict[tuple[str, Path, str], list[Entry]] = {}
    for entry in out.ledger.entries.values():
        earlier.setdefault((entry.source, Path(entry.output).parent, entry.ending), []).append(
            entry
        )

    jobs, done = [], []
    for source, subfolder in inputs.items():
        ending, stamp = settings.ending(source), stamp_of(source)
        own = next(
            filter(out.ledger.holds, earlier.get((str(source), subfolder, ending), [])), None
        )
        if own is None:
            jobs.append(Job(source, stamp, out.claim(source, subfolder, ending), settings))
        elif redo or own.stamp != stamp:
            jobs.append(Job(source, stamp, out.path / own.output, settings))
        else:
            done.append(own)
    return Plan(jobs, done)
