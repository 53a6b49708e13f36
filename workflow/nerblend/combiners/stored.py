"""A corpus's tokens and its entities as the arrays and JSON of an archive."""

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
    words = Column(tuple(state.values["vocabulary"]), state.arrays["words"])
    starts = state.arrays["sentences"], state.arrays["documents"]
    return Corpus(words, *starts, tuple(state.values["ids"]))


def spans_state(spans: Spans) -> State:
    return State(
        {"types": spans.types}, {"start": spans.start, "end": spans.end, "type": spans.type}
    )


def spans_from(state: State) -> Spans:
    return Spans(**state.arrays, types=tuple(state.values["types"]))
