"""Find one file's documents in another's text, however each was cut into tokens."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nerblend.alignment.spelling import first_fault, plain
from nerblend.corpus import Column, Corpus, Flags, Integers, Spans
from nerblend.formats.documents import on_tokens
from nerblend.formats.labelled import Labelled, Note
from nerblend.formats.limits import quoted

_PREFIX = 16
_PROBES = 24


class Letters:
    """A corpus as one string without blanks. Token i is `text[edges[i] : edges[i + 1]]`."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.words = corpus.words.map(plain)
        self.text = "".join(self.words.strings())
        lengths = np.array([len(word) for word in self.words.values], np.int64)[self.words.ids]
        self.edges = np.concatenate([[0], np.cumsum(lengths)])

    def token_at(self, position: int) -> int:
        return int(np.searchsorted(self.edges, position, "right")) - 1

    def parts_from(self, other: "Letters") -> tuple[int, int]:
        """The token of each at the first character that differs."""
        size = min(len(self.text), len(other.text))
        ours, theirs = (
            np.frombuffer(x.text[:size].encode("utf-32-le"), "<u4") for x in (self, other)
        )
        position = int(np.append(ours != theirs, True).argmax())
        return self.token_at(position), other.token_at(position)


@dataclass(frozen=True)
class Placement:
    """Where each token of one corpus lies in the `Letters` of another, and how much is covered.

    `lost` is the first token of the first document that was not found, if there is one.
    """

    start: Integers
    end: Integers
    covered: Flags
    lost: int | None = None

    def move(self, labelled: Labelled, target: Letters) -> tuple[Spans, list[Note]]:
        """The entities of `labelled` on the target's tokens."""
        spans = labelled.spans
        stretches = replace(spans, start=self.start[spans.start], end=self.end[spans.end - 1])
        moved, changes = on_tokens(stretches, target.edges[:-1], target.edges[1:])
        notes = []
        for kind, changed in changes.items():
            some = spans.take(changed)
            for token, text in zip(some.start, some.strings(labelled.corpus.words), strict=True):
                notes.append(Note(kind, quoted(text), labelled.path, labelled.line(token)))
        return moved, notes


def place(source: Letters, target: Letters) -> Placement:
    """Give each document of `source` a stretch of `target` to itself."""
    start, end = source.edges[:-1].copy(), source.edges[1:].copy()
    if source.text == target.text:
        return Placement(start, end, np.ones(len(target.corpus), bool))
    finder = _Finder(target)
    bounds = pairwise(source.corpus.document_starts.tolist())
    lost = None
    for name, (first, last) in zip(source.corpus.document_ids, bounds, strict=True):
        origin, size = source.edges[first], source.edges[last] - source.edges[first]
        if (position := finder.exact(source.text[origin : origin + size], name)) is not None:
            start[first:last] += position - origin
            end[first:last] += position - origin
        elif (token := finder.respelt(source.words, first, last)) is not None:
            edges = target.edges[token : token + last - first + 1]
            start[first:last], end[first:last] = edges[:-1], edges[1:]
        else:
            lost = first
            break
        finder.take(start[first], end[last - 1])
    return Placement(start, end, finder.taken[target.edges[:-1]], lost)


class _Finder:
    def __init__(self, target: Letters) -> None:
        self.target, self.text = target, target.text
        corpus = target.corpus
        self.taken = np.zeros(len(self.text) + 1, bool)
        self.next = 0
        self.token_edges = np.zeros(len(self.text) + 1, bool)
        self.token_edges[target.edges] = True
        sentences = target.edges[corpus.sentence_starts].tolist()
        self.sentence_edges = set(sentences)
        self.by_opening: dict[str, list[int]] = defaultdict(list)
        for first, last in pairwise(sentences):
            self.by_opening[self.text[first : first + _PREFIX]].append(first)
            if last - first < _PREFIX:
                self.by_opening[self.text[first:last]].append(first)
        self.by_id: dict[str, list[tuple[int, int]]] = defaultdict(list)
        documents = pairwise(target.edges[corpus.document_starts].tolist())
        for name, stretch in zip(corpus.document_ids, documents, strict=True):
            self.by_id[name].append(stretch)
        self.numbers = {word: i for i, word in enumerate(target.words.values)}

    def take(self, start: int, end: int) -> None:
        self.taken[start:end] = True
        self.next = end

    def exact(self, piece: str, name: str) -> int | None:
        return next(
            (
                position
                for position in self._candidates(piece, name)
                if self.text.startswith(piece, position)
                and not self.taken[position : position + len(piece)].any()
            ),
            None,
        )

    def _candidates(self, piece: str, name: str) -> Iterator[int]:
        """The likeliest first: the same id, what follows the last find, whole sentences, any."""
        yield from (first for first, last in self.by_id[name] if last - first == len(piece))
        if self.next:
            yield self.next
        for position in self.by_opening[piece[:_PREFIX]]:
            if position + len(piece) in self.sentence_edges:
                yield position
        position = -1
        while (position := self.text.find(piece, position + 1)) >= 0:
            if self.token_edges[position] and self.token_edges[position + len(piece)]:
                yield position

    def respelt(self, words: Column, first: int, last: int) -> int | None:
        """The first token of whole sentences that match but for a few spellings."""
        target, size = self.target, last - first
        bounds = target.corpus.sentence_starts
        starts = bounds[np.isin(bounds + size, bounds) & ~self.taken[target.edges[bounds]]]
        if not len(starts):
            return None
        piece = Column.of([words.values[i] for i in words.ids[first:last].tolist()])
        probes = np.unique(np.linspace(0, size - 1, _PROBES).astype(int))
        wanted = np.array([self.numbers.get(word, -1) for word in piece.values])[piece.ids[probes]]
        agreeing = (target.words.ids[starts[:, None] + probes] == wanted).sum(axis=1)
        best = int(starts[agreeing.argmax()])
        ids = target.words.ids[best : best + size].tolist()
        there = Column.of([target.words.values[i] for i in ids])
        is_free = not self.taken[target.edges[best] : target.edges[best + size]].any()
        is_close = 2 * agreeing.max() > len(probes) and first_fault(piece, there) is None
        return best if is_free and is_close else None
