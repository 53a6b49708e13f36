"""Errors by kind, and examples of them in their sentences."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nerblend.corpus import Corpus, Integers, Mentions, shared_types
from nerblend.evaluation.columns import EXAMPLE_COLUMNS
from nerblend.evaluation.scores import TOTAL

KINDS = ("boundary", "type", "missed", "spurious")
CONTEXT_TOKENS = 40


@dataclass(frozen=True, eq=False)
class Mistakes:
    """One row an error. An index into `gold` or `found` is -1 where there is no such entity.

    A wrong entity is a `boundary` error if it overlaps a gold entity of its own type, a `type`
    error if it overlaps only others, and otherwise `spurious`. A gold entity that was not
    found, and that no wrong one overlaps, is `missed`. `type` is the gold entity's, if any.
    """

    gold: Mentions
    found: Mentions
    gold_index: Integers
    found_index: Integers
    kind: Integers
    type: Integers

    def counts(self) -> dict[str, list[Any]]:
        """The columns type, kind and count, with the type `all` first."""
        table = np.zeros((len(self.gold.types), len(KINDS)), np.int64)
        np.add.at(table, (self.type, self.kind), 1)
        names = (TOTAL, *self.gold.types)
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
            return " ".join(corpus.characters[start:end].split())

        def entity(spans: Mentions, i: int) -> tuple[int, int, str]:
            return (
                (0, 0, "") if i < 0 else (spans.start[i], spans.end[i], spans.types[spans.type[i]])
            )

        gold = entity(self.gold, self.gold_index[row])
        found = entity(self.found, self.found_index[row])
        start, end, _ = found if self.found_index[row] >= 0 else gold
        document = int(corpus.document_at(np.array(start)))
        lowest, highest = corpus.document_starts[document : document + 2] - [0, 1]
        first = np.clip(np.searchsorted(corpus.edges[:, 1], start, "right"), lowest, highest)
        last = np.clip(np.searchsorted(corpus.edges[:, 0], end) - 1, lowest, highest)
        first = max(first - CONTEXT_TOKENS, corpus.sentence_starts[corpus.sentence_of[first]])
        last = min(last + CONTEXT_TOKENS, corpus.sentence_starts[corpus.sentence_of[last] + 1] - 1)
        return (
            self.gold.types[self.type[row]],
            KINDS[self.kind[row]],
            corpus.document_ids[document],
            words(corpus.edges[first, 0], start),
            words(start, end),
            words(end, corpus.edges[last, 1]),
            words(*gold[:2]),
            gold[2],
            found[2],
        )


def find_mistakes(gold: Mentions, found: Mentions) -> Mistakes:
    """Every wrong entity in `found`, then every gold entity that it missed altogether."""
    types = shared_types([gold, found])
    gold, found = gold.with_types(types).distinct(), found.with_types(types).distinct()
    wrong = np.flatnonzero(~found.found_in(gold))
    missed = np.flatnonzero(~gold.found_in(found) & (gold.first_overlap(found.take(wrong)) < 0))
    same_type = found.take(wrong).first_overlap(gold, same_type=True)
    partner = np.where(same_type >= 0, same_type, found.take(wrong).first_overlap(gold))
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
