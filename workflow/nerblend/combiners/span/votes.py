"""The weighted vote on each candidate, as features."""

from typing import NamedTuple

import numpy as np

from nerblend.combiners.span.candidates import Candidates, Features, named

MOST_PIECES = 3
# The log odds of an entity that one system proposes and none opposes.
ONE_VOTE = 2.0
WEIGHTS = {
    "votes.support": ONE_VOTE,
    "votes.against": -ONE_VOTE,
    "votes.pieces": ONE_VOTE,
    "votes.longest": ONE_VOTE / 2,
}


class Reliability(NamedTuple):
    """How much a system's proposal and its silence count, as [type, system].

    `rule_like` says for each type, from 0 to 1, how far the systems each find only a part of its
    entities, as rules and dictionaries do. Of two nested matches, the longer is then the likelier.
    `correlation` is that of the systems' errors, for each type.
    """

    vote: np.ndarray
    silence: np.ndarray
    rule_like: np.ndarray
    correlation: np.ndarray


def vote_features(candidates: Candidates, reliability: Reliability) -> Features:
    kind = candidates.spans.type
    vote = reliability.vote[kind]

    def total(matrix: np.ndarray, weights: np.ndarray = vote) -> np.ndarray:
        return np.einsum("ij,ij->i", matrix, weights)

    support = total(candidates.proposed)
    against = total(candidates.silent, reliability.silence[kind])
    cast = support + against + total(candidates.overlapping > 0)
    discount = design_effect(cast, reliability.correlation[kind])
    # A system that cuts an entity in two would otherwise vote twice against it.
    pieces = total(candidates.overlapping.clip(1, MOST_PIECES) - 1)
    longest = reliability.rule_like[kind] * np.minimum(total(candidates.shortened), support)
    return share_features(support / cast.clip(min=1e-9)) | named(
        "votes",
        support=support / discount,
        against=against / discount,
        pieces=pieces / discount,
        longest=longest / discount,
    )


def design_effect(votes: np.ndarray, correlation: np.ndarray) -> np.ndarray:
    """How many of this many correlated votes are worth one independent vote."""
    return 1 + correlation * (votes - 1).clip(min=0)


def share_features(share: np.ndarray) -> Features:
    """With these, labels can make the score any smooth function of the share of the votes."""
    some, dissent = np.log(share + 0.02), np.log(1.1 - share)
    return named("votes", bias=np.ones(len(share)), share=share, some=some, dissent=dissent)


def rival_features(candidates: Candidates, share: np.ndarray) -> Features:
    """The share of the votes for candidates that overlap this one, by how they differ from it."""
    spans, (this, other) = candidates.spans, candidates.rivals
    left, right = spans.start[this] - spans.start[other], spans.end[other] - spans.end[this]
    same_place = (left == 0) & (right == 0)
    kinds = {
        "retyped": same_place,
        "other_type": (spans.type[this] != spans.type[other]) & ~same_place,
        "longer_left": left > 0,
        "longer_right": right > 0,
        "shorter_left": left < 0,
        "shorter_right": right < 0,
    }
    totals = {k: np.bincount(this, share[other] * is_k, len(share)) for k, is_k in kinds.items()}
    return named("rivals", **{kind: total.clip(max=1) for kind, total in totals.items()})


def weighted_sum(features: Features, weights: dict[str, float]) -> np.ndarray:
    """A feature that has no weight counts for nothing."""
    terms = (weights[name] * values for name, values in features.items() if name in weights)
    return sum(terms, np.zeros(len(features["votes.bias"])))
