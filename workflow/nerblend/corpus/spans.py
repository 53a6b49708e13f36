"""Entities as token ranges over a corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from nerblend.corpus.columns import Column, Flags, Integers, ranges


@dataclass(frozen=True, eq=False)
class Spans:
    """Half-open token ranges, each with an index into `types`.

    Gold labels and outputs are sorted and do not overlap; a set of candidates need not be.
    """

    start: Integers
    end: Integers
    type: Integers
    types: tuple[str, ...]

    @classmethod
    def of(cls, entities: Iterable[tuple[int, int, str]]) -> "Spans":
        """From (start, end, type name) triples in any order."""
        ordered = sorted(entities)
        types = tuple(sorted({name for _, _, name in ordered}))
        number = {name: i for i, name in enumerate(types)}
        rows = np.array([(s, e, number[name]) for s, e, name in ordered], np.int64).reshape(-1, 3)
        return cls(rows[:, 0], rows[:, 1], rows[:, 2], types)

    @classmethod
    def concatenate(cls, parts: Sequence["Spans"], lengths: Sequence[int]) -> "Spans":
        """The spans of `Corpus.concatenate`, given the number of tokens in each part."""
        types = shared_types(parts)
        shifts = np.cumsum([0, *lengths])
        return cls(
            np.concatenate([part.start + shifts[i] for i, part in enumerate(parts)]),
            np.concatenate([part.end + shifts[i] for i, part in enumerate(parts)]),
            np.concatenate([part.with_types(types).type for part in parts]),
            types,
        )

    def __len__(self) -> int:
        return len(self.start)

    def triples(self) -> list[tuple[int, int, str]]:
        names = [self.types[i] for i in self.type.tolist()]
        return list(zip(self.start.tolist(), self.end.tolist(), names, strict=True))

    def take(self, index: Integers | Flags) -> "Spans":
        return Spans(self.start[index], self.end[index], self.type[index], self.types)

    def subset(self, keep: Flags) -> "Spans":
        """The spans of `Corpus.subset(keep)`."""
        kept = self.take(keep[self.start])
        start = np.cumsum(keep)[kept.start] - 1
        return Spans(start, start + kept.end - kept.start, kept.type, self.types)

    def with_types(self, types: Sequence[str]) -> "Spans":
        """Renumbered to `types`; spans of any other type are dropped."""
        number = {name: i for i, name in enumerate(types)}
        recoded = np.array([number.get(name, -1) for name in self.types], np.int64)[self.type]
        return Spans(self.start, self.end, recoded, tuple(types)).take(recoded >= 0)

    def tokens(self) -> Integers:
        """The tokens of each span in turn."""
        return ranges(self.start, self.end)

    def owners(self, length: int) -> Integers:
        """For each of `length` tokens, the number of the span that holds it, or -1."""
        owners = np.full(length, -1)
        owners[self.tokens()] = np.repeat(np.arange(len(self)), self.end - self.start)
        return owners

    def strings(self, words: Column) -> list[str]:
        """Each span's tokens, joined by spaces."""
        tokens = Column(words.values, words.ids[self.tokens()]).strings()
        lengths = self.end - self.start
        bounds = zip(np.cumsum(lengths).tolist(), lengths.tolist(), strict=True)
        return [" ".join(tokens[end - length : end]) for end, length in bounds]

    def largest(self, size: Integers) -> Flags:
        """Which to keep so that none overlap, taking the largest first and then the earliest."""
        length = int(self.end.max(initial=0)) + 1
        steps = np.bincount(self.start, minlength=length) - np.bincount(self.end, minlength=length)
        crowded = np.concatenate([[0], np.cumsum(np.cumsum(steps) > 1)])
        kept = crowded[self.end] == crowded[self.start]
        order = np.lexsort((self.start, -size))
        rivals, taken = order[~kept[order]], bytearray(length)
        for i, start, end in np.array([rivals, self.start[rivals], self.end[rivals]]).T.tolist():
            if taken.find(1, start, end) < 0:
                taken[start:end], kept[i] = b"\1" * (end - start), True
        return kept

    def found_in(self, other: "Spans") -> Flags:
        """Whether `other`, which is sorted and has no overlaps, holds each span exactly."""
        other = other.with_types(self.types)
        if not len(other):
            return np.zeros(len(self), bool)
        near = other.take(np.searchsorted(other.start, self.start).clip(max=len(other) - 1))
        return (near.start == self.start) & (near.end == self.end) & (near.type == self.type)


def shared_types(spans: Iterable[Spans]) -> tuple[str, ...]:
    """Every type that any of them names, sorted."""
    return tuple(sorted({name for each in spans for name in each.types}))
