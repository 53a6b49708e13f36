"""Conditional maximum likelihood with a Gaussian prior, from full or partial labels."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from nerblend.chain import forward_backward, simd, sums
from nerblend.chain.batches import batches, tokens_by_position
from nerblend.chain.graph import Graph
from nerblend.chain.inference import NO_GOLD, ChainError, checked_mask, viterbi
from nerblend.chain.lattice import Lattice
from nerblend.chain.optimise import Minimum, Watcher, dot, minimise
from nerblend.chain.schedule import MOST_THREADS, Round, Schedule
from nerblend.chain.scores import Design, Scores

# The share of a feature's occurrences at which a fitted model is still unsure.
DOUBT = 0.03

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Weights:
    """Where each parameter acts. A parameter that is named more than once is tied.

    The score of `attribute[i]` in `column[i]` is parameter `cell_parameter[i]`, and each such
    cell is named once. Parameter `edge_parameter[i]` is added to the weight of `edge[i]`.
    """

    attribute: np.ndarray
    column: np.ndarray
    cell_parameter: np.ndarray
    edge: np.ndarray
    edge_parameter: np.ndarray

    def __len__(self) -> int:
        return 1 + int(
            max(self.cell_parameter.max(initial=-1), self.edge_parameter.max(initial=-1))
        )

    def of_edges(self, parameters: np.ndarray, lattice: Lattice) -> np.ndarray:
        return np.bincount(self.edge, parameters[self.edge_parameter], lattice.edges).astype(float)

    def of_attributes(self, parameters: np.ndarray, lattice: Lattice, size: int) -> np.ndarray:
        """The table that `Design.scores` takes, for a design of `size` attributes."""
        table = np.zeros((size, lattice.columns), parameters.dtype)
        table[self.attribute, self.column] = parameters[self.cell_parameter]
        return table


class Objective:
    """Negative log likelihood plus `c2` times the squared parameters, and its gradient.

    `labels` is one label for each token, or a mask [token, label] of those that may be right.
    """

    def __init__(
        self,
        lattice: Lattice,
        design: Design,
        weights: Weights,
        sentence_starts: np.ndarray,
        labels: np.ndarray,
        c2: float,
        dtype: DTypeLike = np.float32,
    ) -> None:
        tokens = len(design.index)
        if not tokens or not tokens == len(labels) == sentence_starts[-1]:
            raise ChainError("training needs at least one token, and labels for each.")
        self.lattice, self.design, self.weights, self.c2 = lattice, design, weights, c2
        self.dtype = np.dtype(dtype)
        self._allowed = checked_mask(lattice, labels if labels.ndim == 2 else None, tokens)
        if labels.ndim == 2:
            flat = Scores(np.zeros((1, lattice.columns)), np.zeros((tokens, 1), np.int32))
            labels = viterbi(lattice, np.zeros(lattice.edges), flat, sentence_starts, labels)
        self._path = lattice.follow(labels, sentence_starts)
        if (self._path < 0).any():
            raise ChainError(f"the label of token {np.argmin(self._path) + 1} is illegal there.")
        self._partial = len(self._allowed) > 0
        self._gold = (
            NO_GOLD if self._partial else lattice.edge_column()[self._path].astype(np.int32)
        )
        self._gold_edges = np.bincount(self._path, minlength=lattice.edges) * (not self._partial)
        self._graph = Graph.of(lattice, np.bincount(weights.edge, minlength=lattice.edges) == 0)
        self._batches = batches(sentence_starts)
        self._tokens = tokens_by_position(self._batches)
        self._table = simd.zeros(design.rows, lattice.columns, dtype)
        self._row_gradient = simd.zeros(design.rows, lattice.columns, dtype)
        self._lay_out_weights()
        self.use_threads(1)

    def _lay_out_weights(self) -> None:
        """Keep only those vectors of the table [attribute, column] that have a weight."""
        vectors = self._table.shape[1] // simd.LANES
        block = self.weights.attribute * np.int64(vectors) + self.weights.column // simd.LANES
        used = np.zeros(self.design.size * vectors, bool)
        used[block] = True
        before = np.append(0, np.cumsum(used)).astype(np.uint32)
        self._cells = before[block] * np.int64(simd.LANES) + self.weights.column % simd.LANES
        self._block_starts = before[::vectors].copy()
        self._block_column = (np.flatnonzero(used) % vectors * simd.LANES).astype(np.int32)
        self._blocks_of_rows = self._block_starts[self.design.attributes[:, None] + [0, 1]]
        self._blocks = simd.zeros(int(before[-1]), simd.LANES, self.dtype)
        self._block_gradient = simd.zeros(int(before[-1]), simd.LANES, self.dtype)

    def use_threads(self, threads: int, pool: ThreadPoolExecutor | None = None) -> None:
        row_bytes = self._table.shape[1] * self.dtype.itemsize
        self._schedule = Schedule.of(self._batches, self.design, row_bytes, threads)
        self._map: Callable[..., Iterable[Any]] = pool.map if pool and threads > 1 else map
        longest = max(each.end - each.start for each in self._schedule.rounds)
        self._marginals = simd.zeros(longest, self.lattice.columns, self.dtype)

    def curvature(self) -> np.ndarray:
        """A preconditioner for L-BFGS, from how often each parameter's feature occurs.

        Features overlap heavily, so the Hessian's own diagonal damps the frequent ones too much.
        Its square root takes about half as many iterations.
        """
        design = self.design
        counts = np.bincount(
            design.attributes, np.repeat(design.row_uses, np.diff(design.row_starts)), design.size
        )
        edge_counts = np.bincount(self._path, minlength=self.lattice.edges)
        return np.sqrt(
            self.c2 + 1e-3 + DOUBT * self._pooled(counts[self.weights.attribute], edge_counts)
        )

    def __call__(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        self._blocks.ravel()[self._cells] = parameters.take(self.weights.cell_parameter)
        list(self._map(self._score_rows, pairwise(self._schedule.rows)))
        edge_weights = self.weights.of_edges(parameters, self.lattice)
        edge_weights -= edge_weights.max()
        edge_psi = np.exp(edge_weights[self._graph.edge]).astype(self.dtype)
        losses, counts = np.zeros(self._batches.shape[:2]), np.zeros(len(edge_psi))
        for each in self._schedule.rounds:
            for part in self._expect(each, edge_psi, losses):
                counts += part
        loss = losses.sum() - (edge_weights * self._gold_edges).sum()
        loss += self.c2 * dot(parameters, parameters)
        if not np.isfinite(loss):
            return np.inf, np.zeros_like(parameters)
        list(self._map(self._sum_attributes, pairwise(self._schedule.attributes)))
        by_edge = np.bincount(self._graph.edge, counts, self.lattice.edges) - self._gold_edges
        gradient = self._pooled(self._block_gradient.ravel().take(self._cells), by_edge)
        gradient += 2 * self.c2 * parameters
        return float(loss), gradient

    def _score_rows(self, bounds: tuple[int, int]) -> None:
        first, end = bounds
        rows = (self.design.row_starts[first : end + 1], self._blocks_of_rows)
        sums.add_blocks(*rows, self._block_column, self._blocks, self._table[first:])
        self._row_gradient[first:end] = 0

    def _expect(self, work: Round, edge_psi: np.ndarray, losses: np.ndarray) -> np.ndarray:
        """Add a round's marginals to the rows' gradient. Returns the edge counts of its parts."""
        index, tokens = self.design.index, self._tokens[work.start : work.end]
        model = (self._graph, edge_psi, self._table, index, self._batches)
        labels = ((1.0, -1.0 if self._partial else 0.0), self._allowed, self._gold)

        def expect(parts: np.ndarray) -> np.ndarray:
            results = (work.start, self._marginals, losses)
            return forward_backward.expect(*model, parts, *labels, *results)

        def scatter(share: tuple[np.ndarray, int, int]) -> None:
            sums.scatter(self._marginals, tokens, index, *share, self._row_gradient)

        counts = np.concatenate(list(self._map(expect, work.tasks)))
        list(self._map(scatter, self._schedule.shares))
        return counts

    def _sum_attributes(self, bounds: tuple[int, int]) -> None:
        (first, end), (starts, rows) = bounds, self.design.transposed
        blocks = (self._block_starts[first:], self._block_column, self._block_gradient)
        sums.sum_into_blocks(starts[first : end + 1], rows, self._row_gradient, *blocks)

    def _pooled(self, by_cell: np.ndarray, by_edge: np.ndarray) -> np.ndarray:
        """Values of cells and edges, summed for each parameter."""
        weights = self.weights
        pooled = np.zeros(len(weights), self.dtype)
        np.add.at(pooled, weights.cell_parameter, by_cell.astype(self.dtype, copy=False))
        np.add.at(pooled, weights.edge_parameter, by_edge[weights.edge].astype(self.dtype))
        return pooled


def fit(
    objective: Objective,
    tolerance: float = 1e-4,
    max_iterations: int = 1000,
    threads: int = 1,
    watch: Watcher | None = None,
    start: np.ndarray | None = None,
) -> Minimum:
    """The parameters that minimise `objective`; see `minimise`. They do not depend on `threads`."""
    start = np.zeros(len(objective.weights)) if start is None else start
    start = start.astype(objective.dtype)
    threads = min(threads, MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        objective.use_threads(threads, pool)
        try:
            best = minimise(
                objective, start, objective.curvature(), tolerance, max_iterations, watch
            )
        finally:
            objective.use_threads(1)
    if not best.converged:
        log.warning("Training stopped after %d iterations without converging.", best.iterations)
    return best
