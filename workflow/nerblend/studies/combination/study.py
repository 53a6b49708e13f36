"""The combination study of Si, Kanungo and Huang 2005, as blocks of rows for its count tables."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from nerblend.combiners.base import MAX_CRF_TYPES, Outputs, Weight
from nerblend.combiners.registry import TRAINED, create
from nerblend.corpus import Corpus, Flags, Integers, Spans
from nerblend.corpus.overlap import shared_documents
from nerblend.errors import InputError
from nerblend.evaluation.agreement import shared_entities
from nerblend.evaluation.mistakes import find_mistakes
from nerblend.evaluation.splits import draw_split, sizes_for
from nerblend.progress import progress
from nerblend.settings import Settings
from nerblend.studies.combination.pool import UNLABELLED_SPAN, Pool
from nerblend.studies.combination.tables import COUNTS, EXACT, Block, join

if TYPE_CHECKING:
    import pandas as pd

SEED = 2005

log = logging.getLogger(__name__)


class PoolSettings(Settings):
    tie_order: tuple[str, ...] = ()


class SplitSettings(Settings):
    seed: int = SEED
    every_type: bool = True
    combiners: tuple[str, ...] = TRAINED
    sizes_by_type: tuple[int, ...] = (5, 10)  # other sizes keep only each document's totals


def run_study(
    corpus: Corpus,
    gold: Spans,
    outputs: Outputs,
    *,
    pool: str = "systems",
    sizes: Sequence[int] | None = None,
    splits: int = 5,
    seed: int = SEED,
    training: tuple[Corpus, Spans] | None = None,
) -> dict[str, "pd.DataFrame"]:
    """Every count table for one pool. A rare type need not be in every split."""
    if len(outputs) < 2:
        raise InputError("a comparison needs the outputs of two or more systems.")
    if len(set(corpus.document_ids)) == 1:
        ids = tuple(map(str, range(1, len(corpus.sentence_starts))))
        corpus = Corpus(corpus.words, corpus.sentence_starts, corpus.sentence_starts, ids)
    sizes = list(dict.fromkeys(sizes or sizes_for(corpus)))
    nearest_ten = min(sorted(sizes), key=lambda size: abs(size - 10))
    systems = Pool.of(pool, corpus, gold, outputs, training=training)
    methods = TRAINED
    if len(systems.types) > MAX_CRF_TYPES:
        log.warning("With more than %d types, the CRF combiners are left out.", MAX_CRF_TYPES)
        methods = tuple(method for method in TRAINED if not method.startswith("crf"))
    settings = SplitSettings(
        seed=seed, every_type=False, combiners=methods, sizes_by_type=(5, nearest_ten)
    )
    jobs = list(product(sizes, range(1, splits + 1)))
    fixed = systems.fixed_counts()
    blocks = [*system_blocks(systems, {}, training), *unlabelled_blocks(systems, fixed)]
    with progress("Combining", len(jobs)) as update:
        for done, (size, split) in enumerate(jobs, 1):
            blocks += split_blocks(systems, fixed, size, split, settings)
            update(done, "")
    return join(blocks)


def system_blocks(
    pool: Pool, subsets: Mapping[str, Sequence[str]], training: tuple[Corpus, Spans] | None
) -> Iterator[Block]:
    """The corpora, and each system on the whole test set and on `subsets` of its ids."""
    yield _corpus_block("test", pool.corpus, pool.gold, pool.types)
    ids = pool.documents
    chosen = {name: np.isin(ids.values, members) for name, members in subsets.items()}
    if training:
        yield _corpus_block("training", *training, pool.types)
        seen = shared_documents(pool.corpus, training[0])
        chosen["not-in-training"] = np.bincount(ids.ids, seen) == 0
    for system, counts in pool.system_counts.items():
        names = {"pool": pool.name, "system": system}
        yield {"table": "systems", **names, **_by_type(pool, counts)}
        for subset, members in chosen.items():
            totals = dict(zip(COUNTS, counts[members].sum(axis=(0, 1)).tolist(), strict=True))
            yield {"table": "subsets", **names, "subset": subset, **totals}
        yield _document_block(pool, _run(pool, f"system:{system}"), counts, by_type=True)
        yield from _mistake_blocks(pool, system, pool.outputs[system])


def unlabelled_blocks(pool: Pool, fixed: dict[str, Integers]) -> Iterator[Block]:
    """Agreement, and the methods that need no labelled documents, on the whole test set."""
    shared = shared_entities(list(pool.outputs.values())).tolist()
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


def _mistake_blocks(pool: Pool, system: str, found: Spans) -> Iterator[Block]:
    mistakes, names = find_mistakes(pool.gold, found), {"pool": pool.name, "system": system}
    yield {"table": "mistakes", **names, **mistakes.counts()}
    yield {"table": "examples", **names, **mistakes.examples(pool.corpus)}


def _corpus_block(name: str, corpus: Corpus, gold: Spans, order: tuple[str, ...]) -> Block:
    types = [t for t in dict.fromkeys([*order, *gold.types]) if t in gold.types]
    gold = gold.with_types(types)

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
        "entity_tokens": totals(gold.end - gold.start),
    }
