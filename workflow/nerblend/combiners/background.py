"""A labelled training corpus that a combiner may consult, such as the one its systems saw."""

import logging
from dataclasses import dataclass

import numpy as np

from nerblend.archive import State
from nerblend.combiners.stored import corpus_from, corpus_state, spans_from, spans_state
from nerblend.corpus import Corpus, Spans
from nerblend.corpus.overlap import shared_documents

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Background:
    corpus: Corpus
    spans: Spans

    @classmethod
    def learn(cls, corpus: Corpus, spans: Spans, exclude: Corpus) -> "Background":
        """Keep all but the documents that are also in `exclude`, the text to be combined."""
        keep = ~shared_documents(corpus, exclude)[corpus.document_of]
        if shared := np.count_nonzero(~keep[corpus.document_starts[:-1]]):
            log.info("Training documents that are also in the text, left out: %d", shared)
        return cls(corpus.subset(keep), spans.subset(keep))

    def state(self) -> State:
        return State.nest({}, {"text": corpus_state(self.corpus), "spans": spans_state(self.spans)})

    @classmethod
    def restored(cls, state: State) -> "Background":
        corpus = corpus_from(state.part("text"))
        return cls(corpus, spans_from(state.part("spans"), len(corpus)))
