"""A pool's counts as blocks of rows for the count tables."""

from collections.abc import Iterator, Sequence

import numpy as np

from nerblend.combiners.base import Weight
from nerblend.corpus import Corpus, Flags, Integers, Mentions
from nerblend.evaluation.mistakes import find_mistakes
from nerblend.studies.combination.kind import COUNTS
from nerblend.studies.combination.parts import Block
from nerblend.studies.combination.pool import Pool
from nerblend.studies.declaration import EXACT


def run_of(pool: Pool, method: str, size: int = 0, split: int = 0) -> Block:
    return {"pool": pool.name, "method": method, "train_docs": size, "split": split}


def score_blocks(
    pool: Pool, run: Block, counts: Integers, is_test: Flags | None = None, by_type: bool = True
) -> Iterator[Block]:
    if is_test is not None:
        counts = counts * is_test[:, None, None]
    even = summed(pool, counts[pool.with_parity(0)])
    yield {"table": "scores", **run, **summed(pool, counts)} | {f"even_{c}": even[c] for c in EXACT}
    yield document_block(pool, run, counts, by_type)


def summed(pool: Pool, counts: Integers) -> Block:
    columns = counts.sum(axis=0).T.tolist()
    return {"type": list(pool.rows), **dict(zip(COUNTS, columns, strict=True))}


def document_block(pool: Pool, run: Block, counts: Integers, by_type: bool) -> Block:
    types = pool.rows if by_type else pool.rows[:1]
    cells = counts[:, : len(types), : len(EXACT)]
    document, kind = np.nonzero(cells.any(axis=2))
    return {
        "table": "documents",
        **run,
        "document": np.array(pool.documents.values, object)[document].tolist(),
        "type": np.array(types, object)[kind].tolist(),
        **dict(zip(EXACT, cells[document, kind].T.tolist(), strict=True)),
    }


def weight_blocks(run: Block, weights: Sequence[Weight]) -> Iterator[Block]:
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


def mistake_blocks(
    pool: Pool, system: str, found: Mentions, is_test: Flags | None = None
) -> Iterator[Block]:
    gold = pool.gold
    if is_test is not None:
        kept = is_test[pool.documents.ids]
        gold, found = (m.take(kept[pool.corpus.document_at(m.start)]) for m in (gold, found))
    mistakes, names = find_mistakes(gold, found), {"pool": pool.name, "system": system}
    yield {"table": "mistakes", **names, **mistakes.counts()}
    yield {"table": "examples", **names, **mistakes.examples(pool.aligned.text)}


def corpus_block(name: str, corpus: Corpus, gold: Mentions, order: tuple[str, ...]) -> Block:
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
