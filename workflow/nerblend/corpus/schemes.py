"""Label schemes: functions between spans and one label number for each token."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from nerblend.corpus.columns import Flags, Integers
from nerblend.corpus.spans import Spans

SchemeName = Literal["categories", "iob2", "ioe2", "bioew"]

# The role of an entity's inner, first, last and only token.
_ROLES: dict[SchemeName, str] = {
    "categories": "IIII",
    "iob2": "IBIB",
    "ioe2": "IIEE",
    "bioew": "IBEW",
}


@dataclass(frozen=True)
class Scheme:
    """Label 0 is outside any entity. Each type's labels follow in turn, I first."""

    name: SchemeName
    types: tuple[str, ...]

    @cached_property
    def roles(self) -> str:
        return "".join(dict.fromkeys(_ROLES[self.name]))

    def __len__(self) -> int:
        return 1 + len(self.roles) * len(self.types)

    @cached_property
    def type_of(self) -> Integers:
        """Each label's type number, and -1 for label 0."""
        return (np.arange(len(self)) - 1) // len(self.roles)

    def has_role(self, roles: str) -> Flags:
        """Which labels have one of these roles, out of O, I, B, E and W."""
        return np.array([role in roles for role in "O" + self.roles * len(self.types)])

    @cached_property
    def legal(self) -> Flags:
        """Whether the column's label may follow the row's.

        A sentence starts and ends as if next to label 0.
        """
        continues = self.has_role("IE") & ("B" in self.roles)
        is_open = self.has_role("IB") & ("E" in self.roles)
        return self.joins | (~is_open[:, None] & ~continues)

    @cached_property
    def joins(self) -> Flags:
        """Whether the column's label, after the row's, is in the same entity."""
        same = self.type_of[:, None] == self.type_of
        return same & self.has_role("IB")[:, None] & self.has_role("IE")

    def encode(self, spans: Spans, length: int) -> Integers:
        """`spans.flat()` as `length` labels. Types outside the scheme become label 0."""
        spans = spans.with_types(self.types).flat()
        place = np.zeros(length, np.int8)
        place[spans.start] += 1
        place[spans.end - 1] += 2
        role = np.array([self.roles.index(role) for role in _ROLES[self.name]])
        inside = spans.tokens()
        labels = np.zeros(length, np.int32)
        first_label = 1 + len(self.roles) * np.repeat(spans.type, spans.end - spans.start)
        labels[inside] = first_label + role[place[inside]]
        return labels

    def decode(self, labels: Integers, sentence_starts: Integers) -> Spans:
        """The entities in `labels`. A label that cannot continue an entity begins one."""
        joined = np.zeros(len(labels) + 1, bool)
        joined[1:-1] = self.joins[labels[:-1], labels[1:]]
        joined[sentence_starts] = False
        start = np.flatnonzero((labels > 0) & ~joined[:-1])
        end = np.flatnonzero((labels > 0) & ~joined[1:]) + 1
        return Spans(start, end, self.type_of[labels[start]], self.types)
