"""Count what a system got right. Every ratio is derived from these counts, by `rates`."""

from typing import Any

import numpy as np

from nerblend.corpus import Integers, Spans

ENTITY_COUNTS = ("gold", "found", "exact", "left", "right")
RELAXED_COUNTS = ("overlap_gold", "overlap_found", "token_gold", "token_found", "token_exact")


def count(
    gold: Spans, found: Spans, types: tuple[str, ...], starts: Integers | None = None
) -> dict[str, Integers]:
    """`ENTITY_COUNTS` and `RELAXED_COUNTS`, each with a row for each group and a column a type.

    `starts` divides the tokens into groups, such as documents; without it there is one group.
    `overlap_gold` counts gold entities that share a token with a found one of their type, and
    `overlap_found` the reverse. The `token_` counts are of tokens inside entities.
    """
    gold, found = gold.with_types(types), found.with_types(types)
    length = int(max(gold.end.max(initial=0), found.end.max(initial=0)))
    bounds = np.array([0, length]) if starts is None else starts
    shape = (len(bounds) - 1, len(types))

    def total(spans: Spans, weights: Any = None) -> Integers:
        cell = (np.searchsorted(bounds, spans.start, "right") - 1) * len(types) + spans.type
        return np.bincount(cell, weights, shape[0] * shape[1]).astype(np.int64).reshape(shape)

    gold_type, found_type = (
        np.append(spans.type, -1)[spans.owners(length)] for spans in (gold, found)
    )
    agreeing = np.concatenate([[0], np.cumsum(gold_type == found_type)])
    shared = agreeing[found.end] - agreeing[found.start]
    left, right = (
        np.isin(ours * len(types) + found.type, theirs * len(types) + gold.type, assume_unique=True)
        for ours, theirs in ((found.start, gold.start), (found.end, gold.end))
    )
    return {
        "gold": total(gold),
        "found": total(found),
        "exact": total(found, found.found_in(gold)),
        "left": total(found, left),
        "right": total(found, right),
        "overlap_gold": total(gold, agreeing[gold.end] > agreeing[gold.start]),
        "overlap_found": total(found, shared > 0),
        "token_gold": total(gold, gold.end - gold.start),
        "token_found": total(found, found.end - found.start),
        "token_exact": total(found, shared),
    }


def rates(gold: Any, found: Any, correct: Any, recalled: Any = None) -> tuple[Any, Any, Any]:
    """Precision, recall and F in percent, from numbers, arrays or series; 0 where undefined.

    `recalled` is the number of gold entities found, where that differs from `correct`.
    """
    precision = 100 * correct / np.maximum(found, 1)
    recall = 100 * (correct if recalled is None else recalled) / np.maximum(gold, 1)
    return precision, recall, 2 * precision * recall / np.maximum(precision + recall, 1e-12)


def f_score(gold: Spans, found: Spans) -> float:
    """Exact-match F over all types, in percent."""
    return float(rates(len(gold), len(found), found.found_in(gold).sum())[2])
