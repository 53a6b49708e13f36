"""Fit the built-in weights of `span` on development data."""

from collections.abc import Sequence

import numpy as np

from nerblend.combiners.background import Background
from nerblend.combiners.span.adjustment import Prior, minimum, set_loss
from nerblend.combiners.span.candidates import Candidates
from nerblend.combiners.span.evidence import Columns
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
        self.reading = Reading(corpus, candidates, background, vote_weights(candidates.proposed))
        self.known = labelled[candidates.spans.start]
        known = candidates.spans.take(self.known)
        self.loss = set_loss(known, known.found_in(gold))


def fit_prior(collections: Sequence[Sequence[Case]]) -> Prior:
    """Weights that suit all the cases, and how those of each collection alone would differ."""
    cases = [case for collection in collections for case in collection]
    columns = {case: case.reading.first_pass() for case in cases}
    first = _best_change(columns)
    columns = {case: case.reading.second_pass(columns[case], first) for case in cases}
    second = _best_change(columns)
    variations = [_best_change({case: columns[case] for case in c}, second) for c in collections]
    wordless = _best_change({case: case.reading.without_words() for case in cases})
    return Prior(first, second, variations, wordless)


def _best_change(
    cases: dict[Case, Columns], start: dict[str, float] | None = None
) -> dict[str, float]:
    """The most probable change to the weights `start`, or to zeros, under a Gaussian prior."""
    names = list(next(iter(cases.values())))
    centre = np.array([start[name] if start else 0.0 for name in names])
    features = [np.column_stack(list(each.values()))[case.known] for case, each in cases.items()]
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

    change = (whiten @ minimum(objective, len(centre))).round(2) + 0.0  # no negative zeros
    return dict(zip(names, change.tolist(), strict=True))
