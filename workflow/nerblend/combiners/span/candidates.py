"""Every entity that any system proposes, and how the proposals overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerblend.corpus import Flags, Integers, Spans, ranges, shared_types
from nerblend.corpus.selection import Selections

Features = dict[str, np.ndarray]  # by name, a value for each candidate

# Outputs with fewer entities than this may be equal just because they are right.
SMALLEST_COPY = 20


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
    def distinct_systems(self) -> tuple[Integers, Integers, Integers]:
        """The first system with each output, which of those each system is, and their copies."""
        first: dict[bytes, int] = {}
        originals = [
            first.setdefault(own.tobytes(), i) if own.sum() >= SMALLEST_COPY else i
            for i, own in enumerate(self.proposed.T)
        ]
        return np.unique(originals, return_inverse=True, return_counts=True)

    @cached_property
    def rivals(self) -> tuple[Integers, Integers]:
        """Every pair of candidates that share a token, both ways round."""
        after = np.arange(len(self)) + 1
        last = np.searchsorted(self.spans.start, self.spans.end)
        earlier, later = np.repeat(after - 1, last - after), ranges(after, last)
        return np.append(earlier, later), np.append(later, earlier)

    @cached_property
    def selections(self) -> Selections:
        return Selections(self.spans)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """Of each candidate, if a set with no overlaps is as probable as exp(its total score)."""
        return self.selections.marginals(scores)[0]

    @cached_property
    def overlapping(self) -> Integers:
        """How many entities a system puts across a candidate instead of proposing it."""
        return self._rivals_by_system(np.ones(len(self.rivals[0]), bool))

    @cached_property
    def silent(self) -> Flags:
        """Whether a system proposes nothing at all on a candidate's tokens."""
        return ~self.proposed & (self.overlapping == 0)

    @cached_property
    def missed(self) -> Flags:
        """Whether a system proposes nothing of a candidate's type on its tokens."""
        this, other = (self.spans.type[each] for each in self.rivals)
        return ~self.proposed & (self._rivals_by_system(this == other) == 0)

    @cached_property
    def shortened(self) -> Flags:
        """Whether a system proposes only a part of a candidate."""
        this, other = map(self.spans.take, self.rivals)
        left, right = other.start - this.start, this.end - other.end
        return self._rivals_by_system((left >= 0) & (right >= 0) & (left + right > 0)) > 0

    def _rivals_by_system(self, pairs: Flags) -> Integers:
        this, other = (each[pairs] for each in self.rivals)
        counts = [np.bincount(this[own[other]], None, len(self)) for own in self.proposed.T]
        return np.array(counts, np.int32).T * ~self.proposed


def named(group: str, **features: np.ndarray) -> Features:
    return {f"{group}.{name}": values for name, values in features.items()}


def group_of(name: str) -> str:
    return name.partition(".")[0]


def groups(*columns: Integers) -> Integers:
    """Number the distinct rows of these non-negative columns, in sorted order."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key = key * (int(column.max(initial=0)) + 1) + column
    return np.unique(key, return_inverse=True)[1]
