"""Estimate each system's precision and recall for each type, from the outputs alone.

As in Dawid and Skene's method, the weighted vote stands in for the gold, and is then taken again.
"""

import numpy as np

from nerblend.combiners.span.candidates import Candidates
from nerblend.combiners.span.dependence import independence
from nerblend.combiners.span.features import TextFeatures
from nerblend.combiners.span.votes import (
    ONE_VOTE,
    WEIGHTS,
    Reliability,
    vote_features,
    weighted_sum,
)
from nerblend.corpus import Flags

ROUNDS = 3
# Each rate starts as if from this many entities, so that a short text gets a plain vote.
PRIOR_ENTITIES = 5
PRIOR_MISS_RATE = 0.1
# Systems count as rules, from not at all to fully, as they miss this much of each other's finds.
RULE_LIKE = (0.3, 0.6)
# While rates are estimated, this much of the doubt that silence casts on a proposal is set aside.
# Otherwise a system that finds what the others miss would only look imprecise.
BENEFIT_OF_DOUBT = 0.5
# A system's disputed proposals count as systematic, from not at all to fully, as it labels this
# much of their other mentions too. The rest are slips, which other systems do not share.
SYSTEMATIC = (0.25, 0.55)
ERROR_CORRELATION = (0.2, 0.5)  # of slips, and of systematic errors
MINORITY, DISPUTED = 0.45, 0.55  # a candidate is so with less than this share of the votes
# What only a minority proposes, as a multiple of the rest: from plausible to a flood.
FLOOD = (0.4, 0.7)


def estimate(candidates: Candidates, text: TextFeatures | None) -> Reliability:
    """Copies share what one of them would get. A last row is for the types of other texts."""
    distinct, copy_of, copies = candidates.distinct_systems
    active = candidates.proposed[:, distinct].any(axis=0)
    shape = len(candidates.spans.types) + 1, len(distinct)
    vote, silence = np.ones(shape), np.zeros(shape)
    rule_like, correlation = np.zeros(shape[0]), np.full(shape[0], ERROR_CORRELATION[1])
    if active.any():
        pool = Candidates(candidates.spans, candidates.proposed[:, distinct[active]])
        rates = _rates(candidates if active.sum() == len(copy_of) else pool, text)
        vote[:-1, active], silence[:-1, active], rule_like[:-1], correlation[:-1] = rates
        seen = np.bincount(candidates.spans.type, minlength=shape[0]) > 0
        vote[~seen], silence[~seen] = vote[seen].mean(axis=0), silence[seen].min(axis=0)
    vote, silence = (vote / copies)[:, copy_of], (silence / copies)[:, copy_of]
    return Reliability(vote, silence, rule_like, correlation)


def _rates(candidates: Candidates, text: TextFeatures | None) -> Reliability:
    proposed, kind, counts = candidates.proposed, candidates.spans.type, candidates.counts
    share = independence(candidates)
    portion = share / share.sum(axis=1, keepdims=True).clip(min=1e-9)
    support = (proposed * portion[kind]).sum(axis=1)
    systematic = np.full(len(counts.T), 0.5)
    if text:
        systematic = np.interp(text.consistency(proposed, support < DISPUTED), SYSTEMATIC, (0, 1))
    correlation = np.interp(portion @ systematic, (0, 1), ERROR_CORRELATION)
    credible = _credibility(candidates, portion, support, systematic)

    reliability = Reliability(share, np.zeros(counts.shape), np.zeros(len(counts)), correlation)
    proposals = credible * _vote(candidates, reliability)[0] * support * share.sum(axis=1)[kind]
    silent = (_rate(candidates, candidates.silent, proposals) * portion).sum(axis=1)
    rule_like = np.interp(silent, RULE_LIKE, (0, 1))
    reliability = reliability._replace(rule_like=rule_like)
    doubt = (1 - BENEFIT_OF_DOUBT) * (1 - rule_like[kind])
    for _ in range(ROUNDS):
        strict, lenient = _vote(candidates, reliability)
        belief = credible * (doubt * strict + (1 - doubt) * lenient)
        backed = np.maximum(belief, strict * (support >= MINORITY))
        right = _by_type(candidates, proposed, backed)
        overall = (right.sum(axis=0) + PRIOR_ENTITIES) / (counts.sum(axis=0) + PRIOR_ENTITIES)
        precision = (right + PRIOR_ENTITIES * overall) / (counts + PRIOR_ENTITIES)
        best = (precision * (counts > 0)).max(axis=1, keepdims=True)
        vote = np.where(counts > 0, share, 1) * precision / np.maximum(best, precision)
        missed = _rate(candidates, candidates.missed, belief)
        silence = share * (-np.log(missed) / ONE_VOTE).clip(0, 1) * (1 - rule_like[:, None] / 2)
        reliability = Reliability(vote, silence, rule_like, correlation)
    return reliability


def _credibility(
    candidates: Candidates, portion: np.ndarray, support: np.ndarray, systematic: np.ndarray
) -> np.ndarray:
    """How far each candidate shows that the systems that lack it miss entities, from 0 to 1.

    It does if many propose it, or if every system also misses much of what any two others agree on.
    Otherwise it must be neither a slip nor part of a flood from a few imprecise systems.
    """
    proposed, kind, kinds = candidates.proposed, candidates.spans.type, len(portion)
    agreed = proposed.sum(axis=1, keepdims=True) - proposed >= 2
    missed, chances = (
        _by_type(candidates, flags, np.ones(len(kind)))
        for flags in (agreed & candidates.silent, agreed)
    )
    lowest = np.where(portion > 0, missed / (chances + PRIOR_ENTITIES), 1).min(axis=1)
    mean = (missed * portion).sum(axis=1) / ((chances * portion).sum(axis=1) + PRIOR_ENTITIES)
    this, other = candidates.rivals
    major = support >= MINORITY
    minor = ~major & (np.bincount(this, major[other], len(kind)) == 0)
    excess = np.bincount(kind, minor, kinds) / (np.bincount(kind, major, kinds) + PRIOR_ENTITIES)
    flood = np.interp(excess, FLOOD, (0, 1)) * np.interp(mean, RULE_LIKE, (1, 0))
    deliberate = (proposed * systematic).max(axis=1) * (1 - flood[kind])
    gaps = np.interp(lowest, RULE_LIKE, (0, 1))
    return np.max([support**2, gaps[kind], deliberate], axis=0)


def _vote(candidates: Candidates, reliability: Reliability) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's probability, and what it would be if silence counted for nothing."""
    features = vote_features(candidates, reliability)
    scores = weighted_sum(features, WEIGHTS)
    unopposed = scores + ONE_VOTE * features["votes.against"]
    return candidates.probabilities(scores), candidates.probabilities(unopposed)


def _by_type(candidates: Candidates, flags: Flags, belief: np.ndarray) -> np.ndarray:
    """The expected number of entities that have `flags[candidate, system]`, as [type, system]."""
    kind, kinds = candidates.spans.type, len(candidates.spans.types)
    return np.array([np.bincount(kind, belief * own, kinds) for own in flags.T]).T


def _rate(candidates: Candidates, misses: Flags, belief: np.ndarray) -> np.ndarray:
    """The share of each type's entities that each system misses."""
    entities = np.bincount(candidates.spans.type, belief, len(candidates.spans.types))
    missed = _by_type(candidates, misses, belief)
    return (missed + PRIOR_ENTITIES * PRIOR_MISS_RATE) / (entities[:, None] + PRIOR_ENTITIES)
