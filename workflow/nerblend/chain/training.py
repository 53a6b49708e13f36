"""Conditional maximum likelihood with a Gaussian prior, from full or partial labels."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import DTypeLike

from nerblend.chain import forward_backward, simd, sums
from nerblend.chain.batches import batches, laid_end_to_end
from nerblend.chain.graph import Graph
from nerblend.chain.inference import NO_GOLD, ChainError, checked_mask, viterbi
from nerblend.chain.lattice import Lattice
from nerblend.chain.optimise import Minimum, Watcher, dot, minimise
from nerblend.chain.schedule import Round, Schedule
from nerblend.chain.scores import Design, Scores
from nerblend.cores import MOST_THREADS

# The share of a feature's occurrences at which a fitted model is still unsure.
DOUBT = 0.03

T = TypeVar("T")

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
        allowed = checked_mask(lattice, labels if labels.ndim == 2 else None, tokens)
        if labels.ndim == 2:
            flat = Scores(np.zeros((1, lattice.columns)), np.zeros((tokens, 1), np.int32))
            labels = viterbi(lattice, np.zeros(lattice.edges), flat, sentence_starts, labels)
        path = lattice.follow(labels, sentence_starts)
        if (path < 0).any():
            raise ChainError(f"the label of token {np.argmin(path) + 1} is illegal there.")
        order, self._batches = laid_end_to_end(batches(sentence_starts))
        self._index, self._partial = design.index.take(order, 0), len(allowed) > 0
        self._allowed = allowed[order] if self._partial else allowed
        gold = lattice.edge_column().astype(np.int32)[path[order]]
        self._gold = NO_GOLD if self._partial else gold
        self._path_edges = np.bincount(path, minlength=lattice.edges)
        self._gold_edges = self._path_edges * (not self._partial)
        self._graph = Graph.of(lattice, np.bincount(weights.edge, minlength=lattice.edges) == 0)
        self._table = simd.zeros(design.rows, lattice.columns, dtype)
        self._row_gradient = simd.zeros(design.rows, lattice.columns, dtype)
        self._lay_out_weights()
        self._size, self._threads = len(weights), 1
        self._pool: ThreadPoolExecutor | None = None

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

    @contextmanager
    def threaded(self, threads: int) -> Iterator[None]:
        """Calls within the block use this many threads, the caller's among them."""
        with ThreadPoolExecutor(threads) as pool:
            self._threads, self._pool = threads, pool
            vars(self).pop("_schedule", None)
            try:
                yield
            finally:
                self._pool = None

    @cached_property
    def _schedule(self) -> Schedule:
        return Schedule.of(self._batches, self.design, self._table, self._threads)

    def _each(self, work: Callable[[T], None], tasks: Iterable[T]) -> None:
        """This thread does the first task, and those of the pool the others."""
        tasks = list(tasks)
        futures = [self._pool.submit(work, task) for task in tasks[1:]] if self._pool else []
        for task in tasks[: len(tasks) - len(futures)]:
            work(task)
        for future in futures:
            future.result()

    def curvature(self) -> np.ndarray:
        """A preconditioner for L-BFGS, from how often each parameter's feature occurs.

        Features overlap heavily, so the Hessian's own diagonal damps the frequent ones too much.
        Its square root takes about half as many iterations.
        """
        design = self.design
        counts = np.bincount(
            design.attributes, np.repeat(design.row_uses, np.diff(design.row_starts)), design.size
        )
        pooled = self._pooled(counts.astype(self.dtype), self.weights.attribute, self._path_edges)
        return np.sqrt(self.c2 + 1e-3 + DOUBT * pooled)

    def __call__(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        if len(parameters) != self._size:  # the kernels do not check bounds
            raise ChainError("the parameters do not fit the weights.")
        sums.copy_cells(parameters, self.weights.cell_parameter, self._blocks.ravel(), self._cells)
        self._each(self._score_rows, pairwise(self._schedule.rows))
        edge_weights = self.weights.of_edges(parameters, self.lattice)
        edge_weights -= edge_weights.max()
        edge_psi = np.exp(edge_weights[self._graph.edge]).astype(self.dtype)
        losses, counts = np.zeros(self._batches.shape[:2]), np.zeros(len(edge_psi))
        rounds = self._schedule.rounds
        for done, work in pairwise([None, *rounds, None]):
            for part in self._round(done, work, edge_psi, losses):
                counts += part
        loss = losses.sum() - (edge_weights * self._gold_edges).sum()
        loss += self.c2 * dot(parameters, parameters)
        if not np.isfinite(loss):
            return np.inf, np.zeros_like(parameters)
        self._each(self._sum_attributes, pairwise(self._schedule.attributes))
        by_edge = np.bincount(self._graph.edge, counts, self.lattice.edges) - self._gold_edges
        gradient = self._pooled(self._block_gradient.ravel(), self._cells, by_edge)
        gradient += 2 * self.c2 * parameters
        return float(loss), gradient

    def _score_rows(self, bounds: tuple[int, int]) -> None:
        first, end = bounds
        rows = (self.design.row_starts[first : end + 1], self._blocks_of_rows)
        sums.add_blocks(*rows, self._block_column, self._blocks, self._table[first:])
        self._row_gradient[first:end] = 0

    def _round(
        self, done: Round | None, work: Round | None, edge_psi: np.ndarray, losses: np.ndarray
    ) -> np.ndarray:
        """Add the marginals of the round that is `done` to the rows' gradient, and find those of
        `work`. Returns the edge counts of its parts."""
        self._schedule.marginals.reverse()
        (earlier, marginals), shares = self._schedule.marginals, self._schedule.shares
        model = (self._graph, edge_psi, self._table, self._index, self._batches)
        labels = ((1.0, -1.0 if self._partial else 0.0), self._allowed, self._gold)
        counts = np.zeros((len(work.parts) - 1 if work else 0, len(edge_psi)))
        claimed, results = np.zeros(1, np.int64), (marginals, losses, counts)

        def run(thread: int) -> None:
            if done and thread < len(shares):
                index = self._index[done.start : done.end]
                sums.scatter(earlier, index, *shares[thread], self._row_gradient)
            if work:
                forward_backward.expect(*model, work.parts, claimed, *labels, *results)

        self._each(run, range(self._threads))
        return counts

    def _sum_attributes(self, bounds: tuple[int, int]) -> None:
        (first, end), (starts, rows) = bounds, self.design.transposed
        blocks = (self._block_starts[first:], self._block_column, self._block_gradient)
        sums.sum_into_blocks(starts[first : end + 1], rows, self._row_gradient, *blocks)

    def _pooled(self, values: np.ndarray, cells: np.ndarray, by_edge: np.ndarray) -> np.ndarray:
        """`values[cells]` and the values of edges, summed for each parameter."""
        weights, pooled = self.weights, np.zeros(self._size, self.dtype)
        sums.add_cells(values, cells, pooled, weights.cell_parameter)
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
    with objective.threaded(min(threads, MOST_THREADS)):
        best = minimise(objective, start, objective.curvature(), tolerance, max_iterations, watch)
    if not best.converged:
        log.warning("Training stopped after %d iterations without converging.", best.iterations)
    return best
