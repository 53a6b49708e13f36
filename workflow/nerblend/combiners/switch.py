"""Vlachos's combination: the HMM's names, except in sentences where it met something new."""

from dataclasses import dataclass

import numpy as np

from nerblend.corpus import Corpus, Flags, Spans


@dataclass(frozen=True)
class Seen:
    """The exact strings that training data labelled as names, and the tokens it left outside."""

    names: frozenset[str]
    others: frozenset[str]

    @classmethod
    def of(cls, corpus: Corpus, spans: Spans) -> "Seen":
        outside = corpus.words.take(spans.owners(len(corpus)) < 0)
        return cls(frozenset(spans.strings(corpus.words)), frozenset(outside.values))

    def as_name(self, corpus: Corpus, spans: Spans) -> Flags:
        return np.array([name in self.names for name in spans.strings(corpus.words)], bool)

    def as_other(self, corpus: Corpus) -> Flags:
        known = np.array([word in self.others for word in corpus.words.values], bool)
        return known[corpus.words.ids]


def switch(corpus: Corpus, seen: Seen, hmm: Spans, crf: Spans) -> Spans:
    """`hmm`, but `crf` in each sentence where `hmm` has an unseen name or an unseen O token."""
    is_new = (hmm.owners(len(corpus)) < 0) & ~seen.as_other(corpus)
    is_new[hmm.start[~seen.as_name(corpus, hmm)]] = True
    handed_over = np.bincount(corpus.sentence_of, is_new)[corpus.sentence_of] > 0
    kept, taken = hmm.take(~handed_over[hmm.start]), crf.take(handed_over[crf.start])
    return Spans.of(kept.triples() + taken.triples())
