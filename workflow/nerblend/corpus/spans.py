"""Entities as ranges of characters, which are scored, and of tokens, which models work on."""

import numpy as np

from nerblend.corpus.columns import Column, Flags, Integers, ranges
from nerblend.corpus.intervals import Intervals


class Mentions(Intervals):
    """Ranges of characters, counted over a whole corpus as `Corpus.origins` says.

    They may nest and overlap, and need not start or end where a token does.
    """


class Spans(Intervals):
    """Ranges of tokens, in order of their starts.

    A tagger's and a combiner's do not overlap. Those that a combiner is given may.
    """

    def subset(self, keep: Flags) -> "Spans":
        """The spans of `Corpus.subset(keep)`."""
        kept = self.take(keep[self.start])
        start = np.cumsum(keep)[kept.start] - 1
        return Spans(start, start + kept.end - kept.start, kept.type, self.types)

    def tokens(self) -> Integers:
        """The tokens of each span in turn."""
        return ranges(self.start, self.end)

    def reduce(self, function: np.ufunc, values: np.ndarray) -> np.ndarray:
        """One value for each span, from `values` that follow `tokens()`."""
        sizes = self.end - self.start
        return function.reduceat(values, np.cumsum(sizes) - sizes)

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

    def flat(self) -> "Spans":
        """Without overlaps: of two that overlap, the longer stays, or else the earlier."""
        if (self.start[1:] >= self.end[:-1]).all():
            return self
        return self.take(self.largest(self.end - self.start)).distinct()
