"""Fit the span model: the most probable weights under a prior centred on the built-in ones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nerblend.combiners.span.candidates import Candidates, groups
from nerblend.combiners.span.evidence import Columns, group_of
from nerblend.corpus import Column, Flags, Integers, Spans
from nerblend.corpus.selection import Selections

BIAS = "votes.bias"
# Standard deviations of the prior: how far a few labelled documents may move each kind of weight.
SPREAD = {
    "bias": 0.2,
    "column": 0.06,
    "group": 0.12,  # a factor on all the weights of one group of evidence
    "votes": 0.2,  # a further factor on the votes,
    "context": 0.15,  # and one on all the rest
    "variation": 0.7,  # a factor on the way in which one development set differed
    "system": 0.2,
    "run": 1.5,
    # Each value of these keys:
    "type": 0.2,
    "phrase": 0.4,
    "before": 0.2,
    "first": 0.2,
    "last": 0.2,
    "after": 0.2,
}
# All but the keys' weights have a Student prior, so that clear evidence can move them far.
DEGREES = 2.0


class Prior(NamedTuple):
    """The weight of each column in each pass, and how the second's differ between corpora."""

    first: dict[str, float]
    second: dict[str, float]
    variations: list[dict[str, float]]
    wordless: dict[str, float]  # for files that hold labels alone


class Adjustment(NamedTuple):
    """Weights of the columns, of each system's proposal, and of the values of each key."""

    columns: dict[str, float]
    systems: np.ndarray
    keys: dict[str, dict[str, float]]


def adjust(
    weights: dict[str, float],
    variations: list[dict[str, float]],
    candidates: Candidates,
    columns: Columns,
    keys: dict[str, Column],
    runs: Integers,
    known: Flags,
    gold: Spans,
) -> Adjustment:
    """Move `weights` towards what `gold` says of the `known` candidates.

    Candidates with one number in `runs` tend to be right or wrong together. Each run gets a weight
    that absorbs this, so that one repeated error is not learnt as many.
    """
    spans, systems = candidates.spans.take(known), candidates.proposed.shape[1]
    features = np.column_stack([*(c[known] for c in columns.values()), candidates.proposed[known]])
    start, *directions = (
        np.append([each[name] for name in columns], np.zeros(systems))
        for each in (weights, *variations)
    )
    moves = _moves(list(columns), start, directions, features.mean(axis=0))
    keys = {name: key.take(known) for name, key in keys.items()}
    ids = {name: key.ids for name, key in keys.items()} | {"run": groups(runs[known])}
    bounds = np.cumsum([len(moves), *(each.max() + 1 for each in ids.values())])
    scores, effects = features @ start, features @ moves.T
    loss_of = set_loss(spans, spans.found_in(gold))

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        dense, *sparse = np.split(point, bounds[:-1])
        by_key = (SPREAD[name] * w[ids[name]] for name, w in zip(ids, sparse, strict=True))
        loss, error = loss_of(sum(by_key, scores + effects @ dense))
        slopes = (SPREAD[name] * np.bincount(each, error) for name, each in ids.items())
        words = point[len(dense) :]
        penalty = ((DEGREES + 1) * np.log1p(dense**2 / DEGREES).sum() + words @ words) / 2
        pull = np.append((DEGREES + 1) * dense / (DEGREES + dense**2), words)
        return loss + penalty, np.concatenate([error @ effects, *slopes]) + pull

    dense, *sparse = np.split(minimum(objective, bounds[-1]), bounds[:-1])
    moved = start + dense @ moves
    return Adjustment(
        dict(zip(columns, moved[:-systems].tolist(), strict=True)),
        moved[-systems:],
        {
            name: dict(zip(key.values, (SPREAD[name] * fitted).tolist(), strict=True))
            for (name, key), fitted in zip(keys.items(), sparse[:-1], strict=True)
        },
    )


def _moves(
    names: list[str], start: np.ndarray, variations: list[np.ndarray], means: np.ndarray
) -> np.ndarray:
    """Rows of changes to the weights, each one standard deviation long.

    All but the last leave the mean score alone, and a system gains only what the others lose.
    """
    each, systems = np.eye(len(start)), len(start) - len(names)
    group = np.array([*map(group_of, names), *[""] * systems])
    moves = np.vstack(
        [
            SPREAD["system"] * (each[-systems:] - each[-systems:].mean(axis=0)),
            SPREAD["column"] * each[:-systems],
            SPREAD["group"] * start * (np.unique(group[:-systems])[:, None] == group),
            SPREAD["votes"] * start * (group == "votes"),
            SPREAD["context"] * start * (group != "votes"),
            *(SPREAD["variation"] * variation for variation in variations),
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
