"""The unstructured exponential model (equation 2), fitted by iterative scaling."""

import logging

import numpy as np

from nerblend.combiners.base import TokenCombiner, Weight, weighted_votes, winning_labels
from nerblend.corpus import Integers

# A weak Gaussian prior keeps the weight of a system that is never wrong finite.
PRIOR_VARIANCE = 10.0
TOLERANCE = 1e-6
MAX_ITERATIONS = 10_000

log = logging.getLogger(__name__)


class Exponential(TokenCombiner):
    """A weighted vote, with one weight for each system, or for each system and category."""

    @property
    def per_type(self) -> bool:
        return "per-type" in self.method

    @property
    def categories(self) -> tuple[str, ...]:
        return ("O", *self.scheme.types) if self.per_type else ("all",)

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.systems) * len(self.categories),)

    def _weight_numbers(self) -> Integers:
        """The parameter that weighs each system's vote for each label."""
        category = (self.scheme.type_of + 1) * self.per_type
        return np.arange(len(self.systems))[:, None] * len(self.categories) + category

    def _learn(self, labels: Integers, gold: Integers, sentence_starts: Integers) -> None:
        self.parameters = iterative_scaling(labels, gold, self._weight_numbers())

    def _choose(self, labels: Integers, sentence_starts: Integers) -> Integers:
        return winning_labels(labels, self.parameters[self._weight_numbers()])

    def weights(self) -> list[Weight]:
        names = [(system, category) for system in self.systems for category in self.categories]
        return [(*name, value) for name, value in zip(names, self.parameters.tolist(), strict=True)]


def iterative_scaling(labels: Integers, gold: Integers, weight_numbers: Integers) -> np.ndarray:
    """The most probable weights, where `weight_numbers[system, label]` names a vote's weight.

    Features are taken relative to the gold label, so a weight moves by how much probability its
    right votes lack and its wrong votes hold, over the number of systems. Tokens that the model is
    sure of then do not slow it. Momentum, dropped whenever it overshoots, saves most iterations.
    """
    systems, size = weight_numbers.shape
    rows = np.ascontiguousarray(np.column_stack([labels, gold]), np.int32)
    distinct, repeats = np.unique(rows.view(f"V{4 * (systems + 1)}"), return_counts=True)
    rows = distinct.view(np.int32).reshape(-1, systems + 1)
    votes, is_right = rows[:, :-1], rows[:, :-1] == rows[:, -1:]
    number = weight_numbers[np.arange(systems), votes]

    def step(weights: np.ndarray) -> np.ndarray:
        scores = weighted_votes(votes, weights[number], size)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        probability = np.take_along_axis(odds, votes, 1) / odds.sum(axis=1, keepdims=True)
        error = (repeats[:, None] * (is_right - probability)).ravel()
        gradient = np.bincount(number.ravel(), error, len(weights)) - weights / PRIOR_VARIANCE
        mass = np.bincount(number.ravel(), np.abs(error), len(weights))
        return gradient / (systems * mass + 1 / PRIOR_VARIANCE)

    weights = ahead = np.zeros(weight_numbers.max() + 1)
    streak = 0
    for _ in range(MAX_ITERATIONS):
        change = step(ahead)
        if np.abs(change).max() < TOLERANCE:
            return ahead
        moved = ahead + change - weights
        streak = streak + 1 if change @ moved > 0 else 0
        weights = weights + moved
        ahead = weights + moved * streak / (streak + 3)
    log.warning("Iterative scaling stopped after %d iterations without converging.", MAX_ITERATIONS)
    return weights
