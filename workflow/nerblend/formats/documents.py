"""Text with mentions at character offsets, and its translation to and from tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from nerblend.corpus import Column, Corpus, Integers, Mentions, Spans, ranges
from nerblend.corpus.tokenise import tokenise
from nerblend.errors import InputError
from nerblend.formats.labelled import Labelled, Note
from nerblend.formats.limits import check_types, quoted
from nerblend.formats.tags import UNTYPED, respelt, usual_spellings

MOST_DISAGREEING = 0.05
_FEW = 2  # slips in one short file of a folder are no sign of a shift
_NEARBY = 40  # characters
_MISQUOTED = "mentions that differ from their text, offsets kept"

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
        (start, end), *others = sorted(parts)
        gaps = []
        for first, last in others:
            gaps += [(end, first)] if end < first else []
            end = max(end, last)
        return cls(start, end, type_name.strip() or UNTYPED, tuple(gaps), identifier)

    @property
    def parts(self) -> list[tuple[int, int]]:
        edges = [self.start, *(edge for gap in self.gaps for edge in gap), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def read_at(self, path: Path, line: int | None) -> "Mention":
        """As `replace(self, path=path, line=line)`, which is too slow to call for each mention."""
        fields = self.start, self.end, self.type, self.gaps, self.identifier, self.confidence
        return Mention(*fields, path, line)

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
        self._shifted: list[Note] = []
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
        mentions, before = [], (len(self._shifted), self._seen)
        is_a_file, path = path is not None, path or self.path
        for mention, quote, where in found:
            self._seen += 1
            start, end = mention.start, mention.end
            if not 0 <= start < end <= len(text):
                detail = f"{start} to {end}, in {len(text):,} characters"
                self._notes.append(
                    Note("mentions outside their text, left out", detail, path, where)
                )
                self._shifted.append(self._notes[-1])
                continue
            mentions.append(mention.read_at(path, where))
            if quote is None or quote == text[start:end] or _agrees(quote, mention, text):
                continue
            detail = (
                f"{quoted(quote)} is quoted, but the offsets give {quoted(mention.quote(text))}"
            )
            self._notes.append(Note(_MISQUOTED, detail, path, where))
            if not is_respelt(quote, mention, text):
                self._shifted.append(self._notes[-1])
        if is_a_file and len(self._shifted) - before[0] > _FEW:
            _refuse_shift(self._shifted[before[0] :], self._seen - before[1])
        self._documents.append(Document(name, text, tuple(mentions), line))

    def finish(self) -> Collection:
        if not any(document.text.strip() for document in self._documents):
            raise InputError("there is no text in this file; is it the right one?", self.path, 1)
        _refuse_shift(self._shifted, self._seen)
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


def is_respelt(quote: str, mention: Mention, text: str) -> bool:
    """Whether a quote that differs from the text is a tool's spelling of it, and not a shift.

    It is if it has the same letters and digits. It is also if the offsets fall between words,
    unless the quote itself stands close by, or is as long in bytes as the offsets say.
    """
    start, end = mention.start, mention.end
    near = text[max(0, start - _NEARBY) : end + _NEARBY]
    if len(quote) == end - start and quote in near:
        return quote.casefold() == text[start:end].casefold()
    if len(quote) < len(quote.encode()) == end - start:  # the offsets count bytes
        return False
    if quote in (text[start : end + 1], text[max(0, start - 1) : end], text[start : end - 1]):
        return False
    letters = ["".join(filter(str.isalnum, form.casefold())) for form in (quote, text[start:end])]
    cuts_word = any(0 < i < len(text) and text[i - 1 : i + 1].isalnum() for i in (start, end))
    has_blank_end = text[start].isspace() or text[end - 1].isspace()
    return letters[0] == letters[1] or not (cuts_word or has_blank_end)


def to_labelled(
    documents: Sequence[Document],
    types: Sequence[str] | None = None,
    path: Path | None = None,
    corpus: Corpus | None = None,
) -> Labelled:
    """The mentions of `types`, and their view on tokens, which are cut unless `corpus` has them.

    In that view a mention covers every token that it touches. Of two that overlap, the longer
    stays, or else the earlier. No sentence ends inside a mention.
    """
    documents = [document for document in documents if document.text.strip()]
    if corpus is None:
        corpus = tokenise([d.text for d in documents], [d.id for d in documents])
    assert corpus.offsets is not None
    owners = [(m, number) for number, d in enumerate(documents) for m in d.mentions_of(types)]
    names = Column.of([mention.type for mention, _ in owners])
    usual = usual_spellings(names)
    names = names.map(lambda name: usual[name.casefold()])

    rows = np.array([(m.start, m.end, d) for m, d in owners], np.int64).reshape(-1, 3)
    start, end = (rows[:, :2] + corpus.origins[rows[:, 2:]]).T
    mentions = respelt(Mentions(start, end, names.ids, names.values), types or ())
    spans, changes = _on_tokens(mentions, corpus)

    def notes(kind: str, changed: Integers) -> list[Note]:
        return [owners[i][0].note(kind, documents[owners[i][1]].text) for i in changed.tolist()]

    lines = np.array([document.line or 0 for document in documents], np.int64)
    return Labelled(
        unbroken(corpus, [spans]),
        spans,
        path,
        notes(_DISCONTINUOUS, np.flatnonzero([bool(mention.gaps) for mention, _ in owners])),
        lines[corpus.document_of] if lines.all() else None,
        repairs=[note for change in changes.items() for note in notes(*change)],
        exact=mentions.distinct(),
        blind=corpus,
    )


def _on_tokens(mentions: Mentions, corpus: Corpus) -> tuple[Spans, dict[str, Integers]]:
    """Sorted spans that do not overlap, and which mentions each rule changed."""
    spans = corpus.covering(mentions)
    blank, solid = np.flatnonzero(spans.start >= spans.end), np.flatnonzero(spans.start < spans.end)
    spans, mentions = spans.take(solid), mentions.take(solid)
    tokens = corpus.mentions(spans)
    widened = (tokens.start < mentions.start) | (tokens.end > mentions.end)
    kept = spans.largest(mentions.end - mentions.start)
    changes: dict[str, Integers] = {
        "mentions of blanks alone, left out": blank,
        _WIDENED: solid[widened & kept],
        _OVERLAPPING: solid[~kept],
    }
    return spans.take(kept).distinct(), changes


def unbroken(corpus: Corpus, labellings: Iterable[Spans]) -> Corpus:
    """Without the sentence breaks that lie inside an entity."""
    inside = np.zeros(len(corpus) + 1, bool)
    for spans in labellings:
        inside[ranges(spans.start + 1, spans.end)] = True
    inside[corpus.document_starts] = False
    starts = corpus.sentence_starts
    return replace(corpus, sentence_starts=starts[~inside[starts]])


def to_documents(
    corpus: Corpus,
    entities: Spans | Mentions | None = None,
    confidence: Sequence[float] | None = None,
) -> list[Document]:
    found = corpus.mentions(entities) if isinstance(entities, Spans) else entities
    found = Mentions.of([]) if found is None else found
    corpus = corpus.with_text()
    assert corpus.texts is not None
    origins = corpus.origins[corpus.document_at(found.start)]
    local = replace(found, start=found.start - origins, end=found.end - origins)
    sure: Sequence[float | None] = [None] * len(found) if confidence is None else confidence
    mentions = [Mention(*row, confidence=p) for row, p in zip(local.triples(), sure, strict=True)]
    bounds = np.searchsorted(found.start, corpus.origins).tolist()
    return [
        Document(name, text, tuple(mentions[bounds[i] : bounds[i + 1]]))
        for i, (name, text) in enumerate(zip(corpus.document_ids, corpus.texts, strict=True))
    ]


def one_line(text: str) -> str:
    """With a space for each tab and line end, so that offsets stay as they are."""
    return text.replace("\t", " ").replace("\n", " ").replace("\r", " ")
