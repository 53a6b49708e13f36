"""Text with mentions at character offsets, and its translation to and from tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from nerblend.corpus import Column, Corpus, Integers, Spans, ranges
from nerblend.corpus.tokenise import tokenise
from nerblend.errors import InputError
from nerblend.formats.labelled import Labelled, Note
from nerblend.formats.limits import check_types, quoted
from nerblend.formats.tags import UNTYPED, respelt, usual_spellings

MOST_DISAGREEING = 0.05
_FEW = 2  # slips in one short file of a folder are no sign of a shift

# What putting sound mentions on tokens may do to them.
CHANGES = (_WIDENED, _OVERLAPPING, _DISCONTINUOUS) = (
    "mentions that start or end inside a token, widened",
    "mentions that overlap a longer or earlier one, left out",
    "discontinuous mentions, read with their gaps",
)


@dataclass(frozen=True, slots=True)
class Mention:
    """Characters `start` to `end` of a text, less any `gaps`. `identifier` names the concept."""

    start: int
    end: int
    type: str
    gaps: tuple[tuple[int, int], ...] = ()
    identifier: str = ""
    confidence: float | None = None
    path: Path | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)

    @classmethod
    def of(
        cls, parts: Iterable[tuple[int, int]], type_name: str, identifier: str = ""
    ) -> "Mention":
        starts, ends = zip(*sorted(parts), strict=True)
        gaps = tuple((a, b) for a, b in zip(ends, starts[1:], strict=False) if a < b)
        return cls(starts[0], max(ends), type_name.strip() or UNTYPED, gaps, identifier)

    @property
    def parts(self) -> list[tuple[int, int]]:
        edges = [self.start, *(edge for gap in self.gaps for edge in gap), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def quote(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.parts)

    def note(self, kind: str, text: str) -> Note:
        return Note(kind, quoted(self.quote(text)), self.path, self.line)


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    mentions: tuple[Mention, ...] = ()
    line: int | None = field(default=None, compare=False)

    def mentions_of(self, types: Sequence[str] | None) -> tuple[Mention, ...]:
        """The mentions of these types, in any letter case; all of them for None."""
        if types is None:
            return self.mentions
        wanted = {name.casefold() for name in types}
        return tuple(mention for mention in self.mentions if mention.type.casefold() in wanted)


@dataclass(frozen=True)
class Collection:
    """A file's documents. `corpus` holds their tokens, if the file gives them."""

    documents: list[Document]
    notes: Sequence[Note] = ()
    corpus: Corpus | None = None


class Collector:
    """Gathers a file's documents, checking each mention's offsets against its quoted text."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._documents: list[Document] = []
        self._notes: list[Note] = []
        self._seen = 0

    def add(
        self,
        name: str,
        text: str,
        line: int | None,
        found: Iterable[tuple[Mention, str | None, int | None]],
        path: Path | None = None,
    ) -> None:
        """`found` has each mention, the text that the file quotes for it, and its line.

        `path` names the mentions' file, if they have one to themselves.
        """
        mentions, before = [], (len(self._notes), self._seen)
        is_a_file, path = path is not None, path or self.path
        for mention, quote, where in found:
            self._seen += 1
            if not 0 <= mention.start < mention.end <= len(text):
                detail = f"{mention.start} to {mention.end}, in {len(text):,} characters"
                note = Note("mentions outside their text, left out", detail, path, where)
            else:
                mentions.append(replace(mention, path=path, line=where))
                actual = mention.quote(text)
                if quote is None or quote == actual or _agrees(quote, mention, text):
                    continue
                detail = f"{quoted(quote)} is quoted, but the offsets give {quoted(actual)}"
                note = Note(
                    "mentions that differ from their text, offsets kept", detail, path, where
                )
            self._notes.append(note)
        if is_a_file and len(self._notes) - before[0] > _FEW:
            _refuse_shift(self._notes[before[0] :], self._seen - before[1])
        self._documents.append(Document(name, text, tuple(mentions), line))

    def finish(self) -> Collection:
        if not any(document.text.strip() for document in self._documents):
            raise InputError("there is no text in this file; is it the right one?", self.path, 1)
        _refuse_shift(self._notes, self._seen)
        check_types({m.type for d in self._documents for m in d.mentions}, self.path)
        return Collection(self._documents, self._notes)


def _refuse_shift(wrong: list[Note], mentions: int) -> None:
    if len(wrong) > MOST_DISAGREEING * mentions:
        raise InputError(
            f"{len(wrong):,} of {mentions:,} mentions do not match their text "
            f"(here: {wrong[0].detail}).\nThe offsets seem to be shifted. They must count "
            "characters, not bytes, from 0, in the text as saved, with its line ends.",
            wrong[0].path,
            wrong[0].line,
        )


def _agrees(quote: str, mention: Mention, text: str) -> bool:
    """Whether they differ only in the kind of blank, or the quote takes in a mention's gaps."""
    forms = (mention.quote(text), text[mention.start : mention.end])
    return any(quote.split() == form.split() for form in forms)


def to_labelled(
    documents: Sequence[Document],
    types: Sequence[str] | None = None,
    path: Path | None = None,
    corpus: Corpus | None = None,
) -> Labelled:
    """Put the mentions of `types` on tokens, which are cut here unless `corpus` has them.

    A mention covers every token that it touches, from its first character to its last. Of two
    that overlap, the longer stays, or else the earlier. No sentence ends inside a mention.
    """
    documents = [document for document in documents if document.text.strip()]
    if corpus is None:
        corpus = tokenise([d.text for d in documents], [d.id for d in documents])
    assert corpus.offsets is not None
    owners = [(m, number) for number, d in enumerate(documents) for m in d.mentions_of(types)]
    names = Column.of([mention.type for mention, _ in owners])
    usual = usual_spellings(names)
    names = names.map(lambda name: usual[name.casefold()])

    origins = np.cumsum([0, *(len(document.text) + 1 for document in documents)])
    edges = np.array([(m.start, m.end, d) for m, d in owners], np.int64).reshape(-1, 3)
    start, end = (edges[:, :2] + origins[edges[:, 2:]]).T
    tokens = corpus.offsets + origins[corpus.document_of, None]
    spans, changes = on_tokens(Spans(start, end, names.ids, names.values), *tokens.T)
    changes[_DISCONTINUOUS] = np.flatnonzero([bool(mention.gaps) for mention, _ in owners])
    notes = [
        owners[i][0].note(kind, documents[owners[i][1]].text)
        for kind, changed in changes.items()
        for i in changed.tolist()
    ]
    lines = np.array([document.line or 0 for document in documents], np.int64)
    known = lines[corpus.document_of] if lines.all() else None
    spans = respelt(spans, types or ())
    return Labelled(unbroken(corpus, [spans]), spans, path, notes, known)


def on_tokens(
    stretches: Spans, token_start: Integers, token_end: Integers
) -> tuple[Spans, dict[str, Integers]]:
    """Stretches of characters as sorted spans of tokens, and which ones each rule changed."""
    first = np.searchsorted(token_end, stretches.start, "right")
    after = np.searchsorted(token_start, stretches.end, "left")
    solid = np.flatnonzero(first < after)
    spans = replace(stretches, start=first, end=after).take(solid)
    widened = token_start[spans.start] < stretches.start[solid]
    widened |= token_end[spans.end - 1] > stretches.end[solid]
    kept = spans.largest((stretches.end - stretches.start)[solid])
    changes: dict[str, Integers] = {
        "mentions of blanks alone, left out": np.flatnonzero(first >= after),
        _WIDENED: solid[widened & kept],
        _OVERLAPPING: solid[~kept],
    }
    spans = spans.take(kept)
    return spans.take(np.argsort(spans.start)), changes


def unbroken(corpus: Corpus, labellings: Iterable[Spans]) -> Corpus:
    """Without the sentence breaks that lie inside an entity."""
    inside = np.zeros(len(corpus) + 1, bool)
    for spans in labellings:
        inside[ranges(spans.start + 1, spans.end)] = True
    inside[corpus.document_starts] = False
    starts = corpus.sentence_starts
    return replace(corpus, sentence_starts=starts[~inside[starts]])


def with_text(corpus: Corpus) -> Corpus:
    """If there is no text, make one: a space between tokens, and a line for each sentence."""
    if corpus.texts is not None:
        return corpus
    words = corpus.words
    lengths = np.array([len(word) for word in words.values], np.int64)[words.ids]
    start = np.concatenate([[0], np.cumsum(lengths + 1)])
    whole = "\n".join(map(" ".join, corpus.sentences()))
    origins = start[corpus.document_starts]
    texts = tuple(whole[a : b - 1] for a, b in pairwise(origins.tolist()))
    start = start[:-1] - origins[corpus.document_of]
    return replace(corpus, texts=texts, offsets=np.stack([start, start + lengths], 1))


def to_documents(
    corpus: Corpus, spans: Spans | None = None, confidence: Sequence[float] | None = None
) -> list[Document]:
    spans = Spans.of([]) if spans is None else spans
    corpus = with_text(corpus)
    assert corpus.texts is not None and corpus.offsets is not None
    starts, ends = corpus.offsets[spans.start, 0], corpus.offsets[spans.end - 1, 1]
    sure: Sequence[float | None] = [None] * len(spans) if confidence is None else confidence
    rows = zip(starts.tolist(), ends.tolist(), spans.type.tolist(), sure, strict=True)
    mentions = [Mention(a, b, spans.types[kind], confidence=p) for a, b, kind, p in rows]
    bounds = np.searchsorted(spans.start, corpus.document_starts).tolist()
    return [
        Document(name, text, tuple(mentions[bounds[i] : bounds[i + 1]]))
        for i, (name, text) in enumerate(zip(corpus.document_ids, corpus.texts, strict=True))
    ]


def one_line(text: str) -> str:
    """With a space for each tab and line end, so that offsets stay as they are."""
    return text.replace("\t", " ").replace("\n", " ").replace("\r", " ")
