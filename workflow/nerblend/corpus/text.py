"""Tokenised text: words, sentences, documents and, where known, offsets and parses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from nerblend.corpus.columns import Column, Flags, Integers
from nerblend.corpus.spans import Mentions, Spans


@dataclass(frozen=True, eq=False)
class Syntax:
    """A dependency parse. `head` is the distance to each token's head, and 0 at a root."""

    lemma: Column
    pos: Column
    relation: Column
    head: Integers

    def take(self, keep: Flags) -> "Syntax":
        return Syntax(
            self.lemma.take(keep), self.pos.take(keep), self.relation.take(keep), self.head[keep]
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Syntax"]) -> "Syntax":
        return cls(
            Column.concatenate([part.lemma for part in parts]),
            Column.concatenate([part.pos for part in parts]),
            Column.concatenate([part.relation for part in parts]),
            np.concatenate([part.head for part in parts]),
        )


@dataclass(frozen=True, eq=False)
class Corpus:
    """Both kinds of `starts` count tokens and end with the number of tokens.

    No sentence or document is empty, and a document starts where a sentence does. Ids may repeat.
    `offsets` has a (start, end) row for each token, in characters of its document's text.
    """

    words: Column
    sentence_starts: Integers
    document_starts: Integers
    document_ids: tuple[str, ...]
    texts: tuple[str, ...] | None = None
    offsets: Integers | None = None
    syntax: Syntax | None = None

    @classmethod
    def of(
        cls, documents: Sequence[Sequence[Sequence[str]]], ids: Sequence[str] | None = None
    ) -> "Corpus":
        """From documents that are lists of token lists. Ids count from 1 unless given."""
        sentences = list(chain.from_iterable(documents))
        starts = np.cumsum([0, *map(len, sentences)])
        return cls(
            Column.of(list(chain.from_iterable(sentences))),
            starts,
            starts[np.cumsum([0, *map(len, documents)])],
            tuple(map(str, range(1, len(documents) + 1)) if ids is None else ids),
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Corpus"]) -> "Corpus":
        """One corpus after another. Texts and parses are kept if every part has them."""
        shifts = np.cumsum([0, *map(len, parts)])

        def joined(starts: list[Integers]) -> Integers:
            return np.concatenate(
                [*(s[:-1] + shifts[i] for i, s in enumerate(starts)), shifts[-1:]]
            )

        offsets = [part.offsets for part in parts if part.offsets is not None]
        parses = [part.syntax for part in parts if part.syntax is not None]
        has_text = len(offsets) == len(parts)
        return cls(
            Column.concatenate([part.words for part in parts]),
            joined([part.sentence_starts for part in parts]),
            joined([part.document_starts for part in parts]),
            tuple(name for part in parts for name in part.document_ids),
            tuple(text for part in parts for text in part.texts or ()) if has_text else None,
            np.concatenate(offsets) if has_text else None,
            Syntax.concatenate(parses) if len(parses) == len(parts) else None,
        )

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def sentence_of(self) -> Integers:
        """Each token's sentence number."""
        return _owners(self.sentence_starts)

    @cached_property
    def document_of(self) -> Integers:
        """Each token's document number."""
        return _owners(self.document_starts)

    @cached_property
    def origins(self) -> Integers:
        """Where each document starts among the corpus's characters, and last their number.

        One character separates documents. Tokens with no text count as if joined by spaces.
        """
        if self.texts is not None:
            return np.cumsum([0, *(len(text) + 1 for text in self.texts)])
        return np.append(0, self.edges[:, 1] + 1)[self.document_starts]

    @cached_property
    def edges(self) -> Integers:
        """A (start, end) row for each token, among the corpus's characters."""
        if self.offsets is not None:  # by columns, so that each can be searched without a copy
            return np.asfortranarray(self.offsets + self.origins[self.document_of, None])
        lengths = self.words.lengths()
        end = np.cumsum(lengths + 1) - 1
        return np.stack([end - lengths, end]).T

    @cached_property
    def characters(self) -> str:
        """The string that `origins`, `edges` and mentions point into."""
        lines = map(" ".join, self.sentences()) if self.texts is None else self.texts
        return "\n".join([*lines, ""])

    def with_text(self) -> "Corpus":
        """If there is no text, make one: a space between tokens, and a line for each sentence."""
        if self.texts is not None:
            return self
        texts = tuple(self.characters[a : b - 1] for a, b in pairwise(self.origins.tolist()))
        return replace(self, texts=texts, offsets=self.edges - self.origins[self.document_of, None])

    def document_at(self, positions: Integers) -> Integers:
        """The number of the document that holds each of these characters."""
        return np.searchsorted(self.origins, positions, "right") - 1

    def mentions(self, spans: Spans) -> Mentions:
        """The characters of each span, in the same order."""
        start, end = self.edges[spans.start, 0], self.edges[spans.end - 1, 1]
        return Mentions(start, end, spans.type, spans.types)

    def covering(self, mentions: Mentions) -> Spans:
        """The tokens that each mention touches, in the same order: none, if it is all blanks."""
        start = np.searchsorted(self.edges[:, 1], mentions.start, "right")
        end = np.searchsorted(self.edges[:, 0], mentions.end)
        return Spans(start, end, mentions.type, mentions.types)

    def spans(self, mentions: Mentions, widen: bool = True) -> Spans:
        """The distinct spans that cover the mentions. They may overlap.

        Unless `widen`, a mention that starts or ends inside a token is left out.
        """
        spans = self.covering(mentions)
        is_solid = spans.start < spans.end
        spans, mentions = spans.take(is_solid), mentions.take(is_solid)
        if not widen:
            tokens = self.mentions(spans)
            spans = spans.take((tokens.start >= mentions.start) & (tokens.end <= mentions.end))
        return spans.distinct()

    def strings(self, mentions: Mentions) -> list[str]:
        """Each mention's tokens, or the parts of them that it holds, joined by spaces."""
        spans = self.covering(mentions)
        start, end = self.edges[spans.tokens()].T
        owner = np.repeat(np.arange(len(spans)), spans.end - spans.start)
        pieces = np.stack(
            [start.clip(min=mentions.start[owner]), end.clip(max=mentions.end[owner])]
        )
        words = [self.characters[a:b] for a, b in pieces.T.tolist()]
        bounds = np.searchsorted(owner, np.arange(len(spans) + 1)).tolist()
        return [" ".join(words[a:b]) for a, b in pairwise(bounds)]

    def cut(self, positions: Integers) -> "Corpus":
        """With each token cut at those of these characters that lie inside it."""
        start, end = self.edges.T
        token = np.searchsorted(start, positions) - 1
        cuts = np.unique(positions[(token >= 0) & (positions < end[token])])
        if not len(cuts):
            return self
        token = np.searchsorted(start, cuts) - 1
        edges = np.stack([np.insert(start, token + 1, cuts), np.insert(end, token, cuts)], 1)
        parent = np.insert(np.arange(len(self)), token, token)
        words = np.array(self.words.values, object)[self.words.ids[parent]]
        pieces = np.flatnonzero(np.isin(parent, token))
        words[pieces] = [self.characters[a:b].strip() or "_" for a, b in edges[pieces].tolist()]
        return Corpus(
            Column.of(words.tolist()),
            np.searchsorted(parent, self.sentence_starts),
            np.searchsorted(parent, self.document_starts),
            self.document_ids,
            self.with_text().texts,
            edges - self.origins[self.document_of[parent], None],
        )

    def sentences(self) -> list[list[str]]:
        words = self.words.strings()
        return [words[start:end] for start, end in pairwise(self.sentence_starts.tolist())]

    def in_documents(self, ids: Sequence[str] | set[str]) -> Flags:
        """For each token, whether its document has one of these ids."""
        wanted = set(ids)
        return np.array([name in wanted for name in self.document_ids], bool)[self.document_of]

    def subset(self, keep: Flags) -> "Corpus":
        """The tokens marked in `keep`, which marks whole sentences. See `Spans.subset`."""
        before = np.concatenate([[0], np.cumsum(keep)])
        kept = np.flatnonzero(np.diff(before[self.document_starts])).tolist()
        return Corpus(
            self.words.take(keep),
            np.unique(before[self.sentence_starts]),
            np.unique(before[self.document_starts]),
            tuple(self.document_ids[i] for i in kept),
            None if self.texts is None else tuple(self.texts[i] for i in kept),
            None if self.offsets is None else self.offsets[keep],
            None if self.syntax is None else self.syntax.take(keep),
        )

    def subset_mentions(self, mentions: Mentions, keep: Flags) -> Mentions:
        """The mentions of `self.subset(keep)`, where `keep` marks whole documents."""
        kept, document = keep[self.document_starts[:-1]], self.document_at(mentions.start)
        removed = np.cumsum(np.diff(self.origins) * ~kept)[document]
        moved = replace(mentions, start=mentions.start - removed, end=mentions.end - removed)
        return moved.take(kept[document])


def _owners(starts: Integers) -> Integers:
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
