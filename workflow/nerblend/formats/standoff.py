"""Mentions that come without their text, and how they are placed on another file's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from nerblend.errors import InputError
from nerblend.formats.documents import MOST_DISAGREEING, Collection, Collector, Document, Mention
from nerblend.formats.labelled import Note
from nerblend.formats.limits import quoted

_SOLID = re.compile(r"\S")


class Row(NamedTuple):
    document: str
    mention: Mention
    quote: str | None
    line: int


@dataclass(frozen=True)
class Standoff:
    """Unless `counts_blanks`, the offsets count only the characters that are not blanks.

    A file that has no ids gives its number of `documents`, and numbers them from 0 in `rows`.
    """

    path: Path
    rows: Sequence[Row]
    counts_blanks: bool = True
    documents: int | None = None
    notes: Sequence[Note] = ()

    def on(self, documents: Sequence[Document], from_tokens: bool = False) -> Collection:
        """These documents with our mentions. Texts `from_tokens` were made by joining those."""
        collector = Collector(self.path)
        rows = self._by_document(documents)
        for number, document in enumerate(documents):
            own = rows.get(document.id if self.documents is None else str(number), [])
            collector.add(document.id, document.text, None, self._placed(own, document.text))
        collection = collector.finish()
        if self.counts_blanks and not any(row.quote for row in self.rows):
            self._check_types(collection.documents)
            if from_tokens:
                self._check_token_edges(collection.documents)
        return replace(collection, notes=[*self.notes, *collection.notes])

    def _by_document(self, documents: Sequence[Document]) -> dict[str, list[Row]]:
        rows: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            rows[row.document].append(row)
        if self.documents is not None:
            if self.documents != len(documents):
                raise InputError(
                    f"this file has no ids and {self.documents:,} lists of entities, but there are "
                    f'{len(documents):,} texts. Save each as {{"text": ..., "entities": [...]}}.',
                    self.path,
                )
            return rows
        texts: dict[str, str] = {}
        for document in documents:
            if (
                texts.setdefault(document.id, document.text) != document.text
                and document.id in rows
            ):
                cause = f"two texts have the id {quoted(document.id)}; give each its own."
                raise InputError(cause, self.path, rows[document.id][0].line)
        for name, (first, *_) in rows.items():
            if name not in texts:
                raise InputError(
                    f"no text has the id {quoted(name)} (the first has {quoted(documents[0].id)}). "
                    "Use the same ids as the file that holds the text.",
                    self.path,
                    first.line,
                )
        return rows

    def _placed(self, rows: list[Row], text: str) -> Iterable[tuple[Mention, str | None, int]]:
        solid = [] if self.counts_blanks or not rows else [m.start() for m in _SOLID.finditer(text)]
        for _, mention, quote, line in rows:
            if not self.counts_blanks:
                if 0 <= mention.start < mention.end <= len(solid):
                    mention = replace(
                        mention, start=solid[mention.start], end=solid[mention.end - 1] + 1
                    )
                elif mention.start < mention.end:
                    mention = replace(mention, end=mention.end + len(text) - len(solid))
                if quote and "".join(quote.split()) == "".join(mention.quote(text).split()):
                    quote = mention.quote(text)
            yield mention, quote, line

    def _check_types(self, documents: Sequence[Document]) -> None:
        if 2 * sum(m.type == m.quote(d.text) for d in documents for m in d.mentions) > len(
            self.rows
        ):
            cause = (
                "these mentions have their text where their type should be; add the type after it."
            )
            raise InputError(cause, self.path, self.rows[0].line)

    def _check_token_edges(self, documents: Sequence[Document]) -> None:
        """With no quotes to compare, this is the only sign that the spacing was another."""
        wrong = [
            mention
            for document in documents
            for mention in document.mentions
            if document.text[max(mention.start - 1, 0) : mention.start].strip()
            or document.text[mention.end : mention.end + 1].strip()
        ]
        if len(wrong) > MOST_DISAGREEING * len(self.rows):
            raise InputError(
                "these offsets do not fit the tokens, joined by spaces. "
                f"Name the text that they count in: {self.path}::text=FILE",
                self.path,
                wrong[0].line,
            )
