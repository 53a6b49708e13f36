"""Tokenised text: words, sentences, documents and, where known, offsets and parses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from nerblend.corpus.columns import Column, Flags, Integers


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


def _owners(starts: Integers) -> Integers:
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
