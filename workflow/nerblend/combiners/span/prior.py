"""Fit the built-in weights of `span` on development data."""

from collections.abc import Sequence

import numpy as np

from nerblend.combiners.background import Background
from nerblend.combiners.span.adjustment import Prior, minimum, set_loss
from nerblend.combiners.span.candidates import Candidates
from nerblend.combiners.span.reading import Reading
from nerblend.combiners.span.reliability import vote_weights
from nerblend.corpus import Corpus, Flags, Spans

PRECISION = 2.0


class Case:
    """Some systems' outputs, and gold that may be used on the `labelled` tokens."""

    def __init__(
        self,
        corpus: Corpus,
        outputs: Sequence[Spans],
        background: Background | None,
        gold: Spans,
        labelled: Flags,
    ) -> None:
        candidates = Candidates.of(outputs)
        self._reading = Reading(corpus, candidates, background, vote_weights(candidates.proposed))
        self._known = labelled[candidates.spans.start]
        self.columns = self._reading.first_pass()
        known = candidates.spans.take(self._known)
        self.loss = set_loss(known, known.found_in(gold))

    def features(self) -> np.ndarray:
        return np.column_stack(list(self.columns.values()))[self._known]

    def next_pass(self, weights: dict[str, float]) -> None:
        self.columns = self._reading.second_pass(self.columns, weights)


def fit_prior(collections: Sequence[Sequence[Case]]) -> Prior:
    """Weights that suit all the cases, and how those of each collection alone would differ."""
    cases = [case for collection in collections for case in collection]

    def named(weights: np.ndarray) -> dict[str, float]:
        return dict(zip(cases[0].columns, (weights.round(2) + 0.0).tolist(), strict=True))

    first = named(_best_weights(cases, np.zeros(len(cases[0].columns))))
    for case in cases:
        case.next_pass(first)
    second = _best_weights(cases, np.zeros(len(cases[0].columns)))
    variations = [named(_best_weights(each, second) - second) for each in collections]
    return Prior(first, named(second), variations)


def _best_weights(cases: Sequence[Case], centre: np.ndarray) -> np.ndarray:
    """The most probable weights under a Gaussian prior around `centre`."""
    features = [case.features() for case in cases]
    precision = PRECISION * len(cases)
    curvature = sum(each.T @ each for each in features) / 8 + precision * np.eye(len(centre))
    whiten = np.linalg.cholesky(np.linalg.inv(curvature))

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        change = whiten @ point
        total, gradient = precision * change @ change / 2, precision * change
        for case, each in zip(cases, features, strict=True):
            loss, error = case.loss(each @ (centre + change))
            total, gradient = total + loss, gradient + error @ each
        return total, gradient @ whiten

    return centre + whiten @ minimum(objective, len(centre))
