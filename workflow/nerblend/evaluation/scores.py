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
        wanted = np.sort(theirs.astype(np.int64) * len(found.types) + gold.type, kind="stable")
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        places = np.arange(len(keys))
        earlier = places - np.maximum.accumulate(places * (np.diff(keys, prepend=0) > 0))
        partner = np.append(wanted, -1).take(np.searchsorted(wanted, keys) + earlier, mode="clip")
        yield name, found.take(np.sort(order[partner == keys], kind="stable"))


def totals(gold: Entities, found: Entities) -> dict[str, int]:
    """`EXACT_COUNTS` over all types."""
    parts = zip(EXACT_COUNTS, counted(gold, found), strict=False)
    return {name: len(entities) for name, (_, entities) in parts}


class Scorer:
    """Counts any number of outputs against one gold."""

    def __init__(self, corpus: Corpus, gold: Mentions, types: tuple[str, ...]) -> None:
        self.corpus, self.gold = corpus, gold.with_types(types).distinct()
        self._gold_tokens = self._tokens(self.gold)

    def count(self, found: Mentions) -> dict[str, Integers]:
        """`ENTITY_COUNTS` and `RELAXED_COUNTS`, each with a row a document and a column a type.

        `overlap_gold` counts gold mentions that share a character with a found one of their type,
        and `overlap_found` the reverse. The `token_` counts are of tokens inside mentions.
        """
        gold, found = self.gold, found.with_types(self.gold.types).distinct()
        found_tokens = self._tokens(found)
        parts = dict(counted(gold, found)) | {
            "overlap_gold": gold.take(gold.first_overlap(found, same_type=True) >= 0),
            "overlap_found": found.take(found.first_overlap(gold, same_type=True) >= 0),
            "token_gold": self._gold_tokens,
            "token_found": found_tokens,
            "token_exact": found_tokens.take(found_tokens.found_in(self._gold_tokens)),
        }
        return {name: self._by_document(mentions) for name, mentions in parts.items()}

    def _by_document(self, mentions: Mentions) -> Integers:
        """`mentions` must be in order."""
        sizes = np.diff(np.searchsorted(mentions.start, self.corpus.origins))
        shape = (len(sizes), len(self.gold.types))
        cell = np.repeat(np.arange(shape[0]) * shape[1], sizes) + mentions.type
        return np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)

    def _tokens(self, mentions: Mentions) -> Mentions:
        """Each token that a mention touches, once for each type."""
        spans = self.corpus.covering(mentions)
        tokens, types = spans.tokens(), np.repeat(spans.type, spans.end - spans.start)
        start, end = self.corpus.edges.T
        return Mentions(start[tokens], end[tokens], types, spans.types).distinct()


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
