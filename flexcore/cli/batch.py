"""`flexcore predict`: plan, run, write and report."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from contextlib import closing

from ..errors import FlexError, require
from ..version import __version__
from .arguments import in_shell_words, settings_of
from .folder import OutputFolder, locked
from .jobs import Job, Outcome
from .planning import find_inputs, plan
from .workers import outcomes


def predict_files(args: argparse.Namespace) -> int:
    """Predict for every input that is not done yet. Returns 1 if any failed, or else 0."""
    tqdm = require("tqdm", "flexcore predict").tqdm

    def say(line: str) -> None:
        tqdm.write(line, sys.stderr)

    settings, path = settings_of(args), args.out.resolve()
    found, named = find_inputs(args.inputs, path), {file.resolve() for file in args.inputs}
    failed = 0
    with locked(path, say) as out:
        inputs = {file: found[file] for file in found if file in named or not out.is_output(file)}
        jobs, done = plan(inputs, out, settings, args.redo)
        with closing(outcomes(jobs, args.jobs, args.scheduler)) as results:
            for job, outcome in tqdm(results, total=len(jobs), unit="file", disable=None):
                error = _keep(job, outcome, out)
                failed += bool(error)
                for line in [f"failed: {error}"] if error else outcome.notes:
                    say(f"{job.source}: {in_shell_words(line)}")

    for version, count in Counter(entry.version for entry in done).items():
        if version != __version__:
            say(f"flexcore: {count} done by release {version}; --redo makes them with this one")
    print(f"{len(jobs) - failed} written to {args.out}, {len(done)} already done, {failed} failed")
    return 1 if failed else 0


def _keep(job: Job, outcome: Outcome, out: OutputFolder) -> str:
    """Write a job's result. Returns why there is none, or ""."""
    if outcome.error:
        if job.stamp:  # the input is there, so what it gave before must not pass for its result
            out.retire(job.output)
        return outcome.error
    try:
        out.write(job, outcome.content)
    except FlexError as error:
        return str(error)
    return ""
