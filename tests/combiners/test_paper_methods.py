from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

from nerblend.chain import Lattice
from nerblend.combiners.crf import C2
from nerblend.combiners.exponential import PRIOR_VARIANCE
from nerblend.combiners.patterns import distinct_rows, label_matrix
from nerblend.combiners.registry import create
from nerblend.corpus import Corpus, Spans
from tests.combiners.crfsuite_peer import crfsuite_combiner, crfsuite_entities
from tests.combiners.pools import first_documents, simulated_corpus, simulated_pool

CORPUS, GOLD = simulated_corpus()
POOL = simulated_pool(GOLD, [0.4, 0.1, 0.3, 0.2])


def voted(method, *systems, tie_order=("X", "Y")):
    corpus = Corpus.of([[list("abcd")]])
    outputs = {str(i): Spans.of(entities) for i, entities in enumerate(systems)}
    return (
        create(method, tie_order=tie_order).fit(corpus, outputs).predict(corpus, outputs).triples()
    )


def test_a_tie_goes_to_the_earlier_type_then_to_an_entity_then_to_inside():
    assert voted("vote", [(0, 1, "Y")], [(0, 1, "X")]) == [(0, 1, "X")]
    assert voted("vote", [(0, 1, "Y")], [(0, 1, "X")], tie_order=["Y"]) == [(0, 1, "Y")]
    assert voted("vote", [], [(0, 1, "Y")]) == [(0, 1, "Y")]
    assert voted("vote-iob2", [(0, 1, "X"), (1, 2, "X")], [(0, 2, "X")]) == [(0, 2, "X")]


def test_only_iob2_keeps_adjacent_entities_apart():
    adjacent = [(0, 1, "X"), (1, 2, "X")]
    assert voted("vote", adjacent, adjacent) == [(0, 2, "X")]
    assert voted("vote-iob2", adjacent, adjacent) == voted("best-single", adjacent, []) == adjacent


def test_a_vote_is_equation_1_over_the_systems_that_the_labels_rank_highest():
    order = ["work-of-art", "place", "person"]
    combiner = create("vote-3", tie_order=order).fit(CORPUS, POOL, GOLD)

    def categories(spans):
        named = {i: kind for start, end, kind in spans.triples() for i in range(start, end)}
        return [named.get(i) for i in range(len(CORPUS))]

    votes = zip(*(categories(POOL[name]) for name in ("s1", "s3", "s2")), strict=True)
    expected = [max([*order, None], key=Counter(token).__getitem__) for token in votes]
    assert categories(combiner.predict(CORPUS, POOL)) == expected


@pytest.mark.parametrize("method", ["exp", "exp-iob2", "exp-per-type", "exp-per-type-iob2"])
def test_iterative_scaling_finds_the_optimum_that_lbfgs_finds(method):
    labelled = first_documents(CORPUS, 8)
    combiner = create(method).fit(CORPUS, POOL, GOLD, labelled)
    scheme = combiner.scheme
    agrees = label_matrix(scheme, POOL.values(), len(CORPUS))[labelled, :, None] == range(
        len(scheme)
    )
    right = scheme.encode(GOLD, len(CORPUS))[labelled]
    category = (scheme.type_of + 1) * ("per-type" in method)

    def loss(weights):
        scores = (agrees * weights.reshape(len(POOL), -1)[:, category]).sum(axis=1)
        log_likelihood = scores[np.arange(len(right)), right].sum() - logsumexp(scores, 1).sum()
        return weights @ weights / (2 * PRIOR_VARIANCE) - log_likelihood

    ours = np.array([weight for _, _, weight in combiner.weights()])
    theirs = minimize(loss, np.zeros(len(ours)), method="L-BFGS-B", tol=1e-12)
    assert loss(ours) == pytest.approx(theirs.fun, abs=1e-4)
    assert ours == pytest.approx(theirs.x, abs=0.01)


@pytest.mark.parametrize("merged_cells", [0, 10_000])
def test_the_crf_is_equation_4_by_brute_force(merged_cells, monkeypatch):
    monkeypatch.setattr("nerblend.combiners.crf.MOST_MERGED_CELLS", merged_cells)
    corpus = Corpus.of([[list("abc")] * 6])
    gold = Spans.of([(0, 2, "X"), (3, 4, "X"), (4, 6, "X"), (8, 9, "X"), (13, 15, "X")])
    outputs = {
        "a": gold.take(np.array([0, 1, 2, 4])),
        "b": Spans.of([(1, 2, "X"), (3, 6, "X"), (8, 9, "X")]),
    }
    combiner = create("crf-iob2").fit(corpus, outputs, gold)
    scheme = combiner.scheme
    pairs = [tuple(pair) for pair in Lattice.pairwise(scheme.legal).history[:, 1:].tolist()]
    paths = [p for p in product(range(3), repeat=3) if set(pairwise((-1, *p))) <= set(pairs)]

    def features(path, systems):
        own = list(pairwise((-1, *path)))
        same_label = [sum(np.equal(path, labels)) for labels in systems]
        same_pair = [sum(map(tuple.__eq__, own, pairwise((-1, *labels)))) for labels in systems]
        return [*same_label, *same_pair, *map(own.count, pairs)]

    sentences = label_matrix(scheme, outputs.values(), 18).reshape(6, 3, 2).transpose(0, 2, 1)
    table = np.array([[features(path, systems) for path in paths] for systems in sentences])
    right = [paths.index(tuple(path)) for path in scheme.encode(gold, 18).reshape(6, 3)]

    def loss(weights):
        scores = table @ weights
        return logsumexp(scores, 1).sum() - scores[range(6), right].sum() + C2 * weights @ weights

    assert combiner.parameters == pytest.approx(minimize(loss, combiner.parameters * 0).x, abs=0.01)
    best = [paths[i] for i in (table @ combiner.parameters).argmax(axis=1)]
    assert scheme.encode(combiner.predict(corpus, outputs), 18).tolist() == np.ravel(best).tolist()


@pytest.mark.parametrize("method", ["crf-untied", "crf-untied-iob2"])
@pytest.mark.parametrize("left_out", [None, "place"])
def test_the_untied_crf_has_the_weights_and_labels_of_python_crfsuite(method, left_out, tmp_path):
    labelled, gold = first_documents(CORPUS, 8), GOLD.with_types(sorted({*GOLD.types} - {left_out}))
    combiner = create(method).fit(CORPUS, POOL, gold, labelled)
    peer = crfsuite_combiner(tmp_path / "model", combiner.scheme, CORPUS, POOL, gold, labelled, 0)
    size, dump = len(combiner.scheme), peer.info()
    expected = np.zeros((len(POOL) + 1, size, size))
    for (attribute, label), weight in dump.state_features.items():
        expected[(*map(int, attribute.split("=")), int(label))] = weight
    for (previous, label), weight in dump.transitions.items():
        expected[-1, int(previous), int(label)] = weight
    ours = combiner.parameters[:-1].reshape(expected.shape)
    assert np.array_equal(ours != 0, expected != 0)
    assert ours == pytest.approx(expected, abs=0.01)
    found = crfsuite_entities(peer, combiner.scheme, CORPUS, POOL)
    assert combiner.predict(CORPUS, POOL).triples() == found.triples()


def test_distinct_rows_of_a_table_too_wide_for_one_number():
    table = np.random.default_rng(0).integers(0, 100, (3, 40))[[0, 1, 0, 2, 1, 0]]
    table[-1, 0] += 1
    rows, which = distinct_rows(table)
    assert len(rows) == 4
    assert np.array_equal(rows[which], table)
