"""Where jobs run: in this process, in a pool of processes, or on a Dask cluster."""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor, as_completed

from ..errors import FlexError, require
from .jobs import Job, Outcome, run

Outcomes = Generator[tuple[Job, Outcome], None, None]
SCHEDULER_PATIENCE = 10  # seconds
_MOST_ON_WINDOWS = 61  # processes in a pool


def outcomes(jobs: Sequence[Job], processes: int, scheduler: str = "") -> Outcomes:
    """Each job with its outcome, in the order that they finish."""
    processes = min(processes, len(jobs))
    if scheduler and jobs:
        yield from _on_cluster(jobs, scheduler)
    elif processes > 1:
        yield from _in_pool(jobs, processes)
    else:
        yield from zip(jobs, map(run, jobs))


def _in_pool(jobs: Sequence[Job], processes: int) -> Outcomes:
    if os.name == "nt":
        processes = min(processes, _MOST_ON_WINDOWS)
    pool = ProcessPoolExecutor(processes, initializer=_end_with_parent)
    try:
        pending = {pool.submit(run, job): job for job in jobs}
        for future in as_completed(pending):
            yield pending.pop(future), future.result()
    except BrokenExecutor as error:
        raise FlexError(
            "a worker died, perhaps out of memory; run again with fewer --jobs to resume"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """Make a worker end, silently, at Ctrl-C or when its parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent

    def wait() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


def _on_cluster(jobs: Sequence[Job], address: str) -> Outcomes:
    distributed = require("distributed", "--scheduler", "dask[distributed]")
    # It would log a traceback for each thing that is put in words below.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    logging.getLogger("distributed.batched").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=SCHEDULER_PATIENCE)
    except (OSError, ValueError) as error:
        raise FlexError(f"no Dask scheduler answers at {address}: {error}") from error
    stopped = f"the Dask scheduler at {address} stopped or cancelled the work; run again to resume"
    with client:
        try:
            pending = {client.submit(run, job, pure=False): job for job in jobs}
            for future in distributed.as_completed(pending):
                if future.status == "error":
                    outcome = Outcome(error=f"on its worker: {future.exception()!r}")
                else:
                    outcome = future.result()
                yield pending.pop(future), outcome
        except (CancelledError, OSError, distributed.client.ClosedClientError) as error:
            raise FlexError(stopped) from error
