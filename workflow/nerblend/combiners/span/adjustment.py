"""Fit the span model: the most probable weights under a prior centred on the built-in ones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nerblend.combiners.span.candidates import Candidates
from nerblend.combiners.span.evidence import Columns, group_of
from nerblend.combiners.span.selection import Selections
from nerblend.corpus import Column, Flags, Spans

BIAS = "votes.bias"
# Standard deviations of the prior: how far a few labelled documents may move each kind of weight.
SPREAD = {
    "bias": 0.2,
    "column": 0.15,
    "group": 0.2,  # a factor on all the weights of one group of evidence
    "system": 0.15,
    "type": 0.25,
    "phrase": 0.4,
    "before": 0.2,
    "first": 0.2,
    "last": 0.3,
    "after": 0.3,
}
# The systems' weights share a Student prior, so clear differences between systems are believed.
SYSTEM_DEGREES = 2.0


class Adjustment(NamedTuple):
    """Weights of the columns, of each system's proposal, and of the values of each key."""

    columns: dict[str, float]
    systems: np.ndarray
    keys: dict[str, dict[str, float]]


def adjust(
    prior: dict[str, float],
    candidates: Candidates,
    columns: Columns,
    keys: dict[str, Column],
    known: Flags,
    gold: Spans,
) -> Adjustment:
    """Move `prior` towards what `gold` says of the `known` candidates."""
    spans, systems = candidates.spans.take(known), candidates.proposed.shape[1]
    features = np.column_stack([*(c[known] for c in columns.values()), candidates.proposed[known]])
    start = np.append([prior[name] for name in columns], np.zeros(systems))
    moves = _moves(list(columns), start, features.mean(axis=0))
    keys = {name: key.take(known) for name, key in keys.items()}
    bounds = np.cumsum([len(moves), *(len(key.values) for key in keys.values())])
    scores, effects = features @ start, features @ moves.T
    loss_of = set_loss(spans, spans.found_in(gold))

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        dense, *sparse = np.split(point, bounds[:-1])
        by_key = (SPREAD[n] * w[key.ids] for (n, key), w in zip(keys.items(), sparse, strict=True))
        loss, error = loss_of(sum(by_key, scores + effects @ dense))
        slopes = (SPREAD[name] * np.bincount(key.ids, error) for name, key in keys.items())
        own, rest = point[:systems], point[systems:]
        strength, width = SYSTEM_DEGREES + systems, SYSTEM_DEGREES + own @ own
        penalty = (strength * np.log(width) + rest @ rest) / 2
        pull = np.append(own * strength / width, rest)
        return loss + penalty, np.concatenate([error @ effects, *slopes]) + pull

    dense, *sparse = np.split(minimum(objective, bounds[-1]), bounds[:-1])
    weights = start + dense @ moves
    return Adjustment(
        dict(zip(columns, weights[:-systems].tolist(), strict=True)),
        weights[-systems:],
        {
            name: dict(zip(key.values, (SPREAD[name] * fitted).tolist(), strict=True))
            for (name, key), fitted in zip(keys.items(), sparse, strict=True)
        },
    )


def _moves(names: list[str], start: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Rows of changes to the weights, each one standard deviation long; the systems' come first.

    All but the last leave the mean score alone, and a system gains only what the others lose.
    """
    each, systems = np.eye(len(start)), len(start) - len(names)
    group = np.array([*map(group_of, names), *[""] * systems])
    moves = np.vstack(
        [
            SPREAD["system"] * (each[-systems:] - each[-systems:].mean(axis=0)),
            SPREAD["column"] * each[:-systems],
            SPREAD["group"] * start * (np.unique(group[:-systems])[:, None] == group),
        ]
    )
    bias = each[names.index(BIAS)]
    return np.vstack([moves - np.outer(moves @ means, bias), SPREAD["bias"] * bias])


def set_loss(spans: Spans, right: Flags) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
    """From scores to the negative log probability of the `right` set, and its gradient."""
    selections = Selections(spans)

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        probability, log_z = selections.marginals(scores)
        return log_z - scores[right].sum(), probability - right

    return loss


def minimum(objective: Callable[[np.ndarray], tuple[float, np.ndarray]], size: int) -> np.ndarray:
    """L-BFGS from zero. SciPy's loads faster than the chain core's, and only when needed."""
    from scipy.optimize import minimize

    return minimize(objective, np.zeros(size), jac=True, method="L-BFGS-B", tol=1e-8).x
