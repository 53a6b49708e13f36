"""Find known token sequences in a corpus."""

from collections.abc import Iterable, Sequence

import numpy as np

from nerblend.corpus import Column, Corpus, Integers, Spans


class Lexicon:
    """Token sequences in a trie that is walked from every token at once."""

    def __init__(self, entries: Iterable[Sequence[str]]) -> None:
        self._words: dict[str, int] = {}
        children: dict[tuple[int, int], int] = {}
        ends = {}
        for number, entry in enumerate(entries):
            node = 0
            for word in entry:
                step = (node, self._words.setdefault(word, len(self._words)))
                node = children.setdefault(step, len(children) + 1)
            ends[node] = number
        keys = np.array([-1, *(node << 32 | word for node, word in children)])
        self._children = np.argsort(keys)
        self._keys = keys[self._children]
        self._entries = np.full(len(keys), -1)
        self._entries[list(ends)] = list(ends.values())

    def occurrences(self, corpus: Corpus, words: Column | None = None) -> tuple[Spans, Integers]:
        """Every match within a sentence, by start and then longest first, and its entry's number.

        `words` stands in for the corpus's own, to match lower-cased words for example.
        """
        words = corpus.words if words is None else words
        unknown = len(self._words)
        known = np.array([self._words.get(word, unknown) for word in words.values], np.int64)
        tokens, limit = known[words.ids], corpus.sentence_starts[corpus.sentence_of + 1]
        start = np.flatnonzero(tokens != unknown)
        node, end = np.zeros(len(start), np.int64), start
        found = [np.zeros((3, 0), np.int64)]
        while len(start):
            key = node << 32 | tokens[end]
            at = np.searchsorted(self._keys, key, "right") - 1
            hit = self._keys[at] == key
            start, end, node = start[hit], end[hit] + 1, self._children[at[hit]]
            found.append(np.array([start, end, self._entries[node]])[:, self._entries[node] >= 0])
            room = end < limit[start]
            start, end, node = start[room], end[room], node[room]
        matches = np.hstack(found)
        start, end, entry = matches[:, np.lexsort((-matches[1], matches[0]))]
        return Spans(start, end, np.zeros_like(start), ("match",)), entry

    def longest(self, corpus: Corpus, words: Column | None = None) -> tuple[Spans, Integers]:
        """As `occurrences`, but taking the longest match from left to right, without overlaps."""
        spans, entry = self.occurrences(corpus, words)
        chosen, free = [], 0
        for number, (start, end) in enumerate(
            zip(spans.start.tolist(), spans.end.tolist(), strict=True)
        ):
            if start >= free:
                chosen.append(number)
                free = end
        return spans.take(np.array(chosen, np.int64)), entry[chosen]
