"""The baseline: label the longest matches of the training set's names, or of a dictionary's."""

import logging
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from nerblend.archive import State
from nerblend.corpus import Corpus, Spans
from nerblend.features.lexicon import Lexicon
from nerblend.noisy import dictionary
from nerblend.noisy.dictionary_files import load_dictionary
from nerblend.taggers.base import Tagger, TaggerSettings

log = logging.getLogger(__name__)


class DictionarySettings(TaggerSettings):
    dictionary: str | None = None  # a file to take the names from, in place of the training set
    type: str | None = None  # if that file is a plain list


class Dictionary(Tagger):
    """A name from the training set takes the type that it had most often."""

    settings: DictionarySettings
    names: list[list[str]]
    name_types: np.ndarray
    types: tuple[str, ...]

    @cached_property
    def given(self) -> dictionary.Dictionary | None:
        file = self.settings.dictionary
        return None if file is None else load_dictionary(Path(file), self.settings.type)

    @property
    def learns(self) -> bool:
        return self.settings.dictionary is None

    def files(self) -> list[Path]:
        return [] if self.settings.dictionary is None else [Path(self.settings.dictionary)]

    def fit(self, corpus: Corpus, spans: Spans) -> Self:
        words = corpus.words.strings()
        uses = Counter((tuple(words[start:end]), kind) for start, end, kind in spans.triples())
        type_of = dict(use for use, _ in reversed(uses.most_common()))
        self.names, self.types = list(map(list, type_of)), spans.types
        self.name_types = np.array([spans.types.index(kind) for kind in type_of.values()], np.int64)
        return self

    def predict(self, corpus: Corpus) -> Spans:
        if self.given:
            if not len(matches := self.given.label(corpus)):
                log.warning("No name of the dictionary occurs in the text.")
            return matches
        found, entry = Lexicon(self.names).longest(corpus)
        return Spans(found.start, found.end, self.name_types[entry], self.types)

    def state(self) -> State:
        if self.given:
            return State({"dictionary": self.given.status, "types": self.given.types}, {})
        return State({"names": self.names, "types": self.types}, {"name_types": self.name_types})

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = cls(DictionarySettings())
        tagger.types = state.strings("types")
        if "dictionary" in state.values:
            tagger.given = dictionary.Dictionary.restore(state.values["dictionary"], tagger.types)
            return tagger
        tagger.names = state.values["names"]
        if not all(name and set(map(type, name)) == {str} for name in tagger.names):
            raise ValueError("its names are not lists of words")
        tagger.name_types = state.indices("name_types", len(tagger.types), len(tagger.names))
        return tagger
