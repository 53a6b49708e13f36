"""The jobs of a combination study. The workflow runs them apart, and `run_study` together."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from nerblend.combiners.base import MAX_CRF_TYPES, Weight
from nerblend.combiners.registry import create
from nerblend.corpus import Corpus, Flags, Integers, Mentions, Spans
from nerblend.corpus.overlap import shared_documents
from nerblend.evaluation.agreement import shared_entities
from nerblend.evaluation.mistakes import find_mistakes
from nerblend.evaluation.scores import credited
from nerblend.evaluation.splits import draw_split
from nerblend.progress import progress
from nerblend.studies.combination.config import Protocol, SplitSettings
from nerblend.studies.combination.kind import COUNTS
from nerblend.studies.combination.parts import Block, join
from nerblend.studies.combination.pool import UNLABELLED_SPAN, Pool
from nerblend.studies.declaration import EXACT

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


def run_study(
    pool: Pool, protocol: Protocol, training: tuple[Corpus, Spans] | None = None
) -> dict[str, "pd.DataFrame"]:
    """Every count table for one pool."""
    blocks, fixed = pool_blocks(pool, {}, training)
    draws = protocol.draws() if fixed else []
    with progress("Combining", len(draws)) as update:
        for done, (size, split) in enumerate(draws, 1):
            blocks += split_blocks(pool, fixed, size, split, protocol)
            update(done, "")
    return join(blocks)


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
    yield _corpus_block("test", pool.aligned.text, pool.gold, pool.types)
    ids = pool.documents
    chosen = {name: np.isin(ids.values, members) for name, members in subsets.items()}
    if training:
        yield _corpus_block("training", training[0], training[0].mentions(training[1]), pool.types)
        seen = shared_documents(pool.corpus, training[0])
        chosen["not-in-training"] = np.bincount(ids.ids, seen) == 0
    for system, counts in pool.system_counts.items():
        names = {"pool": pool.name, "system": system}
        yield {"table": "systems", **names, **_by_type(pool, counts)}
        parts = {subset: counts[members] for subset, members in chosen.items()}
        if (alternatives := pool.aligned.alternatives) is not None:
            found = credited(pool.gold, alternatives, pool.aligned.found[system])
            parts["with-alternatives"] = pool.count(found)
        for subset, part in parts.items():
            totals = dict(zip(COUNTS, part.sum(axis=(0, 1)).tolist(), strict=True))
            yield {"table": "subsets", **names, "subset": subset, **totals}
        yield _document_block(pool, _run(pool, f"system:{system}"), counts, by_type=True)
        yield from _mistake_blocks(pool, system, pool.aligned.found[system])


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
        yield from _score_blocks(pool, _run(pool, method), counts)
    span = create("span", background=pool.background)
    combined = pool.combine(span)
    yield from _score_blocks(pool, _run(pool, "span"), pool.count(combined))
    yield from _weight_blocks(_run(pool, "span"), span.weights())
    yield from _mistake_blocks(pool, UNLABELLED_SPAN, combined)


def split_blocks(
    pool: Pool, fixed: dict[str, Integers], size: int, split: int, settings: SplitSettings
) -> Iterator[Block]:
    """Fit every combiner on one split's labelled documents, and score all methods on the rest."""
    drawn = draw_split(pool.corpus, pool.gold, size, split, settings.seed, settings.every_type)
    yield {"table": "splits", "train_docs": size, "split": split, "document": drawn}
    is_test = ~np.isin(pool.documents.values, drawn)
    by_type = size in settings.sizes_by_type
    for method, counts in fixed.items():
        yield from _score_blocks(pool, _run(pool, method, size, split), counts, is_test, by_type)
    for method in settings.combiners:
        if method.startswith("crf") and len(pool.types) > MAX_CRF_TYPES:
            continue
        combiner = create(method, tie_order=pool.types, background=pool.background)
        counts = pool.count(pool.combine(combiner, labelled=~is_test))
        run = _run(pool, method, size, split)
        yield from _score_blocks(pool, run, counts, is_test, by_type)
        yield from _weight_blocks(run, combiner.weights())


def _run(pool: Pool, method: str, size: int = 0, split: int = 0) -> Block:
    return {"pool": pool.name, "method": method, "train_docs": size, "split": split}


def _score_blocks(
    pool: Pool, run: Block, counts: Integers, is_test: Flags | None = None, by_type: bool = True
) -> Iterator[Block]:
    if is_test is not None:
        counts = counts * is_test[:, None, None]
    even = _by_type(pool, counts[pool.with_parity(0)])
    yield {"table": "scores", **run, **_by_type(pool, counts)} | {
        f"even_{c}": even[c] for c in EXACT
    }
    yield _document_block(pool, run, counts, by_type)


def _by_type(pool: Pool, counts: Integers) -> Block:
    columns = _with_total(counts).sum(axis=0).T.tolist()
    return {"type": ["all", *pool.types], **dict(zip(COUNTS, columns, strict=True))}


def _with_total(counts: Integers) -> Integers:
    return np.concatenate([counts.sum(axis=1, keepdims=True), counts], axis=1)


def _document_block(pool: Pool, run: Block, counts: Integers, by_type: bool) -> Block:
    types = ["all", *(pool.types if by_type else ())]
    cells = _with_total(counts[:, :, : len(EXACT)])[:, : len(types)]
    document, kind = np.nonzero(cells.any(axis=2))
    return {
        "table": "documents",
        **run,
        "document": np.array(pool.documents.values, object)[document].tolist(),
        "type": np.array(types, object)[kind].tolist(),
        **dict(zip(EXACT, cells[document, kind].T.tolist(), strict=True)),
    }


def _weight_blocks(run: Block, weights: Sequence[Weight]) -> Iterator[Block]:
    if weights:
        systems, categories, values = map(list, zip(*weights, strict=True))
        rounded = [round(value, 4) for value in values]
        yield {
            "table": "weights",
            **run,
            "system": systems,
            "category": categories,
            "weight": rounded,
        }


def _mistake_blocks(pool: Pool, system: str, found: Mentions) -> Iterator[Block]:
    mistakes, names = find_mistakes(pool.gold, found), {"pool": pool.name, "system": system}
    yield {"table": "mistakes", **names, **mistakes.counts()}
    yield {"table": "examples", **names, **mistakes.examples(pool.aligned.text)}


def _corpus_block(name: str, corpus: Corpus, gold: Mentions, order: tuple[str, ...]) -> Block:
    types = [t for t in dict.fromkeys([*order, *gold.types]) if t in gold.types]
    gold = gold.with_types(types)
    tokens = corpus.covering(gold)

    def totals(weights: Integers | None) -> list[int]:
        by_type = np.bincount(gold.type, weights, len(types)).astype(int).tolist()
        return [sum(by_type), *by_type]

    return {
        "table": "corpus",
        "corpus": name,
        "documents": len(corpus.document_ids),
        "sentences": len(corpus.sentence_starts) - 1,
        "tokens": len(corpus),
        "type": ["all", *types],
        "entities": totals(None),
        "entity_tokens": totals(tokens.end - tokens.start),
    }
