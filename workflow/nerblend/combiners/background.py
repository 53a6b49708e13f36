"""A labelled training corpus that a combiner may consult, such as the one its systems saw."""

import logging
from dataclasses import dataclass

import numpy as np

from nerblend.archive import State
from nerblend.combiners.stored import corpus_from, corpus_state, spans_from, spans_state
from nerblend.corpus import Corpus, Flags, Spans

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Background:
    corpus: Corpus
    spans: Spans

    @classmethod
    def learn(cls, corpus: Corpus, spans: Spans, exclude: Corpus) -> "Background":
        """Keep all but the documents that are also in `exclude`, the text to be combined."""
        keep = ~shared_documents(corpus, exclude)
        if shared := np.count_nonzero(~keep[corpus.document_starts[:-1]]):
            log.info("Training documents that are also in the text, left out: %d", shared)
        return cls(corpus.subset(keep), spans.subset(keep))

    def state(self) -> State:
        return State.nest({}, {"text": corpus_state(self.corpus), "spans": spans_state(self.spans)})

    @classmethod
    def restored(cls, state: State) -> "Background":
        return cls(corpus_from(state.part("text")), spans_from(state.part("spans")))


def shared_documents(corpus: Corpus, other: Corpus) -> Flags:
    """For each token, whether `other` has its document too.

    That is so if the two have the same id and share a sentence, or if `other` has the sentences
    that hold most of its tokens. An id alone may be just a position, and texts get re-tokenised.
    """
    theirs, ours = _sentences(other), _sentences(corpus)
    with_id, texts = set(theirs), {text for _, text in theirs}
    document = corpus.document_of[corpus.sentence_starts[:-1]]
    same_id = np.bincount(document, [sentence in with_id for sentence in ours]) > 0
    repeated = np.diff(corpus.sentence_starts) * [text in texts for _, text in ours]
    same_text = np.bincount(document, repeated) > np.diff(corpus.document_starts) / 2
    return (same_id | same_text)[corpus.document_of]


def _sentences(corpus: Corpus) -> list[tuple[str, str]]:
    documents = corpus.document_of[corpus.sentence_starts[:-1]].tolist()
    texts = map("".join, corpus.sentences())
    return [(corpus.document_ids[i], text) for i, text in zip(documents, texts, strict=True)]
