"""What every reader takes and gives."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nerblend.corpus import Column, Corpus, Integers, Mentions, Spans
from nerblend.errors import InputError
from nerblend.formats.options import DEFAULTS as DEFAULTS
from nerblend.formats.options import Format as Format
from nerblend.formats.options import ReadOptions as ReadOptions
from nerblend.formats.options import Repair as Repair
from nerblend.formats.options import TagScheme as TagScheme

NO_WORD = "_"

log = logging.getLogger(__name__)


class Note(NamedTuple):
    """One oddity that did not stop the reading, and what was done about it."""

    kind: str
    detail: str = ""
    path: Path | None = None
    line: int | None = None

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.path, self.line) if part is not None)


def refuse(faults: Iterable[Note], options: ReadOptions) -> list[Note]:
    """Raise the first fault, or give them all if the reading is to go on."""
    if not options.strict:
        return list(faults)
    for fault in faults:
        raise InputError(fault.kind, fault.path, fault.line)
    return []


def report(notes: Iterable[Note]) -> None:
    """Log one warning for each kind of note, with its count and its first case."""
    kinds: dict[str, list[Note]] = {}
    for note in notes:
        kinds.setdefault(note.kind, []).append(note)
    for kind, (first, *others) in kinds.items():
        place = f"{first.place}: " if first.place else ""
        example = f" ({'first: ' if others else ''}{first.detail})" if first.detail else ""
        log.warning("%s%s: %s%s", place, kind, f"{len(others) + 1:,}", example)


def has_words(corpus: Corpus) -> bool:
    """False for labels alone, where every word is `NO_WORD`."""
    return corpus.words.values != (NO_WORD,)


@dataclass(frozen=True, eq=False)
class Labelled:
    """A file's text and entities.

    `lines` has each token's line in the file. `tags` has its label as written, where the format
    has labels, and `repairs` says what turning those into `spans` changed. A file that
    marks no documents has one for each sentence. `options` are those that it was read with.

    `spans` is the view that taggers learn from: whole tokens, and no overlaps. A file of offsets
    also has its `exact` mentions, and `repairs` says how `spans` differs from them. Its `blind`
    corpus has the sentences as they were cut without a look at the mentions.
    """

    corpus: Corpus
    spans: Spans
    path: Path | None = None
    notes: Sequence[Note] = ()
    lines: Integers | None = None
    tags: Column | None = None
    repairs: Sequence[Note] = ()
    has_documents: bool = True
    options: ReadOptions = DEFAULTS
    exact: Mentions | None = None
    blind: Corpus | None = None

    @property
    def mentions(self) -> Mentions:
        """What the file says, in characters. Scores are taken against these."""
        return self.corpus.mentions(self.spans) if self.exact is None else self.exact

    @property
    def has_words(self) -> bool:
        return has_words(self.corpus)

    def line(self, token: int) -> int | None:
        return None if self.lines is None else int(self.lines[min(token, len(self.lines) - 1)])

    def place(self, token: int) -> str:
        """Where a token is, for a message about another file."""
        return Note("", "", self.path, self.line(token)).place or "the reference"

    @property
    def mention_notes(self) -> list[Note]:
        """The notes that concern `mentions`, and not just the view on tokens."""
        return self.all_notes if self.exact is None else list(self.notes)

    @property
    def all_notes(self) -> list[Note]:
        return [*self.notes, *self.repairs]
