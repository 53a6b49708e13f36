"""All the jobs of one pool in one call, as `compare` runs them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from nerblend.corpus import Corpus, Spans
from nerblend.forked import results_of
from nerblend.progress import progress
from nerblend.studies.combination.config import Protocol
from nerblend.studies.combination.jobs import development_blocks, pool_blocks, split_blocks
from nerblend.studies.combination.parts import Block, join
from nerblend.studies.combination.pool import Pool

if TYPE_CHECKING:
    import pandas as pd

Job = Callable[[], Iterator[Block]]


def run_study(
    pool: Pool,
    protocol: Protocol,
    training: tuple[Corpus, Spans] | None = None,
    development: Pool | None = None,
    processes: int = 1,
    meanwhile: Callable[[], object] = lambda: None,
) -> dict[str, "pd.DataFrame"]:
    """Every count table for one pool. They are the same for any number of processes.

    This process calls `meanwhile` once the others have started.
    """
    if pool.background and len(pool.outputs) > 1:
        pool.background.opinion(pool.corpus, processes)
    blocks, fixed = pool_blocks(pool, {}, training)
    jobs: list[Job] = []
    sizes = []
    if fixed and development:
        jobs.append(partial(development_blocks, pool, development, protocol.combiners))
        sizes.append(len(development.documents.values))
    for size, split in protocol.draws() if fixed else ():
        errors = protocol.errors_shown(size, split)
        jobs.append(partial(split_blocks, pool, fixed, size, split, protocol, errors))
        sizes.append(size)
    # The largest go first, so that no process is left with a long job when the others are done.
    order = sorted(range(len(jobs)), key=lambda number: -sizes[number])
    listed, parts = [partial(_listed, jobs[number]) for number in order], {}
    with results_of(listed, processes) as results, progress("Combining", len(jobs)) as update:
        meanwhile()
        for number, part in zip(order, results, strict=True):
            parts[number] = part
            update(len(parts), "")
    return join(chain(blocks, *(parts[number] for number in sorted(parts))))


def _listed(job: Job) -> list[Block]:
    return list(job())
