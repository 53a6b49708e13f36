import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import logsumexp

from nerblend.chain import (
    ChainError,
    Design,
    Lattice,
    Objective,
    Scores,
    Weights,
    fit,
    marginals,
    viterbi,
)
from nerblend.corpus import Scheme

KINDS = pytest.mark.parametrize(
    "kind", [Lattice.first_order, Lattice.second_order, Lattice.pairwise]
)
SCHEMES = [Scheme("iob2", ("a",)), Scheme("bioew", ("a",)), Scheme("ioe2", ("a", "b"))]


def paths(kind, legal, edge_weights, scores, allowed):
    """Every legal labelling of one sentence, with its score."""
    lattice = kind(legal)
    edge_of = {tuple(history): edge for edge, history in enumerate(lattice.history.tolist())}
    for path in itertools.product(*map(np.flatnonzero, allowed)):
        if all(legal[a, b] for a, b in itertools.pairwise((0, *path, 0))):
            padded, score = (-1, -1, *path), 0
            for t, label in enumerate(path):
                edge = edge_of[
                    padded[t] if kind == Lattice.second_order else -1, padded[t + 1], label
                ]
                score += edge_weights[edge] + scores[t, edge if kind == Lattice.pairwise else label]
            yield path, score


@KINDS
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(("masked", "spread"), [(False, 1), (True, 1), (True, 40)])
def test_inference_equals_brute_force(kind, scheme, masked, spread):
    random = np.random.default_rng(0)
    lattice = kind(scheme.legal)
    starts = np.cumsum([0, *random.integers(1, 5, 19)])
    edge_weights = random.normal(0, spread, lattice.edges)
    scores = random.normal(0, spread, (starts[-1], lattice.columns))
    allowed = random.random((starts[-1], len(scheme))) < (0.6 if masked else 1)
    allowed[:, 0] = True
    arguments = (lattice, edge_weights, Scores.dense(scores), starts, allowed if masked else None)
    best, (shares, log_z) = viterbi(*arguments), marginals(*arguments)
    for number, (a, b) in enumerate(itertools.pairwise(starts)):
        every = dict(paths(kind, scheme.legal, edge_weights, scores[a:b], allowed[a:b]))
        assert tuple(best[a:b]) == max(every, key=every.get)
        assert log_z[number] == pytest.approx(logsumexp(list(every.values())))
        expected = sum(
            np.eye(len(scheme))[list(p)] * np.exp(s - log_z[number]) for p, s in every.items()
        )
        np.testing.assert_allclose(shares[a:b], expected, atol=1e-9)


def problem(kind, partial, sentences=40, dtype=np.float64):
    random = np.random.default_rng(1)
    legal = SCHEMES[1].legal
    lattice = kind(legal)
    starts = np.cumsum([0, *random.integers(1, 5, sentences)])
    design = Design(
        random.integers(0, 6, (starts[-1], 2)), np.arange(7) * 2, random.integers(0, 4, 12), 4
    )
    attribute, column = np.nonzero(random.random((4, lattice.columns)) < 0.7)
    edges = np.tile(np.arange(lattice.edges), 2)
    tied = random.integers(0, 9, len(column)), random.integers(7, 14, len(edges))
    weights = Weights(attribute, column, tied[0], edges, tied[1])
    noise = Scores.dense(random.normal(size=(starts[-1], lattice.columns)))
    labels = viterbi(lattice, np.zeros(lattice.edges), noise, starts)
    allowed = np.eye(5, dtype=bool)[labels] | (random.random((len(labels), 5)) < 0.4 * partial)
    objective = Objective(
        lattice, design, weights, starts, allowed if partial else labels, 0.5, dtype
    )
    return objective, starts, allowed, random.normal(size=len(weights))


@KINDS
@pytest.mark.parametrize("partial", [False, True])
def test_loss_equals_brute_force_and_gradient_finite_differences(kind, partial):
    objective, starts, allowed, point = problem(kind, partial)
    loss, gradient = objective(point)
    edge_weights = objective.weights.of_edges(point, objective.lattice)
    factored = objective.design.scores(objective.weights.of_attributes(point, objective.lattice, 4))
    scores = factored.table[factored.index].sum(axis=1)
    expected = 0.5 * point @ point
    for a, b in itertools.pairwise(starts):
        for sign, mask in ((1, np.ones_like(allowed)), (-1, allowed)):
            every = paths(kind, SCHEMES[1].legal, edge_weights, scores[a:b], mask[a:b])
            expected += sign * logsumexp([score for _, score in every])
    assert loss == pytest.approx(expected)
    np.testing.assert_allclose(
        gradient, approx_fprime(point, lambda x: objective(x)[0], 1e-7), atol=1e-3
    )
    single = problem(kind, partial, dtype=np.float32)[0](point.astype(np.float32))
    assert single[0] == pytest.approx(loss, rel=1e-5)
    np.testing.assert_allclose(single[1], gradient, atol=1e-3)


@KINDS
def test_threads_do_not_change_the_result(kind):
    one, two = (fit(problem(kind, True, 500, np.float32)[0], threads=n) for n in (1, 2))
    assert one.converged
    assert one.point.tobytes() == two.point.tobytes()


def test_stopping_early_is_reported(caplog):
    assert not fit(problem(Lattice.first_order, False)[0], max_iterations=2).converged
    assert "without converging" in caplog.text


def test_a_very_long_sentence():
    scores = np.random.default_rng(2).normal(0, 3, (100_000, 3))
    lattice = Lattice.first_order(np.ones((3, 3), bool))
    arguments = (lattice, np.zeros(lattice.edges), Scores.dense(scores), np.array([0, 100_000]))
    assert (viterbi(*arguments) == scores.argmax(axis=1)).all()
    assert marginals(*arguments)[1][0] == pytest.approx(logsumexp(scores, axis=1).sum())


def test_a_favoured_label_that_no_path_reaches():
    lattice = Lattice.first_order(SCHEMES[0].legal)
    scores = Scores.dense(np.tile([0.0, 9, 0], (500, 1)))
    allowed = np.tile([True, True, False], (500, 1))
    shares, _ = marginals(lattice, np.zeros(lattice.edges), scores, np.array([0, 500]), allowed)
    np.testing.assert_allclose(shares, np.tile([1, 0, 0], (500, 1)))


@KINDS
@pytest.mark.parametrize("tokens", [0, 3])
def test_one_label_or_no_tokens(kind, tokens):
    lattice = kind(np.ones((1, 1), bool))
    scores = Scores.dense(np.ones((tokens, lattice.columns)))
    arguments = (lattice, np.zeros(lattice.edges), scores, np.unique([0, tokens]))
    assert viterbi(*arguments).tolist() == [0] * tokens
    np.testing.assert_allclose(marginals(*arguments)[0], np.ones((tokens, 1)))


@pytest.mark.parametrize("infer", [viterbi, marginals])
@pytest.mark.parametrize("second", [[False, True, False], [False] * 3])
def test_a_mask_that_leaves_no_path(infer, second):
    lattice = Lattice.first_order(SCHEMES[0].legal)
    allowed, scores = np.array([[True] * 3, second]), Scores.dense(np.zeros((2, 3)))
    with pytest.raises(ChainError, match="sentence 2"):
        infer(lattice, np.zeros(lattice.edges), scores, np.arange(3), allowed)
    with pytest.raises(ChainError, match="not a number"):
        infer(
            lattice,
            np.zeros(lattice.edges),
            replace(scores, table=scores.table * np.nan),
            np.arange(3),
        )
