"""Many files: which output each gets, which are done already, and the work on one."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..analysis.prediction import predict
from ..api import predict_fasta
from ..errors import FlexError
from ..files import replacing, split_name
from ..io import fasta, structures
from ..io.saving import WRITERS, save_table
from ..models import MODELS, find_model
from ..models.model import Model, Options
from ..profiles.profile import Profile, join
from ..version import __version__

FORMATS = [*(suffix[1:] for suffix in WRITERS), "pdb", "cif"]
MANIFEST = ".flexcore.json"  # which input and settings each output came from


class Settings(NamedTuple):
    quantity: str = ""
    model: str = ""
    format: str = "csv"
    state: int = 0
    crystal: bool = False
    scale: bool = False
    weights: str = ""

    def model_for(self, path: Path) -> Model:
        """Unless told, S² for a structure and B for a sequence."""
        name, is_fasta = self.model.lower(), split_name(path)[1] in fasta.SUFFIXES
        has_it = [model.quantity.word for model in MODELS if model.name == name]
        implied = "b" if is_fasta or self.crystal or self.scale else "s2"
        quantity = self.quantity or (has_it[0] if len(has_it) == 1 else implied)
        from_sequence = next(model.name for model in MODELS if model.from_sequence)
        return find_model(quantity, name or (from_sequence if is_fasta and quantity == "b" else ""))

    def ending(self, path: Path) -> str:
        """What follows the input's name in the output's."""
        model = self.model_for(path)
        words = [model.quantity.word, model.name * bool(self.model), "crystal" * self.crystal]
        words += ["scaled" * self.scale, f"state{self.state}" * bool(self.state), self.format]
        return "".join(f".{word}" for word in words if word)


class Job(NamedTuple):
    source: Path
    output: Path
    settings: Settings


def find_inputs(paths: Sequence[Path], out: Path) -> Iterator[tuple[Path, Path]]:
    """Each input file, and the subfolder of `out` that mirrors where it was found."""
    suffixes = structures.SUFFIXES + fasta.SUFFIXES
    for path in map(Path.resolve, paths):
        if not path.is_dir():
            yield path, Path()
            continue
        for found in sorted(path.rglob("*")):
            is_output = out != path and out in found.parents and out not in path.parents
            hidden = any(part.startswith(".") for part in found.relative_to(path).parts)
            if split_name(found)[1] in suffixes and not (found.is_dir() or is_output or hidden):
                yield found, found.parent.relative_to(path)


def plan(paths: Sequence[Path], out: Path, settings: Settings) -> tuple[list[Job], int]:
    """The jobs left to do, and the count of those done.

    An output is only ever replaced by a newer one from the same input; any other file in the
    way, an input included, is kept, and the output gets a numbered name.
    """
    out = out.resolve()
    manifest = _read_manifest(out / MANIFEST)
    named = {path.resolve() for path in paths}
    found = dict(find_inputs(paths, out))
    inputs = {p: f for p, f in found.items() if p in named or _key(p, out) not in manifest}
    if not inputs:
        raise FlexError("found no PDB, mmCIF or FASTA file there")
    jobs, stale = [], []
    for source, folder in inputs.items():
        for number in count(1):
            name = split_name(source)[0] + f"-{number}" * (number > 1) + settings.ending(source)
            output = out / folder / name
            earlier = manifest.get(_key(output, out))
            is_ours = earlier[0] == str(source) if earlier else not output.exists()
            if is_ours and output not in inputs:
                break
        record = [str(source), *_stamp(source), __version__]
        manifest[_key(output, out)] = record
        if earlier != record or not output.exists():
            jobs.append(Job(source, output, settings))
            stale += [output] * output.exists()
    # An output appears whole or not at all, so once stale ones are gone, existing means done.
    for output in stale:
        output.replace(output.with_name(f"{output.name}.old"))
    out.mkdir(parents=True, exist_ok=True)
    with replacing(out / MANIFEST) as temporary:
        temporary.write_text(json.dumps(manifest), encoding="utf-8")
    return jobs, len(inputs) - len(jobs)


def _key(path: Path, out: Path) -> str:
    return path.relative_to(out).as_posix() if out in path.parents else ""


def _stamp(path: Path) -> list[int]:
    return [path.stat().st_size, path.stat().st_mtime_ns] if path.exists() else []


def _read_manifest(path: Path) -> dict[str, list[object]]:
    try:
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    except ValueError as error:
        raise FlexError(f"{path} is damaged; delete it or choose another folder") from error


def run(job: Job) -> tuple[str, tuple[str, ...]]:
    """Do one job. Returns why it failed, or "", and its notes."""
    try:
        job.output.parent.mkdir(parents=True, exist_ok=True)
        is_fasta = split_name(job.source)[1] in fasta.SUFFIXES
        return "", (_run_fasta if is_fasta else _run_structure)(job).notes
    except FlexError as error:
        return str(error), ()
    except Exception as error:  # no one file may end the run
        return f"{type(error).__name__}: {error}", ()


def _run_fasta(job: Job) -> Profile:
    settings, model = job.settings, job.settings.model_for(job.source)
    if (
        not model.from_sequence
        or settings.crystal
        or settings.scale
        or job.output.suffix not in WRITERS
    ):
        raise FlexError("a sequence gives only a table of normalised B; the rest needs a structure")
    profile = join(list(predict_fasta(job.source, model.name, settings.weights).values()))
    save_table(job.output, profile)
    return profile


def _run_structure(job: Job) -> Profile:
    settings, file = job.settings, structures.read_structure(job.source)
    molecule, options = (
        file.molecule(settings.state),
        Options(settings.crystal, settings.scale, settings.weights),
    )
    profile = predict(settings.model_for(job.source), molecule, options)
    if job.output.suffix in WRITERS:
        save_table(job.output, profile)
        return profile
    b = np.array(file.flat.b_iso, float)
    for number in [settings.state - 1] if settings.state else range(len(file)):
        state = molecule.state(0 if settings.state else number)
        values = np.append(profile.on(state.ids).values, np.nan)[state.owner]
        b[file.rows(number)] = np.where(np.isfinite(values), values, b[file.rows(number)])
    text = file.text_with_b(b, job.output.suffix)
    with replacing(job.output) as temporary:
        temporary.write_bytes(text.encode())
    return profile
