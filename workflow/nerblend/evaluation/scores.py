"""Count what a system got right. Every ratio is derived from these counts, by `rates`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from nerblend.corpus import Corpus, Integers, Mentions
from nerblend.corpus.intervals import Entities
from nerblend.evaluation.columns import EXACT_COUNTS

TOTAL = "all"  # the name of the row that sums the types


def counted(gold: Entities, found: Entities) -> Iterator[tuple[str, Entities]]:
    """Each of `ENTITY_COUNTS` in turn, with the entities that it counts.

    Both sides are sets. Where nested entities share a boundary, each matches at most one other.
    """
    gold, found = gold.distinct(), found.distinct()
    yield "gold", gold
    yield "found", found
    yield "exact", found.take(found.found_in(gold))
    gold = gold.with_types(found.types)
    for name, ours, theirs in (("left", found.start, gold.start), ("right", found.end, gold.end)):
        keys = ours.astype(np.int64) * len(found.types) + found.type
        wanted = np.sort(theirs.astype(np.int64) * len(found.types) + gold.type)
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        earlier = np.arange(len(keys)) - np.searchsorted(keys, keys)
        available = np.searchsorted(wanted, keys, "right") - np.searchsorted(wanted, keys)
        yield name, found.take(order[earlier < available])


def totals(gold: Entities, found: Entities) -> dict[str, int]:
    """`EXACT_COUNTS` over all types."""
    parts = zip(EXACT_COUNTS, counted(gold, found), strict=False)
    return {name: len(entities) for name, (_, entities) in parts}


def count(
    corpus: Corpus, gold: Mentions, found: Mentions, types: tuple[str, ...]
) -> dict[str, Integers]:
    """`ENTITY_COUNTS` and `RELAXED_COUNTS`, each with a row a document and a column a type.

    `overlap_gold` counts gold mentions that share a character with a found one of their type, and
    `overlap_found` the reverse. The `token_` counts are of tokens inside mentions.
    """
    gold, found = gold.with_types(types).distinct(), found.with_types(types).distinct()
    gold_tokens, found_tokens = _tokens(corpus, gold), _tokens(corpus, found)
    parts = dict(counted(gold, found)) | {
        "overlap_gold": gold.take(gold.first_overlap(found, same_type=True) >= 0),
        "overlap_found": found.take(found.first_overlap(gold, same_type=True) >= 0),
        "token_gold": gold_tokens,
        "token_found": found_tokens,
        "token_exact": found_tokens.take(found_tokens.found_in(gold_tokens)),
    }
    shape = (len(corpus.document_ids), len(types))
    cells = {name: corpus.document_at(m.start) * len(types) + m.type for name, m in parts.items()}
    return {
        name: np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)
        for name, cell in cells.items()
    }


def _tokens(corpus: Corpus, mentions: Mentions) -> Mentions:
    """Each token that a mention touches, once for each type."""
    spans = corpus.spans(mentions)
    start, end = corpus.edges[spans.tokens()].T
    return Mentions(
        start, end, np.repeat(spans.type, spans.end - spans.start), spans.types
    ).distinct()


def credited(gold: Mentions, alternatives: Mentions, found: Mentions) -> Mentions:
    """`found` as BioCreative II's gene mention task scores it, to be counted as usual.

    A gold mention is found if a prediction equals it, or equals an alternative that overlaps it.
    A prediction is wrong only if it equals neither a gold mention nor an alternative. This gives
    the gold mentions that are found, and the predictions that are wrong.
    """
    is_alternative = found.found_in(alternatives)
    by_alternative = gold.first_overlap(found.take(is_alternative), same_type=True) >= 0
    right = gold.take(gold.found_in(found) | by_alternative)
    return Mentions.concatenate([right, found.take(~is_alternative)], [0, 0]).distinct()


def apart_from_total(entities: Entities) -> Entities:
    """With another name for a type that is called like the row of totals."""
    names = tuple(f"{name} (type)" if name == TOTAL else name for name in entities.types)
    return replace(entities, types=names)


def rates(gold: Any, found: Any, correct: Any, recalled: Any = None) -> tuple[Any, Any, Any]:
    """Precision, recall and F in percent, from numbers, arrays or series; 0 where undefined.

    `recalled` is the number of gold entities found, where that differs from `correct`.
    """
    precision = 100 * correct / np.maximum(found, 1)
    recall = 100 * (correct if recalled is None else recalled) / np.maximum(gold, 1)
    return precision, recall, 2 * precision * recall / np.maximum(precision + recall, 1e-12)


def f_score(gold: Entities, found: Entities) -> float:
    """Exact-match F over all types, in percent."""
    return float(rates(*totals(gold, found).values())[2])
