"""What `span` loses without each of its parts."""

from collections.abc import Iterator

import numpy as np

from nerblend.combiners.span.model import PARTS, SpanCombiner
from nerblend.evaluation.splits import draw_split
from nerblend.studies.combination.config import SplitSettings
from nerblend.studies.combination.pool import Pool
from nerblend.studies.declaration import EXACT


def span_ablations(
    pool: Pool, size: int, splits: int, settings: SplitSettings
) -> Iterator[tuple[object, ...]]:
    """Counts summed over the splits' test documents: all of them, and those with an even id."""
    drawn = [
        draw_split(pool.corpus, pool.gold, size, split, settings.seed, settings.every_type)
        for split in range(1, splits + 1)
    ]
    for without in [(), *((part,) for part in PARTS)]:
        total = np.zeros((len(pool.documents.values), len(EXACT)), np.int64)
        for ids in drawn:
            is_test = ~np.isin(pool.documents.values, ids)
            counts = pool.count(pool.combine(SpanCombiner(pool.background, without), ~is_test))
            total[is_test] += counts[is_test, 0, : len(EXACT)]
        variant = f"no-{without[0]}" if without else "full"
        for test, rows in (("all", total), ("even", total[pool.with_parity(0)])):
            yield ("span", variant, test, *rows.sum(axis=0).tolist())
