"""Run independent jobs in several processes."""

import gc
import multiprocessing
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

_inherited: list[Callable[[], Any]] = []  # in a worker, the jobs that it was forked with


@contextmanager
def results_of(jobs: Sequence[Callable[[], T]], processes: int) -> Iterator[Iterator[T]]:
    """Forked workers share their data without copying it. Only on Linux is forking safe."""
    processes = min(processes, len(jobs))
    if processes < 2 or sys.platform != "linux" or multiprocessing.current_process().daemon:
        yield (job() for job in jobs)
        return
    workers = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _inherit, (jobs,))
    try:
        yield workers.map(_run, range(len(jobs)))
    finally:
        workers.shutdown(cancel_futures=True)


def _inherit(jobs: Sequence[Callable[[], Any]]) -> None:
    gc.freeze()  # to search the inherited objects for garbage would copy their pages
    _inherited.extend(jobs)


def _run(number: int) -> Any:
    return _inherited[number]()
