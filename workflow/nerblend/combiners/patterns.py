"""The systems' labels, held once for each distinct combination of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nerblend.corpus import Corpus, Flags, Integers, Scheme, Spans


@dataclass(frozen=True, eq=False)
class Patterns:
    """Token t has the labels `labels[of[t]]`, one from each system."""

    labels: Integers
    of: Integers
    sentence_starts: Integers

    def subset(self, keep: Flags) -> "Patterns":
        """The tokens marked in `keep`, which marks whole sentences."""
        used = np.bincount(self.of[keep], minlength=len(self.labels)) > 0
        of = (np.cumsum(used) - 1)[self.of[keep]]
        lengths = np.diff(self.sentence_starts)[keep[self.sentence_starts[:-1]]]
        return Patterns(self.labels[used], of, np.append(0, np.cumsum(lengths)))

    @cached_property
    def steps(self) -> tuple[Integers, Integers, Integers]:
        """The distinct pairs of adjacent patterns, as the labels before and after, and the pair
        that ends at each token. Before a sentence, all labels are -1."""
        previous = np.roll(self.of, 1)
        previous[self.sentence_starts[:-1]] = -1
        pairs, of = distinct_rows(np.column_stack([previous + 1, self.of]))
        before = np.pad(self.labels, ((1, 0), (0, 0)), constant_values=-1)[pairs[:, 0]]
        return before, self.labels[pairs[:, 1]], of


@lru_cache(maxsize=2)  # a study fits many combiners to one pool, in two schemes
def patterns_of(scheme: Scheme, outputs: tuple[Spans, ...], corpus: Corpus) -> Patterns:
    labels, of = distinct_rows(label_matrix(scheme, outputs, len(corpus)))
    return Patterns(labels, of, corpus.sentence_starts)


def label_matrix(scheme: Scheme, outputs: Iterable[Spans], length: int) -> Integers:
    """Each system's label for each token, as [token, system]."""
    return np.array([scheme.encode(output, length) for output in outputs]).T


def distinct_rows(table: Integers) -> tuple[Integers, Integers]:
    """The distinct rows of a table with no negative number, and which of them each row is."""
    base, code = int(table.max(initial=0)) + 1, np.zeros(len(table), np.int64)
    for column in table.T:
        if int(code.max(initial=0)) * base >= 1 << 62:
            code = np.unique(code, return_inverse=True)[1]
        code = code * base + column
    _, first, which = np.unique(code, return_index=True, return_inverse=True)
    return table[first], which
