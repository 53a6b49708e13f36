"""Which systems repeat one another, and so should share a vote."""

import numpy as np

from nerblend.combiners.span.candidates import Candidates

# With three systems, two that share errors look the same as two that are better than the third.
FEWEST_SYSTEMS = 4
NEAR_COPY = 0.05  # the disagreement at which two systems begin to count as one in the fit
EXCESS_WEIGHT = 0.02  # in the fit, of agreement beyond what independent errors would give
CHANCE = 0.1  # a fit from below leaves about this much correlation between independent systems
PRIOR_ENTITIES = 20
ROUNDS = 100


def independence(candidates: Candidates) -> np.ndarray:
    """How much of a vote each system has, as [type, system]: 1 if it shares no errors."""
    correlation = _error_correlation(candidates)
    share = (candidates.counts > 0).astype(float)
    for _ in range(ROUNDS):  # solves share @ correlation = 1 with no negative share
        share /= (share @ correlation).clip(min=1e-9)
    return share


def _error_correlation(candidates: Candidates) -> np.ndarray:
    """The residual correlation of each pair in a one-factor model, averaged over the types."""
    systems = candidates.proposed.shape[1]
    total, weight = np.zeros((2, systems, systems))
    for kind, counts in enumerate(candidates.counts):
        active = np.flatnonzero(counts)
        if len(active) < FEWEST_SYSTEMS:
            continue
        votes = candidates.proposed[candidates.spans.type == kind][:, active].astype(float)
        size = np.sqrt(np.outer(counts[active], counts[active]))
        agreement = votes.T @ votes / size
        accuracy = _accuracy(agreement).clip(max=0.99)
        noise = np.sqrt(1 - accuracy**2)
        pairs = np.ix_(active, active)
        total[pairs] += size * (agreement - np.outer(accuracy, accuracy)) / np.outer(noise, noise)
        weight[pairs] += size
    correlation = np.interp(total / (weight + PRIOR_ENTITIES), (CHANCE, 1), (0, 1))
    np.fill_diagonal(correlation, 1)
    return correlation


def _accuracy(agreement: np.ndarray) -> np.ndarray:
    """The `q` for which `q[i] * q[j]` best fits the agreement of each pair, from below.

    Systems with independent errors agree by that product, and shared errors only add to it.
    """
    likeness = np.exp((agreement - 1) / NEAR_COPY)
    alone = 1 / likeness.sum(axis=1)
    pairs = np.outer(alone, alone) * (1 - likeness).clip(min=1e-3) ** 2
    np.fill_diagonal(pairs, 0)
    accuracy = np.ones(len(agreement))
    for _ in range(ROUNDS):
        weight = pairs * np.where(agreement > np.outer(accuracy, accuracy), EXCESS_WEIGHT, 1)
        fitted = (weight * agreement) @ accuracy / (weight @ accuracy**2)
        accuracy = (accuracy + fitted.clip(0.01, 1)) / 2
    return accuracy
