"""A weight for each system's vote, from nothing but how the systems agree."""

import numpy as np

from nerblend.corpus import Flags

ROUNDS = 200
# How much agreement above the model's counts against it; such excess is put down to shared errors.
EXCESS_WEIGHT = 0.02
RIDGE = 0.03
SILENCE_POWER = 0.6


def vote_weights(proposed: Flags) -> np.ndarray:
    """Weights that sum to 1, given `proposed[candidate, system]`.

    They are the least-squares weights for predicting the truth from the votes, so copies share
    one weight, and a system that agrees with no other gets none.
    """
    distinct, copy_of, copies = _distinct_systems(proposed)
    shared = distinct.T @ distinct
    size = np.sqrt(np.diag(shared).clip(min=1))
    agreement = shared / np.outer(size, size)
    quality = _closeness_to_truth(agreement)
    typical = np.average(size, weights=quality)
    target = quality * np.minimum(size / typical, SIZE_CAP) ** SILENCE_POWER
    agreement += RIDGE * np.eye(len(size))
    weights = np.ones(len(size))
    for _ in range(ROUNDS):  # multiplicative updates keep every weight positive
        weights *= target / (agreement @ weights)
    weights = weights * np.minimum(typical / size, 1) + FLOOR * weights.mean()
    return (weights / weights.sum() / copies)[copy_of]


SIZE_CAP = 1.1
FLOOR = 0.1


def _distinct_systems(proposed: Flags) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One column for each distinct output, each system's column, and how many share each."""
    keys = [column.tobytes() for column in proposed.T]
    first, copy_of, copies = np.unique(
        [keys.index(key) for key in keys], return_inverse=True, return_counts=True
    )
    return proposed[:, first].astype(float), copy_of, copies


def _closeness_to_truth(agreement: np.ndarray) -> np.ndarray:
    """The `q` for which `q[i] * q[j]` best fits the agreement of each pair, from below.

    Systems with independent errors agree by that product, and shared errors only add to it.
    """
    others = 1 - np.eye(len(agreement))
    quality = np.ones(len(agreement))
    for _ in range(ROUNDS):
        excess = agreement > np.outer(quality, quality)
        trust = others * np.where(excess, EXCESS_WEIGHT, 1)
        fitted = (trust * agreement) @ quality / (trust @ quality**2).clip(min=1e-12)
        quality = (quality + fitted.clip(0.01, 1)) / 2
    return quality
