"""Look for a stretch of one file's text anywhere in another's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

import numpy as np

from nerblend.alignment.diff import Block, Diff, diff
from nerblend.alignment.letters import Letters

_PREFIX = 16
_PROBES = 8
_PROBE = 12  # letters


class Finder:
    """Gives out each stretch of `target` once. Those of `blocks` are taken already."""

    def __init__(self, target: Letters, blocks: Iterable[Block]) -> None:
        self.target, self.text = target, target.text
        self.taken = np.zeros(len(self.text) + 1, bool)
        for _, _, start, end in blocks:
            self.taken[start:end] = True
        self.next = 0
        self.token_edges = np.zeros(len(self.text) + 1, bool)
        self.token_edges[target.edges] = True
        self.sentences = target.edges[target.corpus.sentence_starts]
        self.sentence_edges = set(self.sentences.tolist())
        self.by_opening: dict[str, list[int]] = defaultdict(list)
        for first, last in pairwise(self.sentences.tolist()):
            self.by_opening[self.text[first : first + _PREFIX]].append(first)
            if last - first < _PREFIX:
                self.by_opening[self.text[first:last]].append(first)

    def exact(self, source: Letters, document: int) -> Diff | None:
        """The place of a document that is here letter for letter."""
        piece, origin = source.documents[document], int(source.bounds[document])
        for start in self._candidates(piece):
            if self.text.startswith(piece, start) and self._take(start, start + len(piece)):
                return Diff([(origin, origin + len(piece), start, start + len(piece))])
        return None

    def respelt(self, source: Letters, document: int, whole_sentences: bool) -> Diff | None:
        """The place of a document that is here, perhaps with a few other spellings."""
        if found := self.exact(source, document):
            return found
        origin, end = source.bounds[document : document + 2].tolist()
        tokens = int(np.diff(source.corpus.document_starts[document : document + 2])[0])
        for start in self._likely_starts(source.documents[document]):
            found = diff(source, self.target, (origin, end, start, len(self.text)), open_end=True)
            stop = found.blocks[-1][3]
            is_close = found.fault is None and 2 * found.respelt < tokens
            fits = not whole_sentences or {start, stop} <= self.sentence_edges
            if is_close and fits and self._take(start, stop):
                return found
        return None

    def _likely_starts(self, piece: str) -> Iterator[int]:
        """What follows the last find, and then wherever a part of `piece` points to."""
        yield self.next
        for offset in range(0, len(piece), len(piece) // _PROBES + 1):
            for position in islice(self._places(piece[offset : offset + _PROBE]), _PROBES):
                yield self._nearest_sentence(position - offset)
                yield int(self.target.edges[self.target.token_at(max(position - offset, 0))])

    def _take(self, start: int, end: int) -> bool:
        if self.taken[start:end].any():
            return False
        self.taken[start:end], self.next = True, end
        return True

    def _candidates(self, piece: str) -> Iterator[int]:
        """The likeliest first: what follows the last find, whole sentences, any whole tokens."""
        if self.next:
            yield self.next
        for position in self.by_opening[piece[:_PREFIX]]:
            if position + len(piece) in self.sentence_edges:
                yield position
        for position in self._places(piece):
            if self.token_edges[position] and self.token_edges[position + len(piece)]:
                yield position

    def _places(self, piece: str) -> Iterator[int]:
        position = -1
        while (position := self.text.find(piece, position + 1)) >= 0:
            yield position

    def _nearest_sentence(self, position: int) -> int:
        return int(self.sentences[np.abs(self.sentences - position).argmin()])
