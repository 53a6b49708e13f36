"""All the jobs of one pool in one call, as `compare` runs them."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from nerblend.corpus import Corpus, Spans
from nerblend.progress import progress
from nerblend.studies.combination.config import Protocol
from nerblend.studies.combination.jobs import development_blocks, pool_blocks, split_blocks
from nerblend.studies.combination.parts import Block, join
from nerblend.studies.combination.pool import Pool

if TYPE_CHECKING:
    import pandas as pd

Job = Callable[[], Iterator[Block]]

_inherited: list[Job] = []  # in a worker, the jobs that it was forked with


def run_study(
    pool: Pool,
    protocol: Protocol,
    training: tuple[Corpus, Spans] | None = None,
    development: Pool | None = None,
    processes: int = 1,
) -> dict[str, "pd.DataFrame"]:
    """Every count table for one pool. They are the same for any number of processes."""
    blocks, fixed = pool_blocks(pool, {}, training)
    jobs: list[Job] = []
    if fixed and development:
        jobs.append(partial(development_blocks, pool, development, protocol.combiners))
    for size, split in protocol.draws() if fixed else ():
        errors = protocol.errors_shown(size, split)
        jobs.append(partial(split_blocks, pool, fixed, size, split, protocol, errors))
    with _results(jobs, processes) as results, progress("Combining", len(jobs)) as update:
        for done, more in enumerate(results, 1):
            blocks += more
            update(done, "")
    return join(blocks)


@contextmanager
def _results(jobs: Sequence[Job], processes: int) -> Iterator[Iterator[list[Block]]]:
    """Forked workers share the pool without copying it. Only on Linux is forking safe."""
    processes = min(processes, len(jobs))
    if processes < 2 or sys.platform != "linux" or multiprocessing.current_process().daemon:
        yield (list(job()) for job in jobs)
        return
    workers = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _inherit, (jobs,))
    try:
        yield workers.map(_run, range(len(jobs)))
    finally:
        workers.shutdown(cancel_futures=True)


def _inherit(jobs: Sequence[Job]) -> None:
    _inherited.extend(jobs)


def _run(number: int) -> list[Block]:
    return list(_inherited[number]())
