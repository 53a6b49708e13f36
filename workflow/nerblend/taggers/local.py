"""The MEMM and the SVM: a scikit-learn classifier picks each label, given the one before."""

import warnings
from functools import reduce
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field
from scipy import sparse

from nerblend import chain
from nerblend.archive import State
from nerblend.corpus import Corpus, Integers, Spans
from nerblend.features.extract import Extractor
from nerblend.taggers.base import FeatureSettings, Tagger, scheme_for
from nerblend.taggers.linear import Linear


class LocalSettings(FeatureSettings):
    scheme: Literal["categories", "iob2"] = "iob2"  # in these, any label may end a sentence
    direction: Literal["forward", "backward"] = "forward"
    c: float = Field(1.0, gt=0)
    epochs: int = Field(20, ge=1)
    sharpness: float = Field(1.0, gt=0)  # multiplies the scores before they are normalised


class _Local(Tagger):
    settings: LocalSettings
    model: Linear

    def _classifier(self) -> Any:
        raise NotImplementedError

    def fit(self, corpus: Corpus, spans: Spans) -> Self:
        scheme, extractor = (
            scheme_for(self.settings.scheme, spans),
            Extractor(self.settings.features),
        )
        design = extractor.fit(corpus, min_count=self.settings.min_count)
        index, starts = self._turned(design.index, corpus.sentence_starts)
        encoded = scheme.encode(self._mirrored(spans, len(corpus)), len(corpus))
        seen, labels = np.unique(encoded, return_inverse=True)
        previous = np.roll(labels, 1)
        previous[starts[:-1]] = len(seen)
        rows = _binary(design.row_starts, design.attributes, design.size)
        tokens = _binary(np.arange(len(index) + 1) * index.shape[1], index.ravel(), design.rows)
        history = _binary(np.arange(len(index) + 1), previous, len(seen) + 1)
        weights = self._weights(sparse.hstack([tokens @ rows, history], "csr"), labels)
        self.model = Linear.of_seen(scheme, extractor, seen, *np.split(weights, [design.size]))
        return self

    def _weights(self, examples: sparse.csr_array, labels: Integers) -> np.ndarray:
        from sklearn.exceptions import ConvergenceWarning

        if not labels.any():
            return np.zeros((examples.shape[1], 1))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fixed epochs
            weights = self._classifier().fit(examples, labels).coef_.T * self.settings.sharpness
        return weights if weights.shape[1] > 1 else np.hstack([-weights, weights]) / 2

    def predict(self, corpus: Corpus) -> Spans:
        model, factored = self.model, self.model.scores(corpus)
        index, starts = self._turned(factored.index, corpus.sentence_starts)
        scores = reduce(np.add, (factored.table[rows] for rows in index.T))
        scores -= scores.max(axis=1, keepdims=True)
        # Each token's normaliser depends on the label before it, so it is charged to that label.
        following = np.exp(model.transitions[:-1].astype(float)) * model.scheme.legal
        normaliser = np.log(np.einsum("tl,pl->tp", np.exp(scores), following))
        normaliser[starts[:-1]] = 0
        scores -= np.roll(normaliser, -1, axis=0)
        labels = chain.viterbi(
            model.lattice, model.edge_weights, chain.Scores.dense(scores), starts
        )
        return self._mirrored(model.scheme.decode(labels, starts), len(corpus))

    def _turned(self, index: Integers, starts: Integers) -> tuple[Integers, Integers]:
        if self.settings.direction == "forward":
            return index, starts
        return index[::-1], len(index) - starts[::-1]

    def _mirrored(self, spans: Spans, length: int) -> Spans:
        if self.settings.direction == "forward":
            return spans
        return Spans(
            length - spans.end[::-1], length - spans.start[::-1], spans.type[::-1], spans.types
        )

    def state(self) -> State:
        return State.nest({"settings": self.settings.model_dump()}, {"model": self.model.state()})

    @classmethod
    def restore(cls, state: State) -> Self:
        tagger = cls(LocalSettings.parse(state.values["settings"]))
        tagger.model = Linear.restore(state.part("model"))
        return tagger


class Memm(_Local):
    def _classifier(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(
            C=self.settings.c,
            solver="saga",
            max_iter=self.settings.epochs,
            fit_intercept=False,
            random_state=0,
        )


class Svm(_Local):
    def _classifier(self) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(
            C=self.settings.c,
            dual=True,
            max_iter=self.settings.epochs,
            fit_intercept=False,
            random_state=0,
        )


def _binary(starts: Integers, columns: Integers, width: int) -> sparse.csr_array:
    parts = (np.ones(len(columns), np.float32), columns.astype(np.int32), starts.astype(np.int32))
    return sparse.csr_array(parts, (len(starts) - 1, width))
