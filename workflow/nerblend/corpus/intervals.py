"""Typed ranges on a line: what spans of tokens and mentions of characters have in common."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from nerblend.corpus.columns import Flags, Integers


@dataclass(frozen=True, eq=False)
class Intervals:
    """Half-open ranges, each with an index into `types`."""

    start: Integers
    end: Integers
    type: Integers
    types: tuple[str, ...]

    @classmethod
    def of(cls, entities: Iterable[tuple[int, int, str]]) -> Self:
        """From (start, end, type name) triples in any order."""
        ordered = sorted(entities)
        types = tuple(sorted({name for _, _, name in ordered}))
        number = {name: i for i, name in enumerate(types)}
        rows = np.array([(s, e, number[name]) for s, e, name in ordered], np.int64).reshape(-1, 3)
        return cls(rows[:, 0], rows[:, 1], rows[:, 2], types)

    @classmethod
    def concatenate(cls, parts: Sequence[Self], lengths: Sequence[int]) -> Self:
        """For `Corpus.concatenate`, given the length of each part in tokens or characters."""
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

    def used_types(self) -> list[str]:
        """Those of `types` that at least one range has."""
        return [self.types[i] for i in np.flatnonzero(np.bincount(self.type)).tolist()]

    def triples(self) -> list[tuple[int, int, str]]:
        names = [self.types[i] for i in self.type.tolist()]
        return list(zip(self.start.tolist(), self.end.tolist(), names, strict=True))

    def take(self, index: Integers | Flags) -> Self:
        if isinstance(index, np.ndarray) and index.dtype == bool:  # masks are slow to index with
            index = np.flatnonzero(index)
        return type(self)(self.start[index], self.end[index], self.type[index], self.types)

    def with_types(self, types: Sequence[str]) -> Self:
        """Renumbered to `types`; those of any other type are dropped."""
        if tuple(types) == self.types:
            return self
        number = {name: i for i, name in enumerate(types)}
        recoded = np.array([number.get(name, -1) for name in self.types], np.int64)[self.type]
        return replace(self, type=recoded, types=tuple(types)).take(recoded >= 0)

    def distinct(self) -> Self:
        """Each one once, in order of start, end and type."""
        if (np.diff(self.start) > 0).all():
            return self
        return self.take(np.unique(_keys(self), return_index=True)[1])

    def found_in(self, other: Self) -> Flags:
        """Whether `other` holds each one exactly."""
        keys = _keys(self, other.with_types(self.types))
        ours, theirs = keys[: len(self)], np.sort(keys[len(self) :], kind="stable")
        return np.append(theirs, -1)[np.searchsorted(theirs, ours)] == ours

    def first_overlap(self, other: Self, same_type: bool = False) -> Integers:
        """For each one, the index of the first of `other` that overlaps it, or -1."""
        ours: Integers | int = 0
        theirs = np.zeros(len(other), np.int64)
        if same_type:  # moving each type to a stretch of its own leaves the overlaps within a type
            stretch = np.int64(max(self.end.max(initial=0), other.end.max(initial=0)))
            numbers = {name: i for i, name in enumerate(self.types)}
            kinds = np.array([numbers.get(name, -1) for name in other.types], np.int64)
            ours, theirs = self.type * stretch, kinds[other.type] * stretch
        order = np.argsort(other.start + theirs, kind="stable")
        reach = np.maximum.accumulate((other.end + theirs)[order])
        first = np.append(order, -1)[np.searchsorted(reach, self.start + ours, "right")]
        start = np.append(other.start + theirs, np.iinfo(np.int64).max)[first]
        return np.where(start < self.end + ours, first, -1)


Entities = TypeVar("Entities", bound=Intervals)


def _keys(*parts: Intervals) -> Integers:
    """A number for each range of each part, in the order of start, end and type."""
    start = np.concatenate([part.start for part in parts], dtype=np.int64)
    length = np.concatenate([part.end - part.start for part in parts])
    place, kinds = start * (int(length.max(initial=0)) + 1) + length, len(parts[0].types)
    if int(place.max(initial=0)) * kinds >= 1 << 62:
        place = np.unique(place, return_inverse=True)[1]
    return place * kinds + np.concatenate([part.type for part in parts])


def shared_types(labellings: Iterable[Intervals]) -> tuple[str, ...]:
    """Every type that any of them names, sorted."""
    return tuple(sorted({name for each in labellings for name in each.types}))
