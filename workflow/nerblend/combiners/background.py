"""A labelled training corpus that a combiner may consult, such as the one its systems saw."""

import logging
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nerblend.archive import State
from nerblend.combiners.stored import corpus_from, corpus_state, spans_from, spans_state
from nerblend.corpus import Corpus, Spans
from nerblend.corpus.overlap import shared_documents
from nerblend.taggers.defaults import DEFAULT_TAGGER, bundled_taggers

if TYPE_CHECKING:
    from nerblend.taggers.document.tagger import DocumentTagger

MOST_TYPES = 64  # with more, the tagger would take too long to train

log = logging.getLogger(__name__)


class Opinion(NamedTuple):
    """The spans that a tagger thinks may be entities, and the probability of each."""

    spans: Spans
    probability: np.ndarray

    def state(self) -> State:
        spans = spans_state(self.spans)
        return State(spans.values, spans.arrays | {"probability": self.probability})

    @classmethod
    def restored(cls, state: State) -> "Opinion":
        spans = spans_from(state)
        return cls(spans, state.numbers("probability", len(spans)))


@dataclass(eq=False)
class Background:
    """Its `tagger` is the default one. That is trained when an opinion is first asked for."""

    corpus: Corpus
    spans: Spans
    tagger: "DocumentTagger | None" = None
    opinions: WeakKeyDictionary[Corpus, Opinion] = field(default_factory=WeakKeyDictionary)

    @classmethod
    def learn(cls, corpus: Corpus, spans: Spans, exclude: Corpus) -> "Background":
        """Keep all but the documents that are also in `exclude`, the text to be combined."""
        keep = ~shared_documents(corpus, exclude)[corpus.document_of]
        if shared := np.count_nonzero(~keep[corpus.document_starts[:-1]]):
            log.info("Training documents that are also in the text, left out: %d", shared)
        return cls(corpus.subset(keep), spans.subset(keep))

    def opinion(self, text: Corpus, threads: int = 1) -> Opinion:
        """What the tagger makes of `text`. Its types are those that the training corpus has."""
        if text not in self.opinions:
            self.train(threads)
            if self.tagger is None:
                return Opinion(Spans.of([]), np.zeros(0))
            self.opinions[text] = Opinion(*self.tagger.possible_entities(text))
        return self.opinions[text]

    def train(self, threads: int = 1) -> None:
        """Train the tagger, unless that is done, or there are no types or too many."""
        spans = self.spans.with_types(self.spans.used_types())
        if self.tagger is None and 0 < len(spans.types) <= MOST_TYPES:
            log.info("Training a tagger on the %s training entities.", f"{len(spans):,}")
            self.tagger = _default_tagger(threads).fit(self.corpus, spans)

    def state(self, tagger: bool = True) -> State:
        parts = {"text": corpus_state(self.corpus), "spans": spans_state(self.spans)}
        parts |= {"tagger": self.tagger.state()} if tagger and self.tagger else {}
        return State.nest({}, parts)

    @classmethod
    def restored(cls, state: State) -> "Background":
        corpus = corpus_from(state.part("text"))
        restored = cls(corpus, spans_from(state.part("spans"), len(corpus)))
        if "tagger" in state.values:
            from nerblend.taggers.document.tagger import DocumentTagger

            restored.tagger = DocumentTagger.restore(state.part("tagger"))
        return restored


def _default_tagger(threads: int) -> "DocumentTagger":
    from nerblend.taggers.document.tagger import DocumentTagger

    settings = bundled_taggers()[DEFAULT_TAGGER]
    del settings["kind"]
    return DocumentTagger.configure(settings, threads)
