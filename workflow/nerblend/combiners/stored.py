"""A corpus's tokens and its entities as the arrays and JSON of an archive."""

import sys

import numpy as np

from nerblend.archive import State
from nerblend.corpus import Column, Corpus, Spans


def corpus_state(corpus: Corpus) -> State:
    """Words, sentences and documents, without offsets or parses."""
    return State(
        {"vocabulary": corpus.words.values, "ids": corpus.document_ids},
        {
            "words": corpus.words.ids,
            "sentences": corpus.sentence_starts,
            "documents": corpus.document_starts,
        },
    )


def corpus_from(state: State) -> Corpus:
    vocabulary, ids = state.strings("vocabulary"), state.strings("ids")
    words = Column(vocabulary, state.indices("words", len(vocabulary), None))
    sentences = state.numbers("sentences", None, kinds="i")
    documents = state.numbers("documents", len(ids) + 1, kinds="i")
    for starts in (sentences, documents):
        if starts[0] != 0 or starts[-1] != len(words) or (np.diff(starts) <= 0).any():
            raise ValueError("its sentences and documents do not fit its words")
    return Corpus(words, sentences, documents, ids)


def spans_state(spans: Spans) -> State:
    return State(
        {"types": spans.types}, {"start": spans.start, "end": spans.end, "type": spans.type}
    )


def spans_from(state: State, tokens: int = sys.maxsize) -> Spans:
    """`tokens` is the length of the spans' corpus."""
    types, start = state.strings("types"), state.indices("start", tokens, None)
    end = state.indices("end", tokens + 1, len(start))
    if (end <= start).any():
        raise ValueError("an entity ends before it starts")
    return Spans(start, end, state.indices("type", len(types), len(start)), types)
