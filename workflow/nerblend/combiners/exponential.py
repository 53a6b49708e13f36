"""The unstructured exponential model (equation 2), fitted by iterative scaling."""

import logging

import numpy as np
from scipy.sparse import csr_array

from nerblend.combiners.base import TokenCombiner, Weight, winning_labels
from nerblend.combiners.patterns import Patterns
from nerblend.corpus import Integers

# A weak Gaussian prior keeps the weight of a system that is never wrong finite.
PRIOR_VARIANCE = 10.0
TOLERANCE = 1e-6
MAX_ITERATIONS = 10_000
LARGEST_SCORE = 600  # its exponential is still finite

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

    def _learn(self, patterns: Patterns, gold: Integers) -> None:
        self.parameters = iterative_scaling(patterns, gold, self._weight_numbers())

    def _choose(self, patterns: Patterns) -> Integers:
        return winning_labels(patterns.labels, self.parameters[self._weight_numbers()])[patterns.of]

    def weights(self) -> list[Weight]:
        names = [(system, category) for system in self.systems for category in self.categories]
        return [(*name, value) for name, value in zip(names, self.parameters.tolist(), strict=True)]


def iterative_scaling(patterns: Patterns, gold: Integers, weight_numbers: Integers) -> np.ndarray:
    """The most probable weights, where `weight_numbers[system, label]` names a vote's weight.

    Features are taken relative to the gold label, so a weight moves by how much probability its
    right votes lack and its wrong votes hold, over the number of systems. Tokens that the model is
    sure of then do not slow it. Momentum, dropped whenever it overshoots, saves most iterations.
    """
    (systems, size), labels = weight_numbers.shape, patterns.labels
    # A cell is a pattern and a label that some of its systems vote for. Other labels score 0.
    cells, cell_of = np.unique(np.arange(len(labels))[:, None] * size + labels, return_inverse=True)
    pattern, number = cells // size, weight_numbers[np.arange(systems), labels].ravel()
    shape = (len(cells), weight_numbers.max() + 1)
    votes = csr_array((np.ones(len(number)), (cell_of.ravel(), number)), shape)
    voters, unvoted = votes.T.tocsr(), size - np.bincount(pattern)
    right = np.bincount(patterns.of * size + gold, minlength=len(labels) * size)[cells]
    wrong = np.bincount(patterns.of)[pattern] - right

    def step(weights: np.ndarray) -> np.ndarray:
        odds = np.exp((votes @ weights).clip(-LARGEST_SCORE, LARGEST_SCORE))
        probability = odds / (np.bincount(pattern, odds) + unvoted)[pattern]
        lacking, excess = voters @ (right * (1 - probability)), voters @ (wrong * probability)
        gradient = lacking - excess - weights / PRIOR_VARIANCE
        return gradient / (systems * (lacking + excess) + 1 / PRIOR_VARIANCE)

    weights = ahead = np.zeros(shape[1])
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
