"""Confidence intervals and paired tests for F that resample whole documents.

`counts` has the shape [documents, systems, splits, 3], and holds gold, found and exact entities.
A system's F is its mean over the splits. The splits share their documents, so a document is
drawn, or swapped, once for all of them.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nerblend.corpus import Integers
from nerblend.evaluation.scores import rates

Floats = NDArray[np.float64]

LEVEL = 0.05
_BATCH_CELLS = 1 << 22
_BATCH_ROWS = 500
_TIE = 1e-9


def mean_f(totals: NDArray) -> Floats:
    """F, averaged over the splits, from totals of the shape [..., splits, 3]."""
    return rates(totals[..., 0], totals[..., 1], totals[..., 2])[2].mean(axis=-1)


def _weighted_totals(
    counts: Integers, draws: int, weights: Callable[[Integers], NDArray]
) -> Iterator[Floats]:
    """Sum the documents under each draw's whole-number weights, a batch of draws at a time."""
    documents = len(counts)
    # Whole numbers below 2**24 add exactly in float32, in any order and on any processor.
    exact: Any = np.float32 if int(counts.max(initial=0)) * documents < 1 << 24 else np.float64
    flat = counts.reshape(documents, -1).astype(exact)
    batch = int(np.clip(_BATCH_CELLS // documents, 1, _BATCH_ROWS))
    for done in range(0, draws, batch):
        totals = weights(np.arange(done, min(done + batch, draws))).astype(exact) @ flat
        yield totals.astype(np.float64).reshape(-1, *counts.shape[1:])


def bootstrap(counts: Integers, resamples: int, seed: int) -> Floats:
    """Every system's F on each resample of the documents: [resamples, systems]."""
    random = np.random.default_rng(seed)
    documents = len(counts)

    def times_drawn(draws: Integers) -> Integers:
        drawn = random.integers(documents, size=(len(draws), documents))
        drawn += np.arange(len(draws))[:, None] * documents
        return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)

    return np.concatenate([mean_f(t) for t in _weighted_totals(counts, resamples, times_drawn)])


def interval(samples: Floats) -> Floats:
    """The lower and upper ends of each column's percentile interval."""
    return np.quantile(samples, [LEVEL / 2, 1 - LEVEL / 2], axis=0)


def permutation_test(counts: Integers, pairs: Integers, permutations: int, seed: int) -> Floats:
    """The two-sided p-value of the difference in F for each row (system, other) of `pairs`.

    If two systems are equal, it makes no difference which of them produced which output for a
    document. So swap their outputs on a random half of the documents, and see how often the
    difference is at least as large as the observed one. Where there are no more possible swaps
    than `permutations`, try them all.
    """
    random = np.random.default_rng(seed)
    documents = len(counts)
    first, second = pairs.T
    # F is the ratio of these two, which is quicker to find than precision and recall.
    terms = np.stack([counts[..., 2], counts[..., 0] + counts[..., 1]], 1).swapaxes(2, 3)
    ours, theirs = (terms.sum(axis=0)[..., systems] for systems in pairs.T)

    def difference(moved: NDArray) -> Floats:
        (a, b), (c, d) = (np.moveaxis(t, -3, 0) for t in (ours + moved, theirs - moved))
        return 200 * np.abs((a / np.maximum(b, 1) - c / np.maximum(d, 1)).mean(axis=-2))

    def every_swap(draws: Integers) -> Integers:
        return (draws[:, None] + 1) >> np.arange(documents) & 1

    def coins(draws: Integers) -> NDArray:
        octets = random.integers(256, size=(len(draws), -(-documents // 8)), dtype=np.uint8)
        return np.unpackbits(octets, axis=1, count=documents)

    swaps = coins
    if 2**documents <= permutations:
        swaps, permutations = every_swap, 2**documents - 1
    as_large, observed = np.zeros(len(pairs)), difference(np.zeros(()))
    for swapped in _weighted_totals(terms, permutations, swaps):
        moved = swapped.take(second, axis=-1) - swapped.take(first, axis=-1)
        as_large += (difference(moved) >= observed - _TIE).sum(axis=0)
    return (as_large + 1) / (permutations + 1)  # swapping nothing counts too


def holm(p_values: Floats) -> Floats:
    """Adjust p-values so that the chance of any false rejection among them is the test's level."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
