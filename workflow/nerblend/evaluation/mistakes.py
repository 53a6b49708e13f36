"""Errors by kind, and examples of them in their sentences."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nerblend.corpus import Corpus, Integers, Spans, shared_types

KINDS = ("boundary", "type", "missed", "spurious")
EXAMPLE_COLUMNS = (
    "type", "kind", "document", "before", "text", "after", "gold_text", "gold_type", "found_type"
)  # fmt: skip
CONTEXT_TOKENS = 40


@dataclass(frozen=True, eq=False)
class Mistakes:
    """One row an error. An index into `gold` or `found` is -1 where there is no such entity.

    A wrong entity is a `boundary` error if it overlaps a gold entity of its own type, a `type`
    error if it overlaps only others, and otherwise `spurious`. A gold entity that nothing
    overlaps is `missed`. `type` is the gold entity's, where there is one.
    """

    gold: Spans
    found: Spans
    gold_index: Integers
    found_index: Integers
    kind: Integers
    type: Integers

    def counts(self) -> dict[str, list[Any]]:
        """The columns type, kind and count, with the type `all` first."""
        table = np.zeros((len(self.gold.types), len(KINDS)), np.int64)
        np.add.at(table, (self.type, self.kind), 1)
        names = ("all", *self.gold.types)
        return {
            "type": [name for name in names for _ in KINDS],
            "kind": list(KINDS * len(names)),
            "count": np.vstack([table.sum(axis=0), table]).ravel().tolist(),
        }

    def examples(self, corpus: Corpus, limit: int = 10) -> dict[str, list[Any]]:
        """`EXAMPLE_COLUMNS` for up to `limit` errors of each type and kind, evenly spread."""
        group = self.type * len(KINDS) + self.kind
        rows = []
        for members in (np.flatnonzero(group == each) for each in np.unique(group)):
            shown = min(limit, len(members))
            chosen = members[np.arange(shown) * len(members) // shown]
            rows += [self._example(corpus, row) for row in chosen.tolist()]
        return {name: [row[i] for row in rows] for i, name in enumerate(EXAMPLE_COLUMNS)}

    def _example(self, corpus: Corpus, row: int) -> tuple[str, ...]:
        def words(start: int, end: int) -> str:
            return " ".join(corpus.words.values[i] for i in corpus.words.ids[start:end])

        def entity(spans: Spans, i: int) -> tuple[int, int, str]:
            return (
                (0, 0, "") if i < 0 else (spans.start[i], spans.end[i], spans.types[spans.type[i]])
            )

        gold = entity(self.gold, self.gold_index[row])
        found = entity(self.found, self.found_index[row])
        start, end, _ = found if self.found_index[row] >= 0 else gold
        sentence = corpus.sentence_of[start]
        first, last = corpus.sentence_starts[sentence : sentence + 2]
        return (
            self.gold.types[self.type[row]],
            KINDS[self.kind[row]],
            corpus.document_ids[corpus.document_of[start]],
            words(max(first, start - CONTEXT_TOKENS), start),
            words(start, end),
            words(end, min(last, end + CONTEXT_TOKENS)),
            words(*gold[:2]),
            gold[2],
            found[2],
        )


def find_mistakes(gold: Spans, found: Spans) -> Mistakes:
    """Every wrong entity in `found`, then every gold entity that it missed altogether."""
    types = shared_types([gold, found])
    gold, found = gold.with_types(types), found.with_types(types)
    wrong = np.flatnonzero(~found.found_in(gold))
    missed = np.flatnonzero(_first_overlap(gold, found) < 0)
    # Moving each type to a stretch of its own leaves only the overlaps within a type.
    stretch = max(gold.end.max(initial=0), found.end.max(initial=0))
    by_type = np.argsort(gold.type, kind="stable")
    apart = _first_overlap(_apart(found.take(wrong), stretch), _apart(gold.take(by_type), stretch))
    same_type = np.append(by_type, -1)[apart]
    partner = np.where(same_type >= 0, same_type, _first_overlap(found.take(wrong), gold))
    kind = np.select(
        [same_type >= 0, partner >= 0],
        [KINDS.index("boundary"), KINDS.index("type")],
        KINDS.index("spurious"),
    )
    wrong_type = np.where(partner >= 0, np.append(gold.type, 0)[partner], found.type[wrong])
    return Mistakes(
        gold,
        found,
        np.concatenate([partner, missed]),
        np.concatenate([wrong, np.full(len(missed), -1)]),
        np.concatenate([kind, np.full(len(missed), KINDS.index("missed"))]),
        np.concatenate([wrong_type, gold.type[missed]]),
    )


def _first_overlap(spans: Spans, other: Spans) -> Integers:
    """For each span, the first of the sorted `other` that shares a token with it, or -1."""
    first = np.searchsorted(other.end, spans.start, "right")
    return np.where(first < np.searchsorted(other.start, spans.end), first, -1)


def _apart(spans: Spans, stretch: int) -> Spans:
    shift = spans.type * stretch
    return Spans(spans.start + shift, spans.end + shift, spans.type, spans.types)
