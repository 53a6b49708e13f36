"""Token scores in factored form, so that work is done once for each word type."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nerblend.chain import simd, sums


@dataclass(frozen=True, eq=False)
class Scores:
    """Token t scores the sum of the rows `table[index[t]]`, which have a lattice's columns."""

    table: np.ndarray
    index: np.ndarray

    @classmethod
    def dense(cls, scores: np.ndarray) -> "Scores":
        """From an array with a row for each token."""
        return cls(scores, np.arange(len(scores))[:, None])


@dataclass(frozen=True, eq=False)
class Design:
    """Binary attributes of tokens: token t has those of each of the rows `index[t]`.

    Row r has `attributes[row_starts[r]:row_starts[r + 1]]`, all below `size`. A row stands for
    something that many tokens share, such as "the word two places back is `of`".
    """

    index: np.ndarray
    row_starts: np.ndarray
    attributes: np.ndarray
    size: int

    def __post_init__(self) -> None:
        for name, bound in (("index", self.rows), ("attributes", self.size)):
            object.__setattr__(self, name, checked_index(getattr(self, name), bound))
        object.__setattr__(self, "row_starts", self.row_starts.astype(np.int64))

    @property
    def rows(self) -> int:
        return len(self.row_starts) - 1

    @cached_property
    def transposed(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows that have each attribute, laid out like `row_starts` and `attributes`."""
        rows = np.repeat(np.arange(self.rows, dtype=np.int32), np.diff(self.row_starts))
        counts = np.bincount(self.attributes, minlength=self.size)
        return np.append(0, np.cumsum(counts)), rows[np.argsort(self.attributes, kind="stable")]

    @cached_property
    def row_uses(self) -> np.ndarray:
        """How many tokens have each row."""
        uses = np.zeros(self.rows, np.int64)
        for rows in self.index.T:
            uses += np.bincount(rows, minlength=self.rows)
        return uses

    @cached_property
    def slot_ranges(self) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and the highest row in each column of `index`."""
        return self.index.min(axis=0), self.index.max(axis=0)

    def repeated(self, tokens: np.ndarray) -> "Design":
        """The design of these tokens."""
        return replace(self, index=self.index[tokens])

    def merged(self) -> "Design":
        """The same design with one row for each token, which pays if it is then `repeated`."""
        starts, ends = self.row_starts[self.index], self.row_starts[self.index + 1]
        lengths = (ends - starts).ravel()
        places = np.repeat(ends.ravel() - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
        row_starts = np.append(0, np.cumsum((ends - starts).sum(axis=1)))
        tokens = np.arange(len(self.index))[:, None]
        return Design(tokens, row_starts, self.attributes[places], self.size)

    def scores(self, weights: np.ndarray) -> Scores:
        """The scores under `weights`, which has a row for each attribute."""
        table = simd.zeros(self.rows, weights.shape[1], np.float64)
        sums.add_rows(self.row_starts, self.attributes, widened(weights), table)
        return Scores(table[:, : weights.shape[1]], self.index)

    def counts(
        self, column: np.ndarray, columns: int, tokens: np.ndarray | None = None
    ) -> np.ndarray:
        """How often each attribute meets each column, given a column for each of `tokens`."""
        by_row = simd.zeros(self.rows, columns, np.float32)
        for rows in (self.index if tokens is None else self.index[tokens]).T:
            np.add.at(by_row.ravel(), rows * np.int64(by_row.shape[1]) + column, np.float32(1))
        counts = simd.zeros(self.size, columns, np.float32)
        sums.add_rows(*self.transposed, by_row, counts)
        return counts[:, :columns]


def checked_index(index: np.ndarray, bound: int) -> np.ndarray:
    """`index` as the kernels take it. They do not check bounds themselves."""
    if index.size and not 0 <= index.min() <= index.max() < bound:
        raise IndexError(f"an index lies outside 0 to {bound - 1}")
    return np.ascontiguousarray(index, np.int32)


def widened(table: np.ndarray) -> np.ndarray:
    """`table` in double precision, with rows of whole vectors."""
    wide = simd.zeros(len(table), table.shape[1], np.float64)
    wide[:, : table.shape[1]] = table
    return wide
