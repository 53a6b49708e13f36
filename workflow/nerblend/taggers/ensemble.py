"""Several CRFs decoded together, entity by entity and with an eye on the whole document."""

from typing import Self

import numpy as np
from pydantic import Field

from nerblend.archive import State
from nerblend.corpus import Column, Corpus, Spans
from nerblend.corpus.selection import expected_f_threshold
from nerblend.features.abbreviations import definitions
from nerblend.taggers.base import CrfSettings, Tagger, TaggerSettings
from nerblend.taggers.crf import Crf
from nerblend.taggers.shares import Shares, likeliest

UNLIKELY = 0.02  # a less probable span is not a candidate


class EnsembleSettings(TaggerSettings):
    members: tuple[CrfSettings, ...] = Field(min_length=1)
    consistency: float = Field(0.0, ge=0)  # the weight of a name's other mentions against its own


class Ensemble(Tagger):
    settings: EnsembleSettings

    def __init__(self, settings: EnsembleSettings, threads: int = 1) -> None:
        self.settings = settings
        self.members = [Crf(member, threads) for member in settings.members]

    def fit(self, corpus: Corpus, spans: Spans) -> Self:
        for member in self.members:
            member.fit(corpus, spans)
        return self

    def predict(self, corpus: Corpus) -> Spans:
        return self.predict_with_confidence(corpus)[0]

    def predict_with_confidence(self, corpus: Corpus) -> tuple[Spans, np.ndarray]:
        shares = Shares(*np.mean([member.shares(corpus) for member in self.members], axis=0))
        spans, probability = shares.candidates(self.members[0].scheme.types, UNLIKELY)
        spans, probability = consistent(corpus, spans, probability, self.settings.consistency)
        return likeliest(spans, probability, expected_f_threshold(probability))

    def state(self) -> State:
        members = {str(number): member.state() for number, member in enumerate(self.members)}
        return State.nest({"settings": self.settings.model_dump()}, members)

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = cls(EnsembleSettings.parse(state.values["settings"]))
        tagger.members = [Crf.restore(state.part(str(i))) for i in range(len(tagger.members))]
        return tagger


def consistent(
    corpus: Corpus, spans: Spans, probability: np.ndarray, weight: float
) -> tuple[Spans, np.ndarray]:
    """Move each mention's type towards that of the same name elsewhere in its document.

    An abbreviation counts as the same name as its long form.
    """
    bounds, mention = np.unique(np.array([spans.start, spans.end]), axis=1, return_inverse=True)
    mentions = Spans(bounds[0], bounds[1], np.zeros_like(bounds[0]), spans.types)
    own = np.zeros((len(mentions), len(spans.types)))
    own[mention, spans.type] = probability
    name = _names(corpus, mentions)
    pooled = np.zeros_like(own)
    np.add.at(pooled, name, own)
    others = (pooled[name] - own) / np.maximum((pooled[name] - own).sum(axis=1, keepdims=True), 1)
    mixed = own + weight * others * own.sum(axis=1, keepdims=True)
    mixed *= own.sum(axis=1, keepdims=True) / mixed.sum(axis=1, keepdims=True)
    row, kind = np.nonzero(mixed > UNLIKELY)
    return Spans(mentions.start[row], mentions.end[row], kind, spans.types), mixed[row, kind]


def _names(corpus: Corpus, mentions: Spans) -> np.ndarray:
    def keys(spans: Spans) -> list[str]:
        documents = corpus.document_of[spans.start].tolist()
        return [
            f"{d} {text}" for d, text in zip(documents, spans.strings(corpus.words), strict=True)
        ]

    long, short = map(keys, definitions(corpus))
    alias = dict(zip(long, short, strict=True))
    return Column.of([alias.get(key, key) for key in keys(mentions)]).ids
