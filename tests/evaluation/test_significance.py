from itertools import product

import numpy as np
import pytest
from scipy import stats

from nerblend.evaluation.significance import bootstrap, holm, interval, permutation_test

PAIR = np.array([[0, 1]])


def simulate(random, documents, accuracies, splits=5):
    """Documents differ in length and difficulty, and each split leaves a tenth of them out.

    A system's output is nearly the same in every split, as a real combiner's is.
    """
    gold = random.poisson(random.gamma(2, 10, documents))[:, None, None]
    mood = random.normal(0, 0.1, (documents, 1, 1)) + random.normal(
        0, 0.05, (documents, len(accuracies), 1)
    )
    exact = random.binomial(gold, np.clip(np.array(accuracies)[:, None] + mood, 0, 1))
    found = exact + random.poisson(0.25 * gold + 0 * exact)
    found = found + random.binomial(1, 0.1, (documents, len(accuracies), splits))
    tested = random.random((documents, 1, splits, 1)) > 0.1
    return np.stack(np.broadcast_arrays(gold, found, exact), axis=-1) * tested


def plain_f(counts):
    """One system's mean F from [documents, splits, 3]."""
    gold, found, exact = counts.sum(axis=0).T
    return np.mean(200 * exact / (gold + found))


@pytest.mark.parametrize("documents", [10, 100])
def test_equal_systems_are_called_different_at_the_stated_rate(documents):
    random = np.random.default_rng(0)
    p = np.array(
        [
            permutation_test(simulate(random, documents, [0.7, 0.7]), PAIR, 199, seed)[0]
            for seed in range(1000)
        ]
    )
    rate = np.mean(p <= 0.05)
    print(f"{documents} documents: rejected {rate:.3f}")
    assert 0.03 <= rate <= 0.07


def test_the_correction_holds_the_rate_for_a_family_of_equal_systems():
    random = np.random.default_rng(1)
    pairs = np.transpose(np.triu_indices(5, 1))
    p = [
        permutation_test(simulate(random, 40, [0.7] * 5, splits=1), pairs, 399, seed)
        for seed in range(400)
    ]
    raw = np.mean([family.min() <= 0.05 for family in p])
    corrected = np.mean([holm(family).min() <= 0.05 for family in p])
    print(f"any of ten rejected: {raw:.3f} uncorrected, {corrected:.3f} corrected")
    assert raw > 0.2
    assert 0.01 <= corrected <= 0.07


def test_a_real_difference_is_found():
    counts = simulate(np.random.default_rng(2), 200, [0.7, 0.76])
    assert permutation_test(counts, PAIR, 999, 0)[0] == 0.001


def test_identical_outputs_have_a_p_of_one():
    counts = simulate(np.random.default_rng(3), 20, [0.7]).repeat(2, axis=1)
    assert permutation_test(counts, PAIR, 99, 0)[0] == 1


def test_the_p_value_is_that_of_trying_every_swap():
    counts = simulate(np.random.default_rng(4), 9, [0.7, 0.75])
    rows = np.arange(9)
    gaps = [
        abs(plain_f(counts[rows, swap]) - plain_f(counts[rows, 1 - swap]))
        for swap in map(np.array, product((0, 1), repeat=9))
    ]
    exact = np.mean(np.array(gaps) >= gaps[0] - 1e-9)
    assert 0.05 < exact < 0.95
    assert permutation_test(counts, PAIR, 512, 0)[0] == exact
    sampled = [permutation_test(counts, PAIR, 499, seed)[0] for seed in range(40)]
    assert np.mean(sampled) == pytest.approx(exact, abs=0.01)


def test_the_interval_agrees_with_scipy():
    counts = simulate(np.random.default_rng(5), 60, [0.7])
    peer = stats.bootstrap(
        (np.arange(60),),
        lambda drawn: plain_f(counts[drawn, 0]),
        n_resamples=3000,
        method="percentile",
        rng=0,
    )
    ours = interval(bootstrap(counts, 3000, 0))[:, 0]
    assert ours == pytest.approx(peer.confidence_interval, abs=0.3)


def test_repeating_a_split_does_not_narrow_the_interval():
    counts = simulate(np.random.default_rng(6), 30, [0.7], splits=1)
    assert bootstrap(counts.repeat(5, axis=2), 200, 0) == pytest.approx(bootstrap(counts, 200, 0))


def test_counts_too_large_for_single_precision_add_exactly():
    counts = simulate(np.random.default_rng(7), 30, [0.7]) + 1
    assert bootstrap(counts * 1_000_003, 99, 0) == pytest.approx(bootstrap(counts, 99, 0), abs=1e-9)


def test_holm_on_a_worked_example():
    assert holm(np.array([0.04, 0.01, 0.6, 0.03, 0.7])) == pytest.approx([0.12, 0.05, 1, 0.12, 1])
