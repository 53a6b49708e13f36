"""Learn from labelled documents: the most probable weights, under a prior centred on the vote."""

from dataclasses import replace

import numpy as np

from nerblend.combiners.span.candidates import Candidates, Features, group_of, groups
from nerblend.combiners.span.parameters import Parameters
from nerblend.corpus import Column, Flags, Integers, Spans
from nerblend.corpus.selection import Selections

BIAS = "votes.bias"
# Scales of the prior: how far a few labelled documents may move each kind of weight.
SPREAD = {
    "bias": 0.3,
    "votes": 0.3,  # a factor on all the weights of the vote,
    "text": 0.4,  # and one on those of the text
    "tagger": 0.2,  # its share of the score
    "feature": 0.2,
    "context": 0.2,
    "modifier": 0.4,
    "length": 0.5,
    "trust": 0.9,  # times the systems' disagreement: if that is small, none is much the best
    "typed trust": 0.1,
    "silence": 0.2,
    "typed silence": 0.1,
    "run": 1.0,
    "type": 0.2,
    "phrase": 1.0,
    "before": 0.4,
    "first": 0.5,
    "last": 0.5,
    "after": 0.4,
}
# The weights of features and systems have a Student prior, so that clear evidence moves them far.
DEGREES = 4.0
LEAST_DISAGREEMENT = 0.15
# A training corpus whose tagger is fully trusted takes this much off those weights' scales.
SETTLED_BY_TRAINING = 0.8
# Ways in which annotation guidelines differ. Each moves several weights together.
CONVENTIONS = {
    "modifier": {"modifier.action": 1.0, "modifier.single": 0.5},
    "length": {
        "rivals.shorter_left": 1.0,
        "rivals.shorter_right": 1.0,
        "rivals.longer_left": -1.0,
        "rivals.longer_right": -1.0,
    },
}


def adjust(
    start: Parameters,
    candidates: Candidates,
    features: Features,
    keys: dict[str, Column],
    runs: Integers,
    known: Flags,
    gold: Spans,
) -> Parameters:
    """Move the weights of `start` towards what `gold` says of the `known` candidates.

    Candidates with one number in `runs` tend to be right or wrong together. Each run gets a weight
    that absorbs this, so that one repeated error is not learnt as many.
    """
    from scipy.optimize import minimize
    from scipy.sparse import csr_array, hstack

    spans = candidates.spans.take(known)
    values = np.column_stack([each[known] for each in features.values()])
    weights = np.array([start.weights.get(name, 0.0) for name in features])
    room = 1 - SETTLED_BY_TRAINING * start.tagger_share[candidates.spans.type].mean()
    moves = room * _moves(list(features), weights, values.mean(axis=0))
    by_system = _SystemWeights(start, candidates, known, room)
    keys = {name: key.take(known) for name, key in keys.items()}
    ids = {name: key.ids for name, key in keys.items()} | {"run": groups(runs[known])}
    rows = np.arange(len(spans))
    lexical = [csr_array((np.full(len(rows), SPREAD[n]), (rows, i))) for n, i in ids.items()]
    dense, sparse = values @ moves.T, hstack([*by_system.effects, *lexical], format="csr")
    student = len(moves) + sum(each.shape[1] for each in by_system.effects)
    scores, right = values @ weights, spans.found_in(gold)
    selections, transposed = Selections(spans), sparse.T.tocsr()
    # Dividing each weight by its rough standard error lets L-BFGS finish in far fewer steps.
    curvature = np.append((dense**2).sum(axis=0), (sparse**2).sum(axis=0))
    scale = 1 / np.sqrt(1 + curvature / 10)

    def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        point = scale * scaled
        moved = scores + dense @ point[: len(moves)] + sparse @ point[len(moves) :]
        probability, log_z = selections.marginals(moved)
        error, heavy, light = probability - right, point[:student], point[student:]
        penalty = ((DEGREES + 1) * np.log1p(heavy**2 / DEGREES).sum() + light @ light) / 2
        pull = np.append((DEGREES + 1) * heavy / (DEGREES + heavy**2), light)
        slope = np.append(error @ dense, transposed @ error) + pull
        return log_z - moved[right].sum() + penalty, scale * slope

    fit = minimize(objective, np.zeros(len(scale)), jac=True, method="L-BFGS-B", tol=1e-7)
    ends = np.cumsum([student, *(each.shape[1] for each in lexical[:-1])])
    heavy, *light, _ = np.split(scale * fit.x, ends)
    weights = weights + heavy[: len(moves)] @ moves
    proposal, silence = by_system.weights(heavy[len(moves) :])
    return replace(
        start,
        weights=dict(zip(features, weights.tolist(), strict=True)),
        labelled=True,
        proposal=proposal,
        silence=silence,
        lexicon={
            name: dict(zip(key.values, (SPREAD[name] * fitted).tolist(), strict=True))
            for (name, key), fitted in zip(keys.items(), light, strict=True)
        },
    )


def _moves(names: list[str], start: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Rows of changes to the weights, each one unit of the prior long.

    All but the last leave the mean score alone.
    """
    each, group = np.eye(len(names)), np.array(list(map(group_of, names)))
    start, is_vote = start * (group != "tagger"), group == "votes"
    moves = np.vstack(
        [
            SPREAD["feature"] * each[group != "tagger"],
            SPREAD["tagger"] * each[np.array(names) == "tagger.gap"],
            SPREAD["context"] * each[start != 0],
            SPREAD["votes"] * start * is_vote,
            SPREAD["text"] * start * ~is_vote,
            *([SPREAD[k] * way.get(name, 0.0) for name in names] for k, way in CONVENTIONS.items()),
        ]
    )
    bias = each[names.index(BIAS)]
    return np.vstack([moves - np.outer(moves @ means, bias), SPREAD["bias"] * bias])


class _SystemWeights:
    """More or less trust in a system, or in its silence alone, for all types or for one.

    Copies of one output get the weight that one of them would, between them.
    """

    def __init__(
        self, start: Parameters, candidates: Candidates, known: Flags, room: float
    ) -> None:
        from scipy.sparse import csr_array

        distinct, self.copy_of, self.copies = candidates.distinct_systems
        self.covers = start.reliability.silence[:, distinct] > 0
        kind = candidates.spans.type[known]
        silent = -1.0 * (candidates.silent[known][:, distinct] & self.covers[kind])
        votes = {"trust": candidates.proposed[known][:, distinct] + silent, "silence": silent}
        votes_for = candidates.proposed[:, distinct].sum(axis=1)
        voters = self.covers.sum(axis=1)[candidates.spans.type]
        disagreement = votes_for @ (voters - votes_for) / max(votes_for @ (voters - 1), 1)
        self.spread = {name: room * spread for name, spread in SPREAD.items()}
        self.spread["trust"] *= max(disagreement, LEAST_DISAGREEMENT)
        self.effects = []
        for name, vote in votes.items():
            row, system = np.nonzero(vote)
            typed = (vote[row, system], (row, kind[row] * len(distinct) + system))
            self.effects += [
                self.spread[name] * csr_array(vote),
                self.spread[f"typed {name}"] * csr_array(typed, (len(kind), self.covers.size)),
            ]

    def weights(self, fitted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What a system's proposal adds to a score, and what its silence adds."""
        trust, silence = (
            self.spread[name] * each[0] + self.spread[f"typed {name}"] * each[1:]
            for name, each in zip(
                ("trust", "silence"), fitted.reshape(2, -1, len(self.copies)), strict=True
            )
        )
        proposal, silence = trust / self.copies, -(trust + silence) * self.covers / self.copies
        return proposal[:, self.copy_of], silence[:, self.copy_of]
