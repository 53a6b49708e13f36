"""The spans that may be entities, and what the evidence about them is drawn from."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerblend.corpus import Column, Corpus, Integers, Spans
from nerblend.features.agreement import folded, joined, name_numbers, repeats
from nerblend.taggers.document.memory import NAME_TYPES, USES, Memory
from nerblend.taggers.shares import Shares

POSSIBLE = 0.01  # the CRF proposes each span that is more probable than this
REPEATED = 0.15  # and, above this, the name's other mentions in the document
USUAL = 0.3  # a training name is proposed if it had one type in this share of its uses


@dataclass(frozen=True, eq=False)
class Candidates:
    corpus: Corpus
    shares: Shares
    memory: Memory
    spans: Spans

    @classmethod
    def gather(
        cls,
        corpus: Corpus,
        shares: Shares,
        memory: Memory,
        types: tuple[str, ...],
        evidence: Collection[str],
    ) -> "Candidates":
        spans, probability = shares.candidates(types, POSSIBLE)
        parts = [spans]
        if "document" in evidence:
            parts.append(repeats(corpus, spans.take(probability > REPEATED)))
        if "training" in evidence:
            found, name = memory.lexicon.occurrences(corpus, corpus.words.map(folded))
            by_type = memory.name_counts[:, NAME_TYPES:]
            usual = by_type.max(axis=1) > USUAL * memory.name_counts[:, USES]
            typed = Spans(found.start, found.end, by_type.argmax(axis=1)[name], types)
            parts.append(typed.take(usual[name]))
        every = joined(*parts).with_types(types)
        first = np.unique(groups(every.start, every.end, every.type), return_index=True)[1]
        return cls(corpus, shares, memory, every.take(first))

    @cached_property
    def words(self) -> Column:
        return self.corpus.words.map(folded)

    @cached_property
    def probability(self) -> np.ndarray:
        return self.shares.probability(self.spans)

    @cached_property
    def any_type(self) -> np.ndarray:
        """The probability that a candidate's tokens are an entity of some proposed type."""
        place = groups(self.spans.start, self.spans.end)
        return np.bincount(place, self.probability)[place]

    @cached_property
    def names(self) -> Integers:
        """A number that candidates share if they have one name, type and document."""
        return groups(name_numbers(self.corpus, self.spans), self.spans.type)

    @cached_property
    def sizes(self) -> Integers:
        return self.spans.end - self.spans.start

    @cached_property
    def cells(self) -> tuple[Integers, Integers]:
        """The tokens of each candidate in turn, and its type beside each."""
        return self.spans.tokens(), np.repeat(self.spans.type, self.sizes)

    def beside(self, token: Integers, values: np.ndarray) -> np.ndarray:
        """`values`, but NaN where `token` is not in the candidate's sentence."""
        sentence = self.corpus.sentence_of[self.spans.start]
        first, end = self.corpus.sentence_starts[[sentence, sentence + 1]]
        return np.where((first <= token) & (token < end), values, np.nan)


def groups(*keys: Integers) -> Integers:
    """A number for each row, in the order of the keys, and equal where all of them are."""
    number = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        number = np.unique(number * (int(key.max(initial=0)) + 1) + key, return_inverse=True)[1]
    return number
