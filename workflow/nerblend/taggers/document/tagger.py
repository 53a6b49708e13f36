"""Train and apply both stages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self, get_args

import numpy as np
from pydantic import Field, field_validator

from nerblend.archive import State
from nerblend.corpus import Corpus, Flags, Spans
from nerblend.taggers.base import CrfSettings, Tagger, TaggerSettings
from nerblend.taggers.crf import Crf
from nerblend.taggers.document.candidates import Candidates
from nerblend.taggers.document.features import Group
from nerblend.taggers.document.folds import cross_validate, folds_of
from nerblend.taggers.document.memory import Memory
from nerblend.taggers.document.reranker import Reranker
from nerblend.taggers.shares import Shares, likeliest

MOST_TYPES_FOR_BIOEW = 12  # beyond this, IOB2 has half the labels and trains much faster
SMALL_CORPUS = 5000  # with fewer tokens, the CRF needs even the attributes that occur once
BATCH_CELLS = 1 << 20  # tokens times types that are tagged at once


class DocumentSettings(TaggerSettings):
    crf: CrfSettings
    folds: int = Field(4, ge=2, le=20)
    trees: int = Field(150, ge=0)
    evidence: tuple[Group, ...] = get_args(Group)

    @field_validator("crf")
    @classmethod
    def _is_native(cls, crf: CrfSettings) -> CrfSettings:
        if crf.engine != "native":
            raise ValueError("the first stage needs the native engine")
        return crf


class Fold(NamedTuple):
    """A part of the training corpus, and what was learnt from the other parts."""

    corpus: Corpus
    gold: Spans
    shares: Shares
    memory: Memory


class DocumentTagger(Tagger):
    settings: DocumentSettings
    crf: Crf
    memory: Memory
    reranker: Reranker | None

    def fit(self, corpus: Corpus, spans: Spans) -> Self:
        return self.fit_reranker(self.fit_crf(corpus, spans))

    def fit_crf(self, corpus: Corpus, spans: Spans) -> list[Fold]:
        settings, folds = self.settings.crf, folds_of(corpus, self.settings.folds)
        if settings.scheme == "bioew" and len(spans.types) > MOST_TYPES_FOR_BIOEW:
            settings = settings.model_copy(update={"scheme": "iob2"})
        if len(corpus) < SMALL_CORPUS:
            settings = settings.model_copy(update={"min_count": 1})
        self.memory = Memory.of(corpus, spans)
        if len(folds) < 2 or not len(spans):
            self.crf = Crf(settings, self.threads).fit(corpus, spans)
            return []
        self.crf, views = cross_validate(settings, corpus, spans, folds, self.threads)
        memories = (Memory.of(corpus.subset(~fold), spans.subset(~fold)) for fold in folds)
        return [
            Fold(corpus.subset(fold), spans.subset(fold), shares, memory)
            for fold, shares, memory in zip(folds, views, memories, strict=True)
        ]

    def fit_reranker(self, folds: Sequence[Fold]) -> Self:
        found = [(self._gather(f.corpus, f.shares, f.memory), f.gold) for f in folds]
        self.reranker = Reranker.fit(found, self.settings.evidence, self.settings.trees)
        return self

    def predict(self, corpus: Corpus) -> Spans:
        return self.predict_with_confidence(corpus)[0]

    def predict_with_confidence(self, corpus: Corpus) -> tuple[Spans, np.ndarray]:
        """A document's entities do not depend on the other documents in `corpus`."""
        if self.reranker is None:
            return self.crf.predict_with_confidence(corpus)
        return likeliest(*self.possible_entities(corpus), self.reranker.threshold)

    def possible_entities(self, corpus: Corpus) -> tuple[Spans, np.ndarray]:
        """Every span that it thinks may be an entity, and its probability. They may overlap."""
        types = self.crf.scheme.types
        parts, lengths, probabilities = [Spans.of([]).with_types(types)], [0], [np.zeros(0)]
        for keep in _batches(corpus, BATCH_CELLS // (len(types) + 3)):
            text = corpus.subset(keep)
            found = self._gather(text, self.crf.shares(text), self.memory)
            parts.append(found.spans)
            lengths.append(len(text))
            if len(found.spans):
                probabilities.append(
                    self.reranker.probability(found) if self.reranker else found.probability
                )
        return Spans.concatenate(parts, lengths).with_types(types), np.concatenate(probabilities)

    def _gather(self, corpus: Corpus, shares: Shares, memory: Memory) -> Candidates:
        types = self.crf.scheme.types
        return Candidates.gather(corpus, shares, memory, types, self.settings.evidence)

    def state(self) -> State:
        parts = {"crf": self.crf.state(), "memory": self.memory.state()}
        parts |= {"reranker": self.reranker.state()} if self.reranker else {}
        return State.nest(super().state().values, parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = super().restore(state)
        tagger.crf, tagger.reranker = Crf.restore(state.part("crf")), None
        tagger.memory = Memory.restore(state.part("memory"), len(tagger.crf.scheme.types))
        if "reranker" in state.values:
            tagger.reranker = Reranker.restore(state.part("reranker"), tagger.settings.evidence)
        return tagger


def _batches(corpus: Corpus, tokens: int) -> Iterator[Flags]:
    """Runs of whole documents, of about this many tokens."""
    batch = (corpus.document_starts[:-1] // tokens)[corpus.document_of]
    return (batch == number for number in np.unique(batch))
