"""Weigh the vote against a tagger that has learnt the training corpus's conventions.

A tagger that is as good as the pool seldom rejects an entity of which the pool is sure. One that
had little to learn from, or text of another kind, does so often, and is then trusted little.
"""

import numpy as np

from nerblend.combiners.background import Opinion
from nerblend.combiners.span.candidates import Candidates, Features, groups, named
from nerblend.corpus import Spans

REJECTED = 0.2  # below this probability
LARGEST_SHARE = 0.8
HALVING_RATE = 0.04  # its share is half of that if it rejects this many of the pool's entities
PRIOR_ENTITIES = 50  # a rare type gets about the share of the others
LEAST = 0.01  # the tagger's probabilities are kept this far from 0 and 1
SCALE = 1.5  # from the tagger's log odds to those of the vote, which is surer


class SecondOpinion:
    """The tagger's probability for each candidate, beside the vote's `scores`."""

    def __init__(self, opinion: Opinion, candidates: Candidates, scores: np.ndarray) -> None:
        self.candidates, self.scores = candidates, scores
        spans = candidates.spans
        self.known_types = np.append(
            np.isin(spans.types, opinion.spans.types), len(opinion.spans) > 0
        )
        self.knows = self.known_types[spans.type]
        both = Spans.concatenate([spans, opinion.spans], [0, 0])
        ours, theirs = np.split(groups(both.start, both.end - both.start, both.type), [len(spans)])
        self.probability = np.bincount(theirs, opinion.probability, len(both))[ours]

    def share(self) -> np.ndarray:
        """The tagger's share of the score for each type, and last for any other."""
        kind, rows = self.candidates.spans.type, len(self.known_types)
        sure = self.knows * self.candidates.probabilities(self.scores) ** 2
        rejected = np.bincount(kind, sure * (self.probability < REJECTED), rows)
        overall = (rejected.sum() + 1) / (sure.sum() + 1)
        entities = np.bincount(kind, sure, rows)
        rate = (rejected + PRIOR_ENTITIES * overall) / (entities + PRIOR_ENTITIES)
        return self.known_types * LARGEST_SHARE / (1 + (rate / HALVING_RATE) ** 1.5)

    def features(self, share: np.ndarray) -> Features:
        """How far the tagger would move each score, and the part of that which is its share."""
        held = self.probability.clip(LEAST, 1 - LEAST)
        gap = self.knows * (SCALE * np.log(held / (1 - held)) - self.scores)
        return named("tagger", gap=gap, pull=share[self.candidates.spans.type] * gap)
