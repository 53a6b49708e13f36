"""A text as word pieces: its words, its windows, and the entities that labels give."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nerblend.corpus import Integers, Scheme, Spans
from nerblend.formats.documents import Mention
from nerblend.formats.tags import UNTYPED

IGNORED = -100  # the label of a piece that training does not count
_LABEL = re.compile(r"([BIESLU])(?:[-_](.+))?", re.DOTALL)


@dataclass(frozen=True)
class Pieces:
    """A word takes the label of its first piece. `first`, `start` and `end` are by word."""

    ids: Integers
    first: Integers
    start: Integers
    end: Integers

    @classmethod
    def of(cls, text: str, encoding: Any) -> "Pieces":
        """A word ends where the tokenizer's does, and also at punctuation."""
        words: list[list[int]] = []
        previous = None
        for piece, ((start, end), word) in enumerate(
            zip(encoding.offsets, encoding.word_ids, strict=True)
        ):
            covered = text[start:end]
            if not covered.strip():
                continue
            start, end = end - len(covered.lstrip()), start + len(covered.rstrip())
            goes_on = word == previous and text[start - 1 : start + 1].isalnum()
            # The bytes of one character may be several pieces, each with all its offsets.
            if words and (goes_on or start < words[-1][2]):
                words[-1][2] = max(end, words[-1][2])
            else:
                words.append([piece, start, end])
            previous = word
        return cls(np.array(encoding.ids, np.int64), *np.array(words, np.int64).reshape(-1, 3).T)

    def labels(self, mentions: Iterable[Mention], scheme: Scheme) -> Integers:
        """A label for each piece. A mention covers the words that it touches."""
        given = Spans.of((m.start, m.end, m.type) for m in mentions).with_types(scheme.types)
        first = np.searchsorted(self.end, given.start, "right")
        after = np.searchsorted(self.start, given.end, "left")
        spans = Spans(first, after, given.type, scheme.types).take(first < after)
        spans = spans.take(spans.largest(spans.end - spans.start))
        labels = np.full(len(self.ids), IGNORED)
        labels[self.first] = scheme.encode(spans, len(self.first))
        return labels

    def mentions(self, labels: Sequence[str], probability: np.ndarray) -> list[Mention]:
        """From each word's label, in any scheme. A stray I- begins an entity."""
        found: list[list[Any]] = []
        open_type = None
        for word, label in enumerate(labels):
            role, name = role_and_type(label)
            if role in "IEL" and name == open_type:
                found[-1][1] = word
            elif role != "O":
                found.append([word, word, name])
            open_type = name if role in "BI" else None
        return [
            Mention(
                int(self.start[first]),
                int(self.end[last]),
                name,
                confidence=float(probability[first : last + 1].prod()),
            )
            for first, last, name in found
        ]


def role_and_type(label: str) -> tuple[str, str]:
    if label in ("O", "0"):
        return "O", ""
    parts = _LABEL.fullmatch(label)
    return (parts[1], parts[2] or UNTYPED) if parts else ("I", label)


class Window(NamedTuple):
    """The model reads pieces `start` to `end`, and its labels count from `first` to `after`."""

    start: int
    first: int
    after: int
    end: int


def windows(length: int, size: int, margin: int) -> Iterator[Window]:
    """Windows of at most `size`. Each piece counts in one, with `margin` pieces on either side."""
    count = max(-((2 * margin - length) // (size - 2 * margin)), 1) if length else 0
    cuts = [margin + (length - 2 * margin) * i // count for i in range(1, count)]
    for first, after in pairwise([0, *cuts, length] if length else []):
        yield Window(max(first - margin, 0), first, after, min(after + margin, length))
