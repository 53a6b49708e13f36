"""Every entity that any system proposes, and how the proposals overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerblend.corpus import Flags, Integers, Spans, ranges, shared_types


@dataclass(frozen=True, eq=False)
class Candidates:
    """Distinct spans, sorted by start, and `proposed[candidate, system]`."""

    spans: Spans
    proposed: Flags

    @classmethod
    def of(cls, outputs: Sequence[Spans]) -> "Candidates":
        types = shared_types(outputs)
        every = Spans.concatenate(outputs, [0] * len(outputs))
        number = groups(every.start, every.end - every.start, every.type)
        one_each = np.zeros(number.max(initial=-1) + 1, np.int64)
        one_each[number] = np.arange(len(every))
        proposed = np.zeros((len(one_each), len(outputs)), bool)
        proposed[number, np.repeat(np.arange(len(outputs)), [len(o) for o in outputs])] = True
        return cls(every.take(one_each).with_types(types), proposed)

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def counts(self) -> Integers:
        """How many entities each system proposes, as [type, system]."""
        kinds = len(self.spans.types)
        return np.array([np.bincount(self.spans.type[p], None, kinds) for p in self.proposed.T]).T

    @cached_property
    def rivals(self) -> tuple[Integers, Integers]:
        """Every pair of candidates that share a token, both ways round."""
        after = np.arange(len(self)) + 1
        last = np.searchsorted(self.spans.start, self.spans.end)
        earlier, later = np.repeat(after - 1, last - after), ranges(after, last)
        return np.append(earlier, later), np.append(later, earlier)


def groups(*columns: Integers) -> Integers:
    """Number the distinct rows of these non-negative columns, in sorted order."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key = key * (int(column.max(initial=0)) + 1) + column
    return np.unique(key, return_inverse=True)[1]
