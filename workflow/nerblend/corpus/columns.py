"""A string for each token, stored as distinct values and an index into them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def ranges(start: Integers, end: Integers) -> Integers:
    """All of `range(start[i], end[i])`, one after another."""
    lengths = end - start
    return np.arange(lengths.sum()) + np.repeat(start - (np.cumsum(lengths) - lengths), lengths)


@dataclass(frozen=True, eq=False)
class Column:
    values: tuple[str, ...]
    ids: Integers

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Column":
        """Number the strings in order of first appearance."""
        return cls.of_blocks([strings])

    @classmethod
    def of_blocks(cls, blocks: Iterable[Sequence[str]]) -> "Column":
        """Like `of`, for one or more blocks of strings that are made as they are needed."""
        index: dict[str, int] = defaultdict(count().__next__)
        ids = [np.fromiter(map(index.__getitem__, block), np.int32, len(block)) for block in blocks]
        return cls(tuple(index), np.concatenate(ids))

    @classmethod
    def concatenate(cls, columns: Sequence["Column"]) -> "Column":
        merged = cls.of([value for column in columns for value in column.values])
        shifts = np.cumsum([0, *(len(column.values) for column in columns)])
        ids = [merged.ids[column.ids + shifts[i]] for i, column in enumerate(columns)]
        return cls(merged.values, np.concatenate(ids))

    def __len__(self) -> int:
        return len(self.ids)

    def strings(self) -> list[str]:
        return np.array(self.values, dtype=object)[self.ids].tolist()

    def lengths(self) -> Integers:
        """The number of characters in each row."""
        return np.fromiter(map(len, self.values), np.int64, len(self.values))[self.ids]

    def map(self, function: Callable[[str], str]) -> "Column":
        """Apply `function` once to each distinct value."""
        mapped = Column.of([function(value) for value in self.values])
        return Column(mapped.values, mapped.ids[self.ids])

    def take(self, index: Integers | Flags) -> "Column":
        """The chosen rows, keeping only the values that they use."""
        ids = self.ids[index]
        used = np.bincount(ids, minlength=len(self.values)) > 0
        values = tuple(self.values[i] for i in np.flatnonzero(used).tolist())
        return Column(values, (np.cumsum(used, dtype=np.int32) - 1)[ids])
