"""The work on one input. It writes nothing, so a worker that is cut off can do no harm."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..analysis.context import by_chain, partners_note
from ..analysis.prediction import predict
from ..api import predict_fasta
from ..errors import FlexError
from ..files import read_bytes
from ..io import painting, structures
from ..io.saving import WRITERS
from ..profiles.profile import Profile, join
from ..structure.molecule import Molecule
from .settings import Settings, is_fasta

FORMATS = [suffix.lstrip(".") for suffix in (*WRITERS, *painting.SUFFIXES)]


class Job(NamedTuple):
    """An input, its size and time of change, and where its result is to go."""

    source: Path
    stamp: list[int]
    output: Path
    settings: Settings


class Outcome(NamedTuple):
    """The content of the output with what the user should be told, or why there is none."""

    content: bytes = b""
    notes: tuple[str, ...] = ()
    error: str = ""


def run(job: Job) -> Outcome:
    """Do one job."""
    try:
        return _from_sequences(job) if is_fasta(job.source) else _from_structure(job)
    except FlexError as error:
        return Outcome(error=str(error))
    except MemoryError:
        return Outcome(error="not enough memory; try fewer --jobs, or one --state")
    except Exception as error:  # no one file may end the run
        return Outcome(error=f"{type(error).__name__}: {error}")


def _from_sequences(job: Job) -> Outcome:
    model, options = job.settings.model_for(job.source), job.settings.options
    asks_more = any(value is True for value in options) or job.output.suffix not in WRITERS
    if asks_more or not model.from_sequence:
        default = Settings().model_for(job.source).quantity.name
        raise FlexError(f"a sequence gives only a table of {default}; the rest needs a structure")
    profiles = predict_fasta(job.source, model.name, options.weights)
    return _as_table(join(list(profiles.values())), job.output.suffix)


def _from_structure(job: Job) -> Outcome:
    settings, suffix = job.settings, job.output.suffix
    file = structures.read_structure(job.source)
    molecule = file.molecule(settings.state)
    profile = _predicted(job, molecule)
    if suffix in WRITERS:
        return _as_table(profile, suffix)
    text = read_bytes(job.source, structures.MAX_BYTES)
    content = painting.painted(text, file, molecule, settings.state, profile, suffix)
    return Outcome(content, profile.notes)


def _predicted(job: Job, molecule: Molecule) -> Profile:
    model, options = job.settings.model_for(job.source), job.settings.options
    if job.settings.by_chain:
        return by_chain(molecule, lambda chain: predict(model, chain, options))
    profile = predict(model, molecule, options)
    if model.from_sequence:
        return profile
    return profile.noting(*partners_note(molecule, np.arange(len(molecule.structure))))


def _as_table(profile: Profile, suffix: str) -> Outcome:
    # The object is named after the file, whose name need not be valid text.
    return Outcome(WRITERS[suffix](profile).encode(errors="backslashreplace"), profile.notes)
