from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nerblend.corpus import Spans
from nerblend.corpus.selection import Selections, expected_f_threshold

scored_spans = st.lists(
    st.tuples(st.integers(0, 9), st.integers(1, 4), st.integers(-3, 3)), max_size=7
)


@given(scored_spans)
def test_marginals_and_the_best_set_equal_brute_force(rows):
    start, length, scores = np.array(rows, int).reshape(-1, 3).T
    end = start + length
    sets = [
        chosen
        for chosen in product([False, True], repeat=len(rows))
        if all(
            end[i] <= start[j] or end[j] <= start[i]
            for i, j in combinations(np.flatnonzero(chosen), 2)
        )
    ]
    totals = np.array([np.dot(chosen, scores) for chosen in sets])
    selections = Selections(Spans(start, end, start * 0, ("X",)))
    probability, log_z = selections.marginals(scores)
    assert log_z == pytest.approx(np.log(np.exp(totals).sum()))
    assert probability == pytest.approx(np.exp(totals - log_z) @ np.array(sets))
    assert totals[sets.index(tuple(selections.best(scores)))] == totals.max()


def test_the_threshold_picks_the_set_with_the_best_expected_f():
    probability = np.random.default_rng(0).random(10)

    def expected_f(chosen):
        return 2 * np.dot(chosen, probability) / (sum(chosen) + probability.sum())

    best = max(product([False, True], repeat=10), key=expected_f)
    assert tuple(probability > expected_f_threshold(probability)) == best
