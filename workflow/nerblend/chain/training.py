"""Conditional maximum likelihood with a Gaussian prior, from full or partial labels."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import DTypeLike

from nerblend.chain import kernels, simd
from nerblend.chain.inference import NO_GOLD, ChainError, batches, checked_mask, viterbi
from nerblend.chain.lattice import Lattice
from nerblend.chain.optimise import Minimum, Watcher, dot, minimise
from nerblend.chain.scores import Design, Scores

# Work is always cut into this many shards, so the number of threads cannot change a sum.
SHARDS = 2
# The share of a feature's occurrences at which a fitted model is still unsure.
DOUBT = 0.03

log = logging.getLogger(__name__)
T = TypeVar("T")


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
        self.pool: ThreadPoolExecutor | None = None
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
        bounds = batches(sentence_starts)[1]
        self._batches = [bounds[shard::SHARDS].copy() for shard in range(SHARDS)]
        self._by_attribute = simd.zeros(design.size, lattice.columns, dtype)
        self._attribute_gradient = simd.zeros(design.size, lattice.columns, dtype)
        self._table = simd.zeros(design.rows, lattice.columns, dtype)
        self._row_gradients = [
            simd.zeros(design.rows, lattice.columns, dtype) for _ in self._batches
        ]
        self._cells = weights.attribute * np.int64(self._table.shape[1]) + weights.column

    def curvature(self) -> np.ndarray:
        """A preconditioner for L-BFGS, from how often each parameter's feature occurs.

        Features overlap heavily, so the Hessian's own diagonal damps the frequent ones too much.
        Its square root takes about half as many iterations.
        """
        design = self.design
        by_row = sum(np.bincount(rows, minlength=design.rows) for rows in design.index.T)
        counts = np.bincount(
            design.attributes, np.repeat(by_row, np.diff(design.row_starts)), design.size
        )
        edge_counts = np.bincount(self._path, minlength=self.lattice.edges)
        return np.sqrt(
            self.c2 + 1e-3 + DOUBT * self._pooled(counts[self.weights.attribute], edge_counts)
        )

    def __call__(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        self._by_attribute.ravel()[self._cells] = parameters.take(self.weights.cell_parameter)
        design = self.design
        self._add_rows(design.row_starts, design.attributes, self._by_attribute, self._table)
        edge_weights = self.weights.of_edges(parameters, self.lattice)
        edge_weights -= edge_weights.max()
        edge_psi = np.exp(edge_weights).astype(self.dtype)
        results = self._each(lambda shard: self._expect(shard, edge_psi))
        loss = sum(log_z.sum() - gold_score for log_z, _, gold_score in results)
        loss += self.c2 * dot(parameters, parameters) - (edge_weights * self._gold_edges).sum()
        if not np.isfinite(loss):
            return np.inf, np.zeros_like(parameters)
        by_row = self._row_gradients[0]
        for other in self._row_gradients[1:]:
            by_row += other
        self._add_rows(*design.transposed, by_row, self._attribute_gradient)
        by_edge = sum(counts for _, counts, _ in results) - self._gold_edges
        gradient = self._pooled(self._attribute_gradient.ravel().take(self._cells), by_edge)
        gradient += 2 * self.c2 * parameters
        return float(loss), gradient

    def _expect(self, shard: int, edge_psi: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        out, index = self._row_gradients[shard], self.design.index
        out.fill(0)
        signs = (1.0, -1.0 if self._partial else 0.0)
        inputs = (self._table, index, self._batches[shard], signs, self._allowed, self._gold)
        return kernels.expect(self.lattice, edge_psi, *inputs, index, out)

    def _pooled(self, by_cell: np.ndarray, by_edge: np.ndarray) -> np.ndarray:
        """Values of cells and edges, summed for each parameter."""
        weights = self.weights
        pooled = np.zeros(len(weights), self.dtype)
        np.add.at(pooled, weights.cell_parameter, by_cell.astype(self.dtype, copy=False))
        np.add.at(pooled, weights.edge_parameter, by_edge[weights.edge].astype(self.dtype))
        return pooled

    def _add_rows(
        self, starts: np.ndarray, members: np.ndarray, source: np.ndarray, target: np.ndarray
    ) -> None:
        cuts = np.searchsorted(starts, np.arange(SHARDS + 1) * starts[-1] // SHARDS)
        self._each(
            lambda i: kernels.add_rows(
                starts[cuts[i] : cuts[i + 1] + 1], members, source, target[cuts[i] :]
            )
        )

    def _each(self, work: Callable[[int], T]) -> list[T]:
        return list((self.pool.map if self.pool else map)(work, range(SHARDS)))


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
    with ThreadPoolExecutor(SHARDS) as pool:
        objective.pool = pool if threads > 1 else None
        try:
            best = minimise(
                objective, start, objective.curvature(), tolerance, max_iterations, watch
            )
        finally:
            objective.pool = None
    if not best.converged:
        log.warning("Training stopped after %d iterations without converging.", best.iterations)
    return best
