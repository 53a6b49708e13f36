"""Fit the built-in weights of `span` on development data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nerblend.combiners.background import Background
from nerblend.combiners.span.adjustment import minimum, set_loss
from nerblend.combiners.span.candidates import Candidates
from nerblend.combiners.span.evidence import Evidence
from nerblend.combiners.span.model import Prior, weighted_sum
from nerblend.combiners.span.reliability import vote_weights
from nerblend.combiners.span.selection import Selections
from nerblend.corpus import Corpus, Flags, Spans

PASSES = 2
PRECISION = 2.0


@dataclass(frozen=True, eq=False)
class Case:
    """Some systems' outputs, and gold that may be used on the `labelled` tokens."""

    corpus: Corpus
    outputs: Sequence[Spans]
    background: Background | None
    gold: Spans
    labelled: Flags


def fit_prior(cases: Sequence[Case]) -> Prior:
    """The weights of each pass that suit all the cases together, each given the pass before."""
    pools = [Candidates.of(case.outputs) for case in cases]
    evidence = [
        Evidence(c.corpus, pool, c.background) for c, pool in zip(cases, pools, strict=True)
    ]
    known = [case.labelled[pool.spans.start] for case, pool in zip(cases, pools, strict=True)]
    spans = [pool.spans.take(flags) for pool, flags in zip(pools, known, strict=True)]
    loss_of = set_loss(
        Spans.concatenate(spans, [len(case.corpus) for case in cases]),
        np.concatenate([each.found_in(case.gold) for each, case in zip(spans, cases, strict=True)]),
    )

    def best_weights(features: np.ndarray) -> np.ndarray:
        whiten = np.linalg.cholesky(np.linalg.inv(features.T @ features + np.eye(len(features.T))))

        def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
            weights = whiten @ point
            loss, error = loss_of(features @ weights)
            pull = PRECISION * len(cases) * weights
            return loss + pull @ weights / 2, (error @ features + pull) @ whiten

        return whiten @ minimum(objective, len(whiten))

    shares = beliefs = [pool.proposed @ vote_weights(pool.proposed) for pool in pools]
    prior: Prior = []
    for _ in range(PASSES):
        columns = list(map(Evidence.columns, evidence, shares, beliefs))
        rows = [np.column_stack(list(c.values()))[k] for c, k in zip(columns, known, strict=True)]
        weights = best_weights(np.vstack(rows)).round(2)
        prior.append(dict(zip(columns[0], weights.tolist(), strict=True)))
        beliefs = [
            Selections(pool.spans).marginals(weighted_sum(each, prior[-1]))[0]
            for pool, each in zip(pools, columns, strict=True)
        ]
    return prior
