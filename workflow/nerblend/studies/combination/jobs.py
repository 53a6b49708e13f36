"""The jobs of a combination study. The workflow runs them apart, and `compare` together."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from nerblend.combiners.base import MAX_CRF_TYPES, Combiner
from nerblend.combiners.registry import create
from nerblend.corpus import Corpus, Integers, Spans
from nerblend.corpus.overlap import shared_documents
from nerblend.errors import InputError
from nerblend.evaluation.agreement import shared_entities
from nerblend.evaluation.splits import draw_split
from nerblend.studies.combination.config import SplitSettings
from nerblend.studies.combination.kind import COUNTS
from nerblend.studies.combination.methods import DEVELOPMENT, MAJORITY, NO_LABELS
from nerblend.studies.combination.parts import Block
from nerblend.studies.combination.pool import Pool
from nerblend.studies.combination.rows import (
    corpus_block,
    document_block,
    mistake_blocks,
    run_of,
    score_blocks,
    summed,
    weight_blocks,
)

log = logging.getLogger(__name__)


def pool_blocks(
    pool: Pool, subsets: Mapping[str, Sequence[str]], training: tuple[Corpus, Spans] | None
) -> tuple[list[Block], dict[str, Integers]]:
    """All that needs no split, and the `fixed_counts` if there are systems to combine."""
    blocks = list(_system_blocks(pool, subsets, training))
    if len(pool.outputs) < 2:
        return blocks, {}
    if len(pool.types) > MAX_CRF_TYPES:
        log.warning("With more than %d types, the CRF combiners are left out.", MAX_CRF_TYPES)
    fixed = pool.fixed_counts()
    return [*blocks, *_unlabelled_blocks(pool, fixed)], fixed


def _system_blocks(
    pool: Pool, subsets: Mapping[str, Sequence[str]], training: tuple[Corpus, Spans] | None
) -> Iterator[Block]:
    """The corpora, and each system on the whole test set and on `subsets` of its ids."""
    yield corpus_block("test", pool.aligned.text, pool.gold, pool.types)
    ids = pool.documents
    chosen = {name: np.isin(ids.values, members) for name, members in subsets.items()}
    if training:
        yield corpus_block("training", training[0], training[0].mentions(training[1]), pool.types)
        seen = shared_documents(pool.corpus, training[0])
        chosen["not-in-training"] = np.bincount(ids.ids, seen) == 0
    for system, counts in pool.system_counts.items():
        names = {"pool": pool.name, "system": system}
        yield {"table": "systems", **names, **summed(pool, counts)}
        for subset, members in chosen.items():
            totals = dict(zip(COUNTS, counts[members, 0].sum(axis=0).tolist(), strict=True))
            yield {"table": "subsets", **names, "subset": subset, **totals}
        yield document_block(pool, run_of(pool, f"system:{system}"), counts, by_type=True)
        yield from mistake_blocks(pool, system, pool.aligned.found[system])


def _unlabelled_blocks(pool: Pool, fixed: dict[str, Integers]) -> Iterator[Block]:
    """Agreement, and the methods that need no labelled documents, on the whole test set."""
    shared = shared_entities(list(pool.aligned.found.values())).tolist()
    found = [row[i] for i, row in enumerate(shared)]
    for i, system in enumerate(pool.outputs):
        pairs = {"other": list(pool.outputs), "other_found": found, "shared": shared[i]}
        yield {
            "table": "agreement",
            "pool": pool.name,
            "system": system,
            "found": found[i],
            **pairs,
        }
    for method, counts in fixed.items():
        yield from score_blocks(pool, run_of(pool, method), counts)
    span = pool.combiner("span")
    combined = pool.combine(span)
    yield from score_blocks(pool, run_of(pool, "span"), pool.count(combined))
    yield from weight_blocks(run_of(pool, "span"), span.weights())
    yield from mistake_blocks(pool, f"span {NO_LABELS}", combined)
    yield from mistake_blocks(pool, f"{MAJORITY} {NO_LABELS}", pool.majority)


def split_blocks(
    pool: Pool,
    fixed: dict[str, Integers],
    size: int,
    split: int,
    settings: SplitSettings,
    errors: Collection[str] = (),
) -> Iterator[Block]:
    """Fit every combiner on one split's labelled documents, and score all methods on the rest.

    The mistakes of the methods in `errors` are listed too.
    """
    drawn = draw_split(pool.corpus, pool.gold, size, split, settings.seed, settings.every_type)
    yield {"table": "splits", "train_docs": size, "split": split, "document": drawn}
    is_test = ~np.isin(pool.documents.values, drawn)
    by_type = size in settings.sizes_by_type
    for method, counts in fixed.items():
        yield from score_blocks(pool, run_of(pool, method, size, split), counts, is_test, by_type)
    for method in _to_fit(pool, settings.combiners):
        if method in fixed:
            continue
        combiner = pool.combiner(method)
        combined = pool.combine(combiner, labelled=~is_test)
        run = run_of(pool, method, size, split)
        yield from score_blocks(pool, run, pool.count(combined), is_test, by_type)
        yield from weight_blocks(run, combiner.weights())
        if method in errors:
            yield from mistake_blocks(pool, f"{method} ({size} labelled)", combined, is_test)


def fit_on(development: Pool, test: Pool, method: str) -> Combiner:
    """A combiner that has learnt from the development documents that are not test documents.

    Like the systems, it then moves to the test pool's training corpus, which may include them.
    """
    corpus = development.corpus
    labelled = ~shared_documents(corpus, test.corpus)[corpus.document_of]
    if not labelled.any():
        raise InputError(
            "every development document is also a test document. Give other documents, or draw "
            "some from the test set with `sizes`."
        )
    combiner = create(method, tie_order=development.types, background=development.background)
    combiner.fit(corpus, development.unranked, development.aligned.gold_spans, labelled)
    if test.background:
        combiner.consult(test.background)
    return combiner


def development_blocks(
    pool: Pool, development: Pool, methods: Sequence[str], fitted: Combiner | None = None
) -> Iterator[Block]:
    """Fit each combiner on the development corpus, and score it on the whole test set."""
    for method in _to_fit(development, methods):
        combiner = (
            fitted if fitted and fitted.method == method else fit_on(development, pool, method)
        )
        combined, name = pool.predict(combiner), f"{method} {DEVELOPMENT}"
        yield from score_blocks(pool, run_of(pool, name), pool.count(combined))
        yield from weight_blocks(run_of(pool, name), combiner.weights())
        yield from mistake_blocks(pool, name, combined)


def _to_fit(pool: Pool, methods: Sequence[str]) -> list[str]:
    too_many = len(pool.types) > MAX_CRF_TYPES
    return [method for method in methods if not (too_many and method.startswith("crf"))]
