"""Sums and maxima over all sets of spans that do not overlap.

A set scores the sum of its spans' scores. Spans fall into clusters that do not touch, and the
recursion steps through all clusters together: the first span of each, then the second.
"""

import numpy as np

from nerblend.corpus.columns import Flags, Integers
from nerblend.corpus.spans import Spans


class _Sweep:
    """The spans in order of their ends. Place `len(spans)` stands for "no span"."""

    def __init__(self, start: Integers, end: Integers) -> None:
        self.order = np.argsort(end, kind="stable")
        start, end, place = start[self.order], end[self.order], np.arange(len(start))
        opens = np.ones(len(start), bool)
        opens[1:] = np.minimum.accumulate(start[::-1])[::-1][1:] >= end[:-1]
        self.cluster = np.cumsum(opens) - 1
        first = np.flatnonzero(opens)[self.cluster]
        self.last = np.flatnonzero(np.roll(opens, -1))
        fits = np.searchsorted(end, start, "right") - 1
        self.fits = np.where(fits >= first, fits, len(start))  # the last to end before each starts
        self.previous = np.where(opens, len(start), place - 1)
        rank = place - first
        self.steps = np.split(np.argsort(rank, kind="stable"), np.cumsum(np.bincount(rank))[:-1])

    def totals(self, scores: np.ndarray, plus: np.ufunc) -> np.ndarray:
        """At each place, `plus` over the scores of all sets drawn from its cluster up to there."""
        scores, total = scores[self.order], np.zeros(len(scores) + 1)
        for step in self.steps:
            total[step] = plus(total[self.previous[step]], scores[step] + total[self.fits[step]])
        return total


class Selections:
    def __init__(self, spans: Spans) -> None:
        self._forward = _Sweep(spans.start, spans.end)
        self._backward = _Sweep(-spans.end, -spans.start)

    def marginals(self, scores: np.ndarray) -> tuple[np.ndarray, float]:
        """Each span's probability when a set's is proportional to exp(score), and log Z."""
        forward, backward = self._forward, self._backward
        before, after = forward.totals(scores, np.logaddexp), backward.totals(scores, np.logaddexp)
        log_z = before[forward.last]
        log_probability = scores.astype(float)
        log_probability[forward.order] += before[forward.fits] - log_z[forward.cluster]
        log_probability[backward.order] += after[backward.fits]
        return np.exp(log_probability).clip(max=1), float(log_z.sum())

    def best(self, scores: np.ndarray) -> Flags:
        """Which spans are in the set with the highest score."""
        sweep = self._forward
        total = sweep.totals(scores, np.maximum)
        chosen, place = np.zeros(len(scores), bool), sweep.last
        while len(place):
            gains = total[place] > total[sweep.previous[place]]
            chosen[sweep.order[place[gains]]] = True
            place = np.where(gains, sweep.fits[place], sweep.previous[place])
            place = place[place < len(scores)]
        return chosen


def expected_f_threshold(probabilities: np.ndarray, missed: int = 0) -> float:
    """The probability above which an entity raises the expected F: half of the best such F.

    `missed` counts the true entities that are not among the candidates.
    """
    ordered = np.sort(probabilities)[::-1]
    half_f = np.cumsum(ordered) / (np.arange(1, len(ordered) + 1) + ordered.sum() + missed)
    return float(half_f.max(initial=0))
