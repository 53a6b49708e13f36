"""Best paths, marginals and partition functions.

Each takes a weight for every edge, token scores, the sentence starts (ending with the number of
tokens) and optionally `allowed[token, label]`, which limits the paths.
"""

import numpy as np

from nerblend.chain import forward_backward, simd
from nerblend.chain.batches import SENTENCE, batches
from nerblend.chain.best_path import best_paths
from nerblend.chain.graph import Graph
from nerblend.chain.lattice import Lattice
from nerblend.chain.scores import Scores, checked_index, widened
from nerblend.errors import InputError

NO_GOLD = np.zeros(0, np.int32)


class ChainError(InputError):
    """The model has no answer for this input."""


def viterbi(
    lattice: Lattice,
    edge_weights: np.ndarray,
    scores: Scores,
    sentence_starts: np.ndarray,
    allowed: np.ndarray | None = None,
) -> np.ndarray:
    """Each token's label on its sentence's best legal path."""
    starts = np.array(sentence_starts, np.int64)
    labels = np.zeros(len(scores.index), np.int32)
    weights, table, index = _checked(lattice, edge_weights, scores, starts)
    mask = checked_mask(lattice, allowed, len(labels))
    graph = Graph.weighted(lattice, weights)
    stuck = best_paths(graph, weights[graph.edge], table, index, starts, mask, labels)
    if stuck >= 0:
        raise ChainError(f"no legal sequence of the allowed labels fits sentence {stuck + 1}.")
    return labels


def marginals(
    lattice: Lattice,
    edge_weights: np.ndarray,
    scores: Scores,
    sentence_starts: np.ndarray,
    allowed: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The probability of each label at each token, and each sentence's log partition."""
    weights, table, index = _checked(lattice, edge_weights, scores, sentence_starts)
    mask = checked_mask(lattice, allowed, len(index))
    graph, lanes = Graph.weighted(lattice, weights), batches(sentence_starts)
    by_column = simd.zeros(len(index), lattice.columns, np.float64)
    by_lane, whole = np.zeros(lanes.shape[:2]), np.array([0, len(lanes)])
    edge_counts = np.zeros((1, len(graph.edge)))
    model = (graph, np.exp(weights[graph.edge] - weights.max()), table, index)
    work, results = (lanes, whole, np.zeros(1, np.int64)), (by_column, by_lane, edge_counts)
    forward_backward.expect(*model, *work, (0.0, 1.0), mask, NO_GOLD, *results)
    log_z = np.diff(sentence_starts) * weights.max()
    np.add.at(log_z, lanes[:, :, SENTENCE], by_lane)
    if not np.isfinite(log_z).all():
        viterbi(lattice, edge_weights, scores, sentence_starts, allowed)
        raise ChainError(
            "the model's scores differ by more than 600, too much to turn into probabilities. "
            "Its file may be damaged; copy or train it again."
        )
    labels = np.arange(lattice.column_label.max() + 1)
    if np.array_equal(lattice.column_label, labels):
        return by_column[:, : len(labels)], log_z
    shares = [by_column[:, np.flatnonzero(lattice.column_label == i)].sum(axis=1) for i in labels]
    return np.column_stack(shares), log_z


def checked_mask(lattice: Lattice, allowed: np.ndarray | None, tokens: int) -> np.ndarray:
    if allowed is None:
        return np.zeros((0, 0), bool)
    if len(allowed) != tokens or allowed.shape[1] <= lattice.column_label.max():
        raise ChainError("the mask needs a row for each token and a column for each label.")
    return np.array(allowed, bool, order="C")


def _checked(
    lattice: Lattice, edge_weights: np.ndarray, scores: Scores, sentence_starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    sizes = (len(edge_weights), scores.table.shape[1], sentence_starts[-1])
    if sizes != (lattice.edges, lattice.columns, len(scores.index)):
        raise ChainError("the weights, scores and sentences do not fit the lattice.")
    if not all(array.max(initial=0) < np.inf for array in (edge_weights, scores.table)):
        raise ChainError("a weight or score is infinite or not a number.")
    index = checked_index(scores.index, len(scores.table))
    return np.array(edge_weights, np.float64), widened(scores.table), index
