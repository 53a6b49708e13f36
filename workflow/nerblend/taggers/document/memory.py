"""How a training corpus labelled its names and words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerblend.archive import State
from nerblend.corpus import Column, Corpus, Integers, Spans
from nerblend.features.agreement import folded
from nerblend.features.lexicon import Lexicon

# The first columns of the tables. One for each type follows: uses as, or in, such an entity.
USES, OUTSIDE = 0, 1  # of a name: all its uses, and those that are not within one entity
FIRST, LAST, SMALL = 1, 2, 3  # of a word: uses that begin an entity, end one, are in lower case
NAME_TYPES, WORD_TYPES = 2, 4


@dataclass(frozen=True, eq=False)
class Memory:
    """Each table has a row for each `folded` string, and a last row of zeros for any other."""

    names: tuple[str, ...]
    name_counts: np.ndarray
    words: tuple[str, ...]
    word_counts: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, spans: Spans) -> "Memory":
        words, owner = corpus.words.map(folded), spans.owners(len(corpus))
        names = Column.of(spans.strings(words))
        found, name = _lexicon(names.values).occurrences(corpus, words)
        outside = (owner[found.start] < 0) | (owner[found.start] != owner[found.end - 1])
        name_counts = np.zeros((len(names.values) + 1, NAME_TYPES + len(spans.types)), np.int32)
        np.add.at(name_counts[:, USES], name, 1)
        np.add.at(name_counts[:, OUTSIDE], name[outside], 1)
        np.add.at(name_counts, (names.ids, NAME_TYPES + spans.type), 1)

        small = np.array([word.islower() for word in corpus.words.values], bool)[corpus.words.ids]
        word_counts = np.zeros((len(words.values) + 1, WORD_TYPES + len(spans.types)), np.int32)
        np.add.at(word_counts[:, USES], words.ids, 1)
        np.add.at(word_counts[:, FIRST], words.ids[spans.start], 1)
        np.add.at(word_counts[:, LAST], words.ids[spans.end - 1], 1)
        np.add.at(word_counts[:, SMALL], words.ids[small], 1)
        inside = spans.tokens()
        np.add.at(word_counts, (words.ids[inside], WORD_TYPES + spans.type[owner[inside]]), 1)
        return cls(names.values, name_counts, words.values, word_counts)

    @cached_property
    def lexicon(self) -> Lexicon:
        return _lexicon(self.names)

    def name_rows(self, spans: Spans, words: Column) -> Integers:
        return np.array([self._names.get(name, -1) for name in spans.strings(words)], np.int64)

    def word_rows(self, words: Column) -> Integers:
        return np.array([self._words.get(word, -1) for word in words.values], np.int64)[words.ids]

    @cached_property
    def _names(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    @cached_property
    def _words(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def state(self) -> State:
        arrays = {"names": self.name_counts, "words": self.word_counts}
        return State({"names": list(self.names), "words": list(self.words)}, arrays)

    @classmethod
    def restore(cls, state: State, types: int) -> "Memory":
        names, words = state.strings("names"), state.strings("words")
        most = np.iinfo(np.int32).max
        name_counts = state.indices("names", most, len(names) + 1, NAME_TYPES + types)
        word_counts = state.indices("words", most, len(words) + 1, WORD_TYPES + types)
        return cls(names, name_counts, words, word_counts)


def _lexicon(names: tuple[str, ...]) -> Lexicon:
    return Lexicon(name.split(" ") for name in names)
