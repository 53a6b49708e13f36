"""The baseline: label the longest matches of the training set's names."""

from collections import Counter
from typing import Self

import numpy as np

from nerblend.archive import State
from nerblend.corpus import Corpus, Spans
from nerblend.features.lexicon import Lexicon
from nerblend.taggers.base import Tagger, TaggerSettings


class Dictionary(Tagger):
    """Each name takes the type that it had most often."""

    names: list[list[str]]
    name_types: np.ndarray
    types: tuple[str, ...]

    def fit(self, corpus: Corpus, spans: Spans) -> Self:
        words = corpus.words.strings()
        uses = Counter((tuple(words[start:end]), kind) for start, end, kind in spans.triples())
        type_of = dict(use for use, _ in reversed(uses.most_common()))
        self.names, self.types = list(map(list, type_of)), spans.types
        self.name_types = np.array([spans.types.index(kind) for kind in type_of.values()], np.int64)
        return self

    def predict(self, corpus: Corpus) -> Spans:
        found, entry = Lexicon(self.names).longest(corpus)
        return Spans(found.start, found.end, self.name_types[entry], self.types)

    def state(self) -> State:
        return State({"names": self.names, "types": self.types}, {"name_types": self.name_types})

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = cls(TaggerSettings())
        tagger.names, tagger.types = state.values["names"], state.strings("types")
        if not all(name and set(map(type, name)) == {str} for name in tagger.names):
            raise ValueError("its names are not lists of words")
        tagger.name_types = state.indices("name_types", len(tagger.types), len(tagger.names))
        return tagger
