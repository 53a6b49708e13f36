"""The phrases of a text that might be names."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Integers, Spans
from nerblend.noisy.dictionary import SHORT_NAME, Dictionary, stem, type_numbers
from nerblend.noisy.matched import MatchedText
from nerblend.noisy.matching import among, is_balanced, letters, name_key, untyped

UNLISTED = -2  # in place of a type number
MAX_TOKENS = 5
COMMON = 1 / 1500  # of all tokens
RARE_IN_NAMES = 0.25  # a word's frequency in the dictionary, relative to that in the text


@dataclass(frozen=True, eq=False)
class Phrases:
    """Each occurrence of a phrase is one of `spans`, and a row of `text`.

    Regular phrases are single words, and the short runs of tokens that hold no delimiter. The
    others are here only because they match a name or define an abbreviation.
    """

    corpus: Corpus
    words: Column  # each token's stem
    is_delimiter: Flags  # for each distinct stem: punctuation, or common but seldom in a name
    spans: Spans
    text: Column
    listed_as: Integers  # for each distinct phrase: its type number, UNKNOWN or UNLISTED
    is_regular: Flags  # for each distinct phrase

    @classmethod
    def of(cls, text: MatchedText, dictionary: Dictionary) -> "Phrases":
        corpus, matches, defined = text.corpus, text.matches, text.abbreviations
        words, width = corpus.words.map(plain_form), np.int64(len(corpus) + 1)
        is_word = np.array([bool(letters(word)) for word in words.values], bool)
        is_delimiter = _delimiters(words, is_word, dictionary)
        runs = _runs(corpus, is_word[words.ids], is_delimiter[words.ids])
        parts = (runs, matches.spans, defined.long)
        places = np.unique(np.concatenate([part.start * width + part.end for part in parts]))
        spans = untyped(places // width, places % width)
        listed_as = np.full(len(spans), UNLISTED)
        listed_as[np.searchsorted(places, matches.spans.start * width + matches.spans.end)] = (
            type_numbers(matches)
        )
        owner = np.append(matches.longest().spans.owners(len(corpus)), -1)
        splits_a_match = (owner >= 0) & (owner == np.roll(owner, 1))
        keep = ~splits_a_match[spans.start] & ~splits_a_match[spans.end]
        keep &= is_balanced(corpus, spans) & ~defined.spans_a_definition(spans)
        spans = spans.take(keep)
        phrases = Column.of(spans.strings(words))
        by_phrase = np.full(len(phrases.values), UNLISTED)
        np.maximum.at(by_phrase, phrases.ids, listed_as[keep])
        is_regular = np.bincount(phrases.ids, among(spans, runs)) > 0
        return cls(corpus, words, is_delimiter, spans, phrases, by_phrase, is_regular)

    def __len__(self) -> int:
        return len(self.text.values)

    @cached_property
    def examples(self) -> Spans:
        """The first occurrence of each phrase."""
        return self.spans.take(np.unique(self.text.ids, return_index=True)[1])

    @cached_property
    def uses(self) -> Integers:
        return np.bincount(self.text.ids)

    @cached_property
    def documents(self) -> Integers:
        """How many documents use each phrase."""
        document = self.corpus.document_of[self.spans.start].astype(np.int64)
        return np.bincount(np.unique(document * len(self) + self.text.ids) % len(self))

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each phrase, the mean of a value over its occurrences."""
        return np.bincount(self.text.ids, values) / self.uses

    def neighbour(self, tokens: Integers, step: int) -> Integers:
        """The stem `step` places from each token, or one past the last outside its sentence."""
        sentence, place = np.append(self.corpus.sentence_of, -1), tokens + step
        place = np.where((place >= 0) & (place < len(self.corpus)), place, -1)
        inside = sentence[place] == sentence[tokens]
        return np.where(inside, self.words.ids[place], len(self.words.values)).astype(np.int64)


def plain_form(word: str) -> str:
    """The stem in small letters, unless it is a short abbreviation."""
    word = stem(word)
    return word if 1 < len(word) <= SHORT_NAME and not word[1:].islower() else word.lower()


def _delimiters(words: Column, is_word: Flags, dictionary: Dictionary) -> Flags:
    in_names = dictionary.inner.copy()
    for (word, _), count in dictionary.last.items():
        in_names[word] += count
    named = np.array([in_names[name_key(word)] for word in words.values]) / in_names.total()
    uses = np.bincount(words.ids)
    frequency = uses / len(words)
    is_prose = np.array([word.isalpha() and word.islower() for word in words.values], bool)
    joins = np.array([word in "-/'" for word in words.values], bool)
    is_common = (frequency > COMMON) & (uses >= MAX_TOKENS)
    return is_prose & is_common & (named < RARE_IN_NAMES * frequency) | ~is_word & ~joins


def _runs(corpus: Corpus, is_word: Flags, is_delimiter: Flags) -> Spans:
    """The regular phrases. They start and end with a word, within one sentence."""
    before = np.append(0, np.cumsum(is_delimiter))
    starts, ends = [], []
    for size in range(1, MAX_TOKENS + 1):
        start = np.arange(len(corpus) - size + 1)
        last = start + size - 1
        keep = is_word[start] & is_word[last]
        if size > 1:
            keep &= corpus.sentence_of[start] == corpus.sentence_of[last]
            keep &= before[last + 1] == before[start]
        starts.append(start[keep])
        ends.append(last[keep] + 1)
    return untyped(np.concatenate(starts), np.concatenate(ends))
