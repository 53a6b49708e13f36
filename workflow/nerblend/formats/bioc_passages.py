"""What BioC's XML and JSON share: passages and annotations at offsets, in characters or bytes."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nerblend.errors import InputError
from nerblend.formats.documents import Collection, Collector, Mention
from nerblend.formats.labelled import log

MAX_GAP = 1_000_000  # blanks that a file's offsets may imply, beyond the file's own length

_CONCEPT_KEY = re.compile(
    r"identifiers?|ncbi[ _-]?(gene|taxonomy)|mesh|omim|cui|umls|chebi|uniprot|tmvar|concept"
    r"|(?!annotat|user|doc|passage|sent)([a-z]*[ _-]?id)"
)


class Piece(NamedTuple):
    """A passage or a sentence."""

    offset: int
    text: str
    line: int


class Annotation(NamedTuple):
    """`parts` has the offset and length of each location, and `facts` the infons."""

    parts: Sequence[tuple[int, int]]
    facts: dict[str, str]
    quote: str | None
    line: int


class Article(NamedTuple):
    id: str
    pieces: Sequence[Piece]
    annotations: Sequence[Annotation]
    line: int


def collect(articles: Sequence[Article], path: Path, size: int, annotations: bool) -> Collection:
    """`size` is the file's. An annotation with no location is about its whole document."""
    spare = size + MAX_GAP
    for article in articles:
        spare -= max((piece.offset for piece in article.pieces), default=0)
        if spare < -3 * size:
            cause = "an offset in this document lies far beyond the text before it."
            raise InputError(cause, path, article.line)
    in_bytes = _counts_bytes(articles)
    collector, unplaced = Collector(path), 0
    for number, article in enumerate(articles, 1):
        for piece, gap in zip(article.pieces, _gaps(article, in_bytes), strict=True):
            if gap < 0:
                cause = "overlaps the text before it; offsets count from the document's start."
                raise InputError(f"the passage at {piece.offset} {cause}", path, piece.line)
        text = _text(article, in_bytes)
        placed = [each for each in article.annotations if each.parts] if annotations else []
        unplaced += len(article.annotations) - len(placed) if annotations else 0
        place = _character_at(text) if in_bytes and not text.isascii() else int
        found = [(_mention(each, place), each.quote, each.line) for each in placed]
        collector.add(article.id or str(number), text, article.line, found)
    if unplaced:
        log.warning("%s: annotations with no location, left out: %s", path, f"{unplaced:,}")
    return collector.finish()


def _gaps(article: Article, in_bytes: bool) -> list[int]:
    """The room before each piece."""
    ends = [p.offset + len(p.text.encode() if in_bytes else p.text) for p in article.pieces]
    return [piece.offset - end for piece, end in zip(article.pieces, [0, *ends], strict=False)]


def _text(article: Article, in_bytes: bool) -> str:
    """Each piece at its offset. A gap between two becomes blanks and a line end."""
    pairs = zip(_gaps(article, in_bytes), article.pieces, strict=True)
    return "".join(("\n".rjust(gap) if gap > 0 else "") + piece.text for gap, piece in pairs)


def _counts_bytes(articles: Sequence[Article]) -> bool:
    """BioC's own rule is bytes, which bconv follows, but NCBI's files count characters.

    The quotes decide. Where they fit both, bytes must explain the gaps between passages better.
    """
    telling = [a for a in articles if not all(piece.text.isascii() for piece in a.pieces)]
    if not telling or any(gap < 0 for article in telling for gap in _gaps(article, True)):
        return False
    lead = 0
    for article in telling:
        text, content = _text(article, False), _text(article, True).encode()
        for parts, _, quote, _ in article.annotations:
            if quote and len(parts) == 1:
                place = slice(parts[0][0], sum(parts[0]))
                lead += (content[place] == quote.encode()) - (text[place] == quote)
    if lead:
        return lead > 0
    as_bytes, as_characters = (
        {gap for article in articles for gap in _gaps(article, unit)[1:]} for unit in (True, False)
    )
    ends_lines = all(a.text.endswith("\n") for each in telling for a, _ in pairwise(each.pieces))
    return as_bytes != as_characters and (
        as_bytes == {1} or (as_bytes == {0} and (ends_lines or len(as_characters) > 1))
    )


def _character_at(text: str) -> Callable[[int], int]:
    """A function from offsets in bytes to offsets in characters."""
    content = np.frombuffer(text.encode(), np.uint8)
    before = np.append(0, np.cumsum(content >> 6 != 0b10))  # 10xxxxxx continues a character
    return lambda offset: int(before[min(offset, len(content))]) + max(offset - len(content), 0)


def _mention(annotation: Annotation, place: Callable[[int], int]) -> Mention:
    facts = {key.strip().lower(): value for key, value in annotation.facts.items()}
    concepts = (value for key, value in facts.items() if value and _CONCEPT_KEY.fullmatch(key))
    parts = [(place(offset), place(offset + length)) for offset, length in annotation.parts]
    return Mention.of(parts, facts.get("type", ""), facts.get("identifier") or next(concepts, ""))
