"""How far to trust each system, from nothing but the outputs."""

import numpy as np

from nerblend.corpus import Flags

ROUNDS = 200
COPIES_ABOVE = 0.95  # the agreement at which two systems count as one
EXCESS_WEIGHT = 0.02  # of agreement beyond the model's, which is put down to shared errors
RIDGE = 0.15
SILENCE_POWER = 0.6  # a system that finds few entities is marked down by this power of its size
SIZE_CAP = 1.1
FLOOR = 0.2  # of the mean weight, added to every system's
HABIT_RIDGE = 50.0


def vote_weights(proposed: Flags) -> np.ndarray:
    """Weights that sum to 1, given `proposed[candidate, system]`.

    They are least-squares weights for predicting the truth from the votes, so systems that share
    errors share weight, and a system that agrees with no other gets little.
    """
    votes = proposed.astype(float)
    shared = votes.T @ votes
    size = np.sqrt(np.diag(shared).clip(min=1))
    agreement = shared / np.outer(size, size)
    np.fill_diagonal(agreement, 1)
    distinct, copy_of, copies = np.unique(
        (agreement > COPIES_ABOVE).argmax(axis=1), return_inverse=True, return_counts=True
    )
    agreement, size = agreement[np.ix_(distinct, distinct)], size[distinct]
    quality = _closeness_to_truth(agreement)
    size /= np.average(size, weights=quality)
    target = quality * size.clip(max=SIZE_CAP) ** SILENCE_POWER
    weights = np.ones(len(size))
    for _ in range(ROUNDS):  # multiplicative updates keep every weight positive
        weights *= target / (agreement @ weights + RIDGE * weights)
    weights = weights / size.clip(min=1) + FLOOR * weights.mean()
    return (weights / weights.sum() / copies)[copy_of]


def habits(proposed: Flags, votes: np.ndarray, plausibility: np.ndarray) -> np.ndarray:
    """For each candidate, whether its proposers' candidates are more plausible than the others'.

    A system that often proposes malformed or inconsistent entities tends to be the weaker one.
    """
    design = np.column_stack([proposed, np.ones(len(proposed))])
    centred = plausibility - plausibility.sum() / max(len(plausibility), 1)
    gram = design.T @ design + HABIT_RIDGE * np.eye(len(design.T))
    effect = np.linalg.solve(gram, centred @ design)[:-1]
    return proposed @ (effect - votes * effect.sum())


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
