"""A hidden Markov model over words and tags, smoothed by Witten-Bell interpolation.

A token w with tag t has the probability P(t | s, w1, w2) P(w | t, s, w1), where w1 and w2 are
the two tokens before it, and s is the previous tag with B folded into I.
"""

import re
from typing import Self

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from nerblend import chain
from nerblend.archive import State
from nerblend.corpus import Corpus, Integers, Scheme, Spans
from nerblend.taggers.base import Tagger, TaggerSettings, scheme_for, stored_scheme

# A word belongs to the first class that it fits.
CLASSES = [
    re.compile(pattern)
    for pattern in (
        r"\d",
        r"\d\d",
        r"\d{3}",
        r"\d{4}",
        r"\d+",
        r"[A-Z]{2,}\d[A-Z\d]*",
        r"(?=.*\d)[^\W_]+",
        r"(?=.*\d).*-.*",
        r"(?=.*\d).*/.*",
        r"(?=.*\d).*,.*",
        r"(?=.*\d).*\..*",
        r"[A-Z]",
        r"[a-z]",
        r"[A-Z]+",
        r"[a-z]+",
        r"[A-Z][a-z]+",
        r"[^\W_]+",
        r"[\W_]+",
        r"[a-z]+(-[a-z]+)+",
        r".*-.*",
        r"(?s).*",
    )
]
BOUNDARY = len(CLASSES)  # the symbols are the classes, then this, then the words
UNKNOWN_TOKEN = 1e-6
BLOCK = 1_000_000  # about this many pairs of a token and an edge are decoded together


class HmmSettings(TaggerSettings):
    rare_below: int = Field(8, ge=1)
    smoothing: float = Field(4.0, gt=0)


class _Counts:
    """Counts by some symbols of context, and by a cell that stands for a pair (s, t)."""

    def __init__(self, keys: Integers, cell: Integers, amount: np.ndarray, cells: int) -> None:
        self.keys, row = np.unique(keys, return_inverse=True)
        self.table = csr_array((amount.astype(float), (row, cell)), (len(self.keys) + 1, cells))

    def at(self, keys: Integers) -> np.ndarray:
        row = np.searchsorted(self.keys, keys)
        return self.table[np.where(np.append(self.keys, -1)[row] == keys, row, -1)].toarray()


class Hmm(Tagger):
    settings: HmmSettings
    scheme: Scheme
    words: list[str]
    events: np.ndarray  # rows of w2, w1, w, the cell of (s, t), and a count

    def fit(self, corpus: Corpus, spans: Spans) -> Self:
        self.scheme, self.words = scheme_for("iob2", spans), list(corpus.words.values)
        tags = self.scheme.encode(spans, len(corpus))
        cell = _before(self.scheme.type_of[tags] + 1, corpus, 0) * len(self.scheme) + tags
        symbols = BOUNDARY + 1 + np.arange(len(self.words))
        rare = np.bincount(corpus.words.ids, minlength=len(symbols)) < self.settings.rare_below
        classed = np.where(rare, [_word_class(word) for word in self.words], symbols)
        events = np.hstack([[*_contexts(each, corpus), cell] for each in (symbols, classed)])
        events = events[:, np.lexsort(events)]
        first = np.flatnonzero(np.diff(events, prepend=-1).any(axis=0))
        self.events = np.vstack([events[:, first], np.diff(first, append=events.shape[1])]).astype(
            np.int32
        )
        return self

    def predict(self, corpus: Corpus) -> Spans:
        known = {word: BOUNDARY + 1 + number for number, word in enumerate(self.words)}
        symbols = [known.get(word) or _word_class(word) for word in corpus.words.values]
        contexts = np.array(_contexts(np.array(symbols, np.int64), corpus))
        lattice, factors = chain.Lattice.pairwise(self.scheme.legal), Factors(self)
        previous, tag = (
            self.scheme.type_of[lattice.history[:, 1].clip(min=0)] + 1,
            lattice.history[:, 2],
        )
        starts, tags = corpus.sentence_starts, np.zeros(len(corpus), np.int32)
        cuts = np.flatnonzero(np.diff(starts[:-1] * lattice.edges // BLOCK)) + 1
        for block in np.split(np.arange(len(starts) - 1), cuts):
            if len(block):
                bounds = starts[block[0] : block[-1] + 2]
                tokens = slice(bounds[0], bounds[-1])
                joint = factors.tag(*contexts[:2, tokens]) * factors.token(*contexts[1:, tokens])
                scores = chain.Scores.dense(np.log(joint[:, previous, tag]))
                tags[tokens] = chain.viterbi(
                    lattice, np.zeros(lattice.edges), scores, bounds - bounds[0]
                )
        return self.scheme.decode(tags, starts)

    def state(self) -> State:
        values = {
            "settings": self.settings.model_dump(),
            "types": self.scheme.types,
            "words": self.words,
        }
        return State(values, {"events": self.events})

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = cls(HmmSettings.parse(state.values["settings"]))
        tagger.scheme, tagger.words = stored_scheme("iob2", state), list(state.strings("words"))
        tagger.events = state.numbers("events", 5, None, kinds="i")
        symbols, cells = BOUNDARY + 1 + len(tagger.words), len(tagger.scheme.types) + 1
        limits = [symbols, symbols, symbols, cells * len(tagger.scheme)]
        if tagger.events.min() < 0 or (tagger.events[:4].max(axis=1) >= limits).any():
            raise ValueError("its counts are of words or labels that it does not have")
        return tagger


class Factors:
    """The two smoothed factors of a fitted model, each as an array [token, s, t]."""

    def __init__(self, hmm: Hmm) -> None:
        w2, w1, w, cell, amount = hmm.events.astype(np.int64)
        self.smoothing = hmm.settings.smoothing
        self.shape = (-1, len(hmm.scheme.types) + 1, len(hmm.scheme))
        cells = self.shape[1] * self.shape[2]
        self.after_two, self.after_one, self.pair, self.word = (
            _Counts(keys, cell, amount, cells) for keys in (w2 << 32 | w1, w1, w1 << 32 | w, w)
        )
        pairs, words = self.pair.table.tocoo(), self.word.table.tocoo()
        self.kinds_after_one = _Counts(
            self.pair.keys[pairs.row] >> 32, pairs.col, np.ones(pairs.nnz), cells
        )
        self.total = np.bincount(cell, amount, cells).reshape(self.shape)
        self.kinds = np.bincount(words.col, minlength=cells).reshape(self.shape)
        tags = self.shape[2]
        word_tags = np.unique(words.row.astype(np.int64) * tags + words.col % tags)
        self.kinds_by_tag = np.bincount(word_tags % tags, minlength=tags)
        self.legal = hmm.scheme.legal[hmm.scheme.has_role("OI")]

    def tag(self, w2: Integers, w1: Integers) -> np.ndarray:
        added = (self.total + 1) * self.legal
        share = added / added.sum(axis=2, keepdims=True)
        for found in (self.after_one.at(w1), self.after_two.at(w2 << 32 | w1)):
            counts = found.reshape(self.shape)
            seen, kinds = counts.sum(axis=2, keepdims=True), (counts > 0).sum(axis=2, keepdims=True)
            share = self._mixed(counts, seen, kinds, share)
        return share

    def token(self, w1: Integers, w: Integers) -> np.ndarray:
        counts = self.word.at(w).reshape(self.shape)
        by_tag = (each.sum(axis=1, keepdims=True) for each in (counts, self.total))
        share = self._mixed(next(by_tag), next(by_tag), self.kinds_by_tag, np.array(UNKNOWN_TOKEN))
        share = self._mixed(counts, self.total, self.kinds, share)
        found = (self.pair.at(w1 << 32 | w), self.after_one.at(w1), self.kinds_after_one.at(w1))
        counts, seen, kinds = (each.reshape(self.shape) for each in found)
        return self._mixed(counts, seen, kinds, share)

    def _mixed(
        self, counts: np.ndarray, seen: np.ndarray, kinds: np.ndarray, fallback: np.ndarray
    ) -> np.ndarray:
        """L counts / seen + (1 - L) fallback, with L = seen / (seen + smoothing kinds)."""
        reserve = self.smoothing * np.maximum(kinds, 1)
        return (counts + reserve * fallback) / (seen + reserve)


def _word_class(word: str) -> int:
    return next(number for number, pattern in enumerate(CLASSES) if pattern.fullmatch(word))


def _before(values: Integers, corpus: Corpus, at_start: int) -> Integers:
    shifted = np.roll(values, 1)
    shifted[corpus.sentence_starts[:-1]] = at_start
    return shifted


def _contexts(symbols: Integers, corpus: Corpus) -> tuple[Integers, Integers, Integers]:
    """Each token's w2, w1 and w, given a symbol for each word of the vocabulary."""
    w = symbols[corpus.words.ids]
    w1 = _before(w, corpus, BOUNDARY)
    return _before(w1, corpus, BOUNDARY), w1, w
