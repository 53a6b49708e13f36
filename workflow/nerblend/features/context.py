"""Columns that depend on a token's sentence or document."""

from collections.abc import Callable

import numpy as np

from nerblend.corpus import Column, Corpus, Integers
from nerblend.features.abbreviations import definitions
from nerblend.features.words import pooled


def _brackets(corpus: Corpus) -> Column:
    """Whether a token is inside brackets."""
    steps = {"(": 1, "[": 1, ")": -1, "]": -1}
    step = np.array([steps.get(word, 0) for word in corpus.words.values], int)[corpus.words.ids]
    depth = np.cumsum(step) - step
    inside = depth > depth[corpus.sentence_starts[corpus.sentence_of]]
    return Column(("", "inside"), inside.astype(np.int32))


def _defining(corpus: Corpus) -> Column:
    """A token's place in the definition of an abbreviation."""
    long, short = definitions(corpus)
    ids = np.zeros(len(corpus), np.int32)
    for role, tokens in enumerate((long.tokens(), long.end - 1, long.start, short.tokens()), 1):
        ids[tokens] = role
    return Column(("", "long", "last", "first", "short"), ids)


def _in_document(corpus: Corpus) -> Integers:
    """A number for each token that it shares with the same word elsewhere in its document."""
    keys = corpus.document_of * np.int64(len(corpus.words.values)) + corpus.words.ids
    return np.unique(keys, return_inverse=True)[1]


def _expansion(corpus: Corpus) -> Column:
    """The last word of what an abbreviation stands for, wherever its document uses it."""
    long, short = definitions(corpus)
    single = short.end - short.start == 1
    group, lower = _in_document(corpus), corpus.words.map(str.lower)
    last_word = np.full(len(corpus), len(lower.values))
    last_word[group[short.start[single]]] = lower.ids[long.end[single] - 1]
    return Column((*lower.values, ""), last_word[group])


def _followers(corpus: Corpus) -> Column:
    """For a word that looks like a symbol, every word that follows it in its document."""
    symbolic = np.array([_is_symbol(word) for word in corpus.words.values], bool)[corpus.words.ids]
    tokens, group = (
        np.flatnonzero(symbolic[:-1] & (np.diff(corpus.sentence_of) == 0)),
        _in_document(corpus),
    )
    return pooled(corpus.words.map(str.lower).take(tokens + 1), group[tokens], len(corpus)).take(
        group
    )


def _is_symbol(word: str) -> bool:
    if any(map(str.isdigit, word)):
        return any(map(str.isalpha, word))
    return word[1:] != word[1:].lower()


CONTEXT: dict[str, Callable[[Corpus], Column]] = {
    "brackets": _brackets,
    "defining": _defining,
    "expansion": _expansion,
    "followers": _followers,
}
