"""Mentions of one name within a document, where a name is taken to mean one thing."""

import numpy as np

from nerblend.corpus import Column, Corpus, Integers, Spans, ranges
from nerblend.features.abbreviations import definitions
from nerblend.features.lexicon import Lexicon

LONGEST_SYMBOL = 5


def folded(word: str) -> str:
    """`Tumors` is `tumor` and `NSAIDs` is `NSAID`, but `WAS` is not `was`."""
    if len(word) > 3 or (len(word) == 3 and word[:2].isupper()):
        word = word.removesuffix("s")
    return word if word.isupper() and len(word) <= LONGEST_SYMBOL else word.lower()


def phrase_numbers(corpus: Corpus, spans: Spans) -> Integers:
    """A number for each span, equal where the document and the `folded` words are."""
    phrases = Column.of(spans.strings(corpus.words.map(folded)))
    keys = corpus.document_of[spans.start] * np.int64(len(phrases.values)) + phrases.ids
    return np.unique(keys, return_inverse=True)[1]


def name_numbers(corpus: Corpus, spans: Spans) -> Integers:
    """As `phrase_numbers`, but an abbreviation has the number of its long form."""
    long, short = definitions(corpus)
    numbers = phrase_numbers(corpus, joined(spans, long, short))
    own, of_long, of_short = np.split(numbers, [len(spans), len(spans) + len(long)])
    name = np.arange(len(numbers))
    name[of_short[::-1]] = of_long[::-1]
    return name[own]


def occurrences(corpus: Corpus, spans: Spans) -> Spans:
    """Every place in its own document where the words of a span occur. They have no type."""
    words = corpus.words.map(folded)
    phrases = dict.fromkeys(spans.strings(words))
    found, _ = Lexicon(phrase.split(" ") for phrase in phrases).occurrences(corpus, words)
    numbers = phrase_numbers(corpus, joined(spans, found))
    return found.take(np.isin(numbers[len(spans) :], numbers[: len(spans)]))


def repeats(corpus: Corpus, spans: Spans) -> Spans:
    """Every mention of the name of a span, its short and long forms included, with its type.

    The spans themselves are among them. They may overlap; a name that has several types in
    `spans` is given once with each.
    """
    found = occurrences(corpus, joined(spans, *definitions(corpus)))
    own, other = np.split(name_numbers(corpus, joined(spans, found)), [len(spans)])
    names, kinds = np.unique(np.array([own, spans.type]), axis=1)
    first, last = np.searchsorted(names, other), np.searchsorted(names, other, "right")
    found = found.take(np.repeat(np.arange(len(found)), last - first))
    return Spans(found.start, found.end, kinds[ranges(first, last)], spans.types)


def joined(*parts: Spans) -> Spans:
    """Spans of one corpus, one list after another."""
    return Spans.concatenate(parts, [0] * len(parts))
