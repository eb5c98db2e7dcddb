"""The `flexcore` command."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, as_completed
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import FlexError, require
from ..version import __version__

if TYPE_CHECKING:
    from .batch import Job


def _parser() -> argparse.ArgumentParser:
    from ..models import MODELS, predictable
    from .batch import FORMATS

    parser = argparse.ArgumentParser("flexcore", description="Predict protein flexibility.")
    parser.add_argument("--version", action="version", version=__version__)
    predict = parser.add_subparsers(dest="command", required=True).add_parser(
        "predict",
        help="predict for files and folders",
        description="Predict for PDB, mmCIF and FASTA files, gzipped or not. Rerun to resume.",
        epilog="models:\n"
        + "\n".join(f"  {m.quantity.word:8}{m.name:12}{m.summary}" for m in MODELS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = predict.add_argument
    add("inputs", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    add(
        "-o", "--out", type=Path, default=Path("flexcore-out"), help="folder (default: %(default)s)"
    )
    add(
        "-q",
        "--quantity",
        type=str.lower,
        choices=list(predictable()),
        help="default: s2, and b for FASTA",
    )
    add("-m", "--model", type=str.lower, choices=sorted({model.name for model in MODELS}))
    add(
        "-f",
        "--format",
        type=str.lower,
        choices=FORMATS,
        default="csv",
        help="pdb and cif fill the B column",
    )
    add("--state", type=int, default=0, help="one model of each file (default: the mean of all)")
    add("--crystal", action="store_true", help="add the packing of symmetry mates")
    add("--scale", action="store_true", help="B in square angstroms")
    add("--weights", default="", metavar="FOLDER", help="a copy of ESM-2, for --model esm")
    add("-j", "--jobs", type=int, default=1, help="processes (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler whose workers share these paths")
    return parser


def _executor(args: argparse.Namespace, stack: ExitStack) -> Executor:
    if not args.scheduler:
        pool = ProcessPoolExecutor(args.jobs)
        stack.callback(pool.shutdown, cancel_futures=True)
        return pool
    distributed = require("distributed", "--scheduler", "dask[distributed]")
    try:
        client = stack.enter_context(distributed.Client(args.scheduler, timeout=10))
    except (OSError, ValueError) as error:
        raise FlexError(f"no Dask scheduler answers at {args.scheduler}: {error}") from error
    return client.get_executor(pure=False)


def _results(
    jobs: Sequence[Job], args: argparse.Namespace
) -> Iterator[tuple[Job, tuple[str, tuple[str, ...]]]]:
    from .batch import run

    if not args.scheduler and (args.jobs == 1 or len(jobs) < 2):
        yield from zip(jobs, map(run, jobs))
        return
    with ExitStack() as stack:
        executor = _executor(args, stack)
        futures = {executor.submit(run, job): job for job in jobs}
        for future in as_completed(futures):
            error = future.exception()
            if isinstance(error, BrokenExecutor):
                raise FlexError("a worker died, perhaps out of memory; run again with fewer --jobs")
            yield futures[future], (repr(error), ()) if error else future.result()


def _predict(args: argparse.Namespace) -> int:
    from .batch import Settings, plan

    tqdm = require("tqdm", "flexcore predict").tqdm
    if args.jobs < 1:
        raise FlexError("--jobs must be 1 or more")
    settings = Settings(
        args.quantity or "",
        args.model or "",
        args.format,
        args.state,
        args.crystal,
        args.scale,
        args.weights,
    )
    jobs, done = plan(args.inputs, args.out, settings)
    failed = 0
    for job, (error, notes) in tqdm(
        _results(jobs, args), total=len(jobs), unit="file", disable=None
    ):
        failed += bool(error)
        for line in [f"failed: {error}"] if error else notes:
            tqdm.write(f"{job.source}: {line}", sys.stderr)
    print(f"{len(jobs) - failed} written to {args.out}, {done} already done, {failed} failed")
    return 1 if failed else 0


def main(argv: Sequence[str] | None = None) -> int:
    # Before numpy loads. Files are spread over processes, so BLAS threads would only compete.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    try:
        return _predict(_parser().parse_args(argv))
    except (FlexError, OSError) as error:
        print(f"flexcore: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("flexcore: interrupted; run it again to resume", file=sys.stderr)
        return 130
