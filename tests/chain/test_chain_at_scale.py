"""Many labels, long sentences and many threads, against a plain recursion in log space."""

import itertools
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.special import logsumexp

from nerblend import chain
from nerblend.chain import Design, Lattice, Objective, Scores, Weights, fit, marginals, viterbi
from nerblend.chain.batches import END, START, batches
from nerblend.chain.graph import Graph
from nerblend.corpus import Scheme


def scheme(name, types):
    return Scheme(name, tuple(map(str, range(types))))


def plain(lattice, edge_weights, scores):
    """One sentence's log partition, label marginals, edge counts and best score."""
    target = lattice.group_target[lattice.edge_group()]
    steps = edge_weights + scores[:, lattice.edge_column()]
    forward, backward, best = np.full((3, len(scores) + 1, len(lattice.final)), -np.inf)
    forward[0, 0] = best[0, 0] = backward[-1, lattice.final] = 0
    for t, step in enumerate(steps):
        np.logaddexp.at(forward[t + 1], target, forward[t, lattice.source] + step)
        np.maximum.at(best[t + 1], target, best[t, lattice.source] + step)
        np.logaddexp.at(backward[-t - 2], lattice.source, backward[-t - 1, target] + steps[-t - 1])
    log_z = logsumexp(forward[-1, lattice.final])
    through = np.exp(forward[:-1, lattice.source] + steps + backward[1:, target] - log_z)
    shares = through @ np.eye(lattice.columns)[lattice.edge_column()]
    return log_z, shares, through.sum(axis=0), best[-1, lattice.final].max()


def check_inference(lattice, edge_weights, scores, starts):
    arguments = (lattice, edge_weights, Scores.dense(scores), starts)
    labels, (shares, log_z) = viterbi(*arguments), marginals(*arguments)
    path = edge_weights[lattice.follow(labels, starts)] + scores[np.arange(len(labels)), labels]
    for number, (a, b) in enumerate(itertools.pairwise(starts)):
        expected = plain(lattice, edge_weights, scores[a:b])
        assert log_z[number] == pytest.approx(expected[0], rel=1e-10)
        np.testing.assert_allclose(shares[a:b], expected[1], atol=1e-8)
        assert path[a:b].sum() == pytest.approx(expected[3])


def problem(lattice, lengths, share_weighted, dtype=np.float64):
    random = np.random.default_rng(3)
    starts = np.cumsum([0, *lengths])
    rows = random.integers(0, 30, (starts[-1], 3))
    design = Design(rows, np.arange(31) * 2, random.integers(0, 20, 60), 21)
    attribute, column = np.nonzero(random.random((21, lattice.columns)) < share_weighted)
    edges = np.flatnonzero(random.random(lattice.edges) < share_weighted)
    cells = np.arange(len(column))
    weights = Weights(attribute, column, cells, edges, len(cells) + np.arange(len(edges)))
    noise = Scores.dense(random.normal(size=(starts[-1], lattice.columns)))
    labels = viterbi(lattice, np.zeros(lattice.edges), noise, starts)
    objective = Objective(lattice, design, weights, starts, labels, 0.5, dtype)
    return objective, starts, labels, random.normal(0, 2, len(weights))


MANY_LABELS = [
    Lattice.first_order(np.ones((70, 70), bool)),
    Lattice.first_order(scheme("iob2", 45).legal),
    Lattice.first_order(scheme("bioew", 35).legal),
    Lattice.second_order(scheme("ioe2", 14).legal),
]
FEW_LABELS = [
    kind(scheme("bioew", 1).legal) for kind in (Lattice.first_order, Lattice.second_order)
]


@pytest.mark.parametrize("lattice", MANY_LABELS)
def test_inference_with_few_weighted_edges(lattice):
    random = np.random.default_rng(0)
    edge_weights = random.normal(0, 20, lattice.edges) * (random.random(lattice.edges) < 0.02)
    edge_weights[lattice.edge_column() == 3] = -300
    assert len(Graph.weighted(lattice, edge_weights).edge) < lattice.edges / 2
    starts = np.cumsum([0, 1, 2, 5, 3])
    check_inference(lattice, edge_weights, random.normal(0, 3, (11, lattice.columns)), starts)


def test_the_work_at_a_token_follows_the_labels_and_not_their_square():
    def work(labels):
        lattice = Lattice.first_order(np.ones((labels, labels), bool))
        _, last, label = lattice.history.T
        graph = Graph.of(lattice, (last != 0) & (label != 0) & (last != label))
        return len(graph.edge) + len(graph.sums)

    assert work(600) < 9 * work(100)


@pytest.mark.parametrize("lattice", FEW_LABELS)
def test_a_long_sentence_fills_every_lane(lattice):
    starts, random = np.cumsum([0, 3, 1500, 20, 513]), np.random.default_rng(1)
    lanes = batches(starts)
    assert (lanes[:, :, END] - lanes[:, :, START]).max() < 100
    scores = random.normal(0, 3, (starts[-1], lattice.columns))
    check_inference(lattice, random.normal(size=lattice.edges), scores, starts)


@pytest.mark.parametrize("decided_at", [0, 300, 599])
def test_a_long_sentence_whose_labels_all_hang_on_one_token(decided_at):
    lattice = Lattice.first_order(np.ones((2, 2), bool))
    _, last, label = lattice.history.T
    scores = np.zeros((600, 2))
    scores[decided_at, 1] = 2
    check_inference(lattice, -40.0 * ((last >= 0) & (last != label)), scores, np.array([0, 600]))


@pytest.mark.parametrize(
    ("lattice", "lengths", "share_weighted"),
    [(each, [4, 1, 7], 0.02) for each in MANY_LABELS]
    + [(each, [900, 5, 1300, 40], 0.7) for each in FEW_LABELS],
)
def test_loss_and_gradient(lattice, lengths, share_weighted):
    objective, starts, labels, point = problem(lattice, lengths, share_weighted)
    weights, design = objective.weights, objective.design
    has = np.eye(design.size)[design.attributes].reshape(design.rows, 2, -1).sum(axis=1)
    has = has[design.index].sum(axis=1)
    scores = has @ weights.of_attributes(point, lattice, design.size)
    edge_weights, path = weights.of_edges(point, lattice), lattice.follow(labels, starts)
    sentences = [plain(lattice, edge_weights, scores[a:b]) for a, b in itertools.pairwise(starts)]
    log_z, shares, counts, _ = zip(*sentences, strict=True)
    gold = edge_weights[path].sum() + scores[np.arange(len(labels)), labels].sum()
    by_cell = has.T @ (np.concatenate(shares) - np.eye(lattice.columns)[labels])
    by_edge = sum(counts) - np.bincount(path, minlength=lattice.edges)
    gradient = point + np.append(by_cell[weights.attribute, weights.column], by_edge[weights.edge])

    single = problem(lattice, lengths, share_weighted, np.float32)[0](point.astype(np.float32))
    for found, tolerance in ((objective(point), 1e-9), (single, 1e-4)):
        assert found[0] == pytest.approx(sum(log_z) - gold + point @ point / 2, rel=tolerance)
        np.testing.assert_allclose(found[1], gradient, atol=100 * tolerance, rtol=tolerance)


@pytest.mark.parametrize(("lattice", "share"), [(MANY_LABELS[1], 0.02), (FEW_LABELS[1], 0.7)])
def test_any_number_of_threads_gives_the_same_bytes(lattice, share):
    objective = problem(lattice, [700, *range(1, 30)] + [9] * 4000, share, np.float32)[0]
    points = {fit(objective, 0, 2, threads).point.tobytes() for threads in (1, 2, 3, 16, 64)}
    assert len(points) == 1


def test_a_change_to_the_vector_code_renews_cached_kernels(tmp_path):
    package = tmp_path / "nerblend/chain"
    shutil.copytree(Path(chain.__file__).parent, package, ignore=shutil.ignore_patterns("__*"))
    for folder in (package, package.parent):
        (folder / "__init__.py").touch()
    program = """
import numpy as np
from nerblend.chain import simd, sums
source, target = simd.zeros(1, 1, np.float32) + 1, simd.zeros(1, 1, np.float32)
sums.add_rows(np.array([0, 2]), np.array([0, 0]), source, target)
print(target[0, 0])
"""

    def run():
        return float(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path))

    assert run() == 2
    simd = package / "simd.py"
    simd.write_text(simd.read_text().replace('operator.add, "fadd"', 'operator.add, "fsub"'))
    assert run() == -2
