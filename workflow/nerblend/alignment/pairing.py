"""Pair two files' documents: by id where ids and texts agree, and else by text or position."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class Documents(NamedTuple):
    ids: Sequence[str]
    texts: Sequence[str]


class Pairing:
    """`exact` and `likely` give, for some of our documents, the number of theirs.

    An exact pair has one text. A likely pair, among the rest, has one id or else one position.
    Of documents that are alike in all that, the first is paired with the first.
    """

    def __init__(self, ours: Documents, theirs: Documents) -> None:
        self._left, self._free = list(range(len(ours.ids))), list(range(len(theirs.ids)))
        by_id, one_to_one = _ids_agree(ours, theirs), len(ours.ids) == len(theirs.ids)
        self.exact: dict[int, int] = {}
        self.likely: dict[int, int] = {}
        if by_id:
            self.exact |= self._pair(*(list(zip(*side, strict=True)) for side in (ours, theirs)))
        if one_to_one:  # otherwise one side's documents may be parts of the other's
            self.exact |= self._pair(list(enumerate(ours.texts)), list(enumerate(theirs.texts)))
            self.exact |= self._pair(ours.texts, theirs.texts)
        if by_id:
            self.likely |= self._pair(ours.ids, theirs.ids)
        if one_to_one:
            self.likely |= dict(zip(self._left, self._free, strict=True))

    def _pair(self, ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> dict[int, int]:
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for number in reversed(self._free):
            waiting[theirs[number]].append(number)
        pairs = {i: waiting[ours[i]].pop() for i in self._left if waiting.get(ours[i])}
        taken = set(pairs.values())
        self._left = [number for number in self._left if number not in pairs]
        self._free = [number for number in self._free if number not in taken]
        return pairs


def is_reordering(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether these are the same ids in another order."""
    return ours != theirs and sorted(ours) == sorted(theirs)


def _ids_agree(ours: Documents, theirs: Documents) -> bool:
    """False if the files number their documents differently, as from 0 and from 1."""
    if ours.texts == theirs.texts and sorted(ours.ids) != sorted(theirs.ids):
        return False
    ids, texts, both = set(theirs.ids), set(theirs.texts), set(zip(*theirs, strict=True))
    known = [pair for pair in zip(*ours, strict=True) if pair[0] in ids and pair[1] in texts]
    return not known or 2 * sum(pair in both for pair in known) > len(known)
