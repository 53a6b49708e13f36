"""Decide whether two files hold the same tokens, and say why not."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from nerblend.corpus import Column, Flags, Integers
from nerblend.errors import InputError
from nerblend.formats.labelled import Labelled, Note
from nerblend.formats.limits import quoted

MOST_RESPELT = 0.05  # of tokens, where no known convention explains the difference

_CONTEXT = 3
_FURTHEST_SHIFT = 8
_NEARBY = 2000
_UNKNOWN = re.compile(r"[<\[]_?(unk|unknown|oov|num)_?[>\]]|_*unk_*|@@unknown@@", re.IGNORECASE)
WORD_PIECE = re.compile(r"##\w.*|[\u2581\u0120].+|.+@@")
_CONVENTIONS = str.maketrans(
    dict.fromkeys('"\u201c\u201d\u201e', "''")
    | dict.fromkeys("`\u2018\u2019\u2032", "'")
    | dict.fromkeys("\u2010\u2013\u2212", "-")
    | dict(zip("()[]{}", ("-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"), strict=True))
)


def plain(text: str) -> str:
    """Without differences of case, blanks, Unicode form, quotation marks or bracket escapes.

    It works character by character, so it does not matter where tokens were cut.
    """
    return "".join(unicodedata.normalize("NFKD", text).casefold().translate(_CONVENTIONS).split())


def differences(found: Column, expected: Column) -> tuple[Integers, Flags]:
    """Where the tokens differ, as far as both go, and where no convention explains that."""
    size = min(len(found), len(expected))
    ids = found.ids[:size]
    if found.values != expected.values:
        number = {word: i for i, word in enumerate(expected.values)}
        ids = np.array([number.get(word, -1) for word in found.values])[ids]
    where = np.flatnonzero(ids != expected.ids[:size])
    ours, theirs = found.take(where).map(_key), expected.take(where).map(_key)
    both = Column.concatenate([ours, theirs, Column.of([""])]).ids
    left, right, unknown = both[: len(where)], both[len(where) : -1], both[-1]
    return where, (left != right) & (left != unknown) & (right != unknown)


def _key(word: str) -> str:
    return "" if _UNKNOWN.fullmatch(word) else plain(word)


def first_fault(found: Column, expected: Column, same_sentences: bool = False) -> int | None:
    """The token at which the two part ways, or None if some are only spelt differently.

    A few may be, or up to half if each sentence has the same length in both.
    """
    where, unexplained = differences(found, expected)
    odd, size = where[unexplained], min(len(found), len(expected))
    ours, theirs = _Words(found), _Words(expected)
    if same_sentences and 2 * len(odd) < size:
        return next((token for token in odd.tolist() if _is_shift(ours, theirs, token)), None)
    faults = odd[:-2][odd[2:] - odd[:-2] <= _CONTEXT][:1].tolist()  # three close together
    for token in odd[odd < (faults[0] if faults else size)].tolist():
        here, there = ours[token : token + 2], theirs[token : token + 2]
        shifted = here[1:] != there[1:] and (here[0] in there[1:] or there[0] in here[1:])
        if shifted or any(map(WORD_PIECE.fullmatch, {*here} - {*there})):
            return token
    if faults:
        return faults[0]
    if len(found) != len(expected):
        return int(odd[-1]) if len(odd) and odd[-1] >= size - _CONTEXT else size
    too_many = len(odd) > max(MOST_RESPELT * size, _CONTEXT) or 2 * len(odd) > size
    return int(odd[0]) if too_many else None


@dataclass(frozen=True)
class _Words:
    column: Column

    def __getitem__(self, part: slice) -> list[str]:
        return [self.column.values[i] for i in self.column.ids[part].tolist()]


def _is_shift(ours: _Words, theirs: _Words, token: int) -> bool:
    """Whether the words here are in the other file too, but one or a few places further on."""
    here, there = (
        [*map(plain, words[token : token + _FURTHEST_SHIFT + 2])] for words in (ours, theirs)
    )
    moved = here[1:2] != there[1:2] and any(
        a[0] == b[1] or any(a[:2] == b[step : step + 2] for step in range(2, len(b) - 1))
        for a, b in ((here, there), (there, here))
    )
    return moved or (here[0].startswith("##") and not there[0].startswith("#"))


def respelling(found: Labelled, token: int, word: str, reference: Labelled, other: str) -> Note:
    kind = f"tokens spelt differently from {reference.path or 'the reference'}"
    return Note(kind, f"{word} for {other}", found.path, found.line(token))


def respellings(found: Labelled, reference: Labelled) -> list[Note]:
    """A note for each token that is spelt differently; the first ones say how."""
    where, _ = differences(found.corpus.words, reference.corpus.words)
    ours, theirs = (each.corpus.words.take(where).map(quoted) for each in (found, reference))
    return [
        respelling(found, token, word, reference, other)
        for token, word, other in zip(where.tolist(), ours.strings(), theirs.strings(), strict=True)
    ]


def mismatch(found: Labelled, here: int, reference: Labelled, there: int) -> InputError:
    """The error for files that part ways at these tokens."""
    ours = _Words(found.corpus.words)[here : here + _NEARBY]
    theirs = _Words(reference.corpus.words)[there : there + _NEARBY]
    place = reference.place(there)
    expected, seen = (quoted(w[0]) if w else "the end of the file" for w in (theirs, ours))
    counts = f"{len(found.corpus):,} tokens against {len(reference.corpus):,}"
    why = _diagnosis(ours, theirs, counts)
    if found.corpus.texts is not None:
        why = "The text differs by more than spelling; tag the same text, and leave it unchanged."
    cause = f"expected {expected} ({place}), found {seen}.\n{why}"
    return InputError(cause, found.path, found.line(here))


def _diagnosis(ours: list[str], theirs: list[str], counts: str) -> str:
    def splits(pieces: list[str], words: list[str]) -> bool:
        return len(pieces) > 1 and bool(words) and words[0].startswith(pieces[0] + pieces[1])

    def resumes(short: list[str], long: list[str]) -> bool:
        probe = short[:_CONTEXT]
        return any(long[i : i + len(probe)] == probe for i in range(1, len(long) + 1))

    advice = "write one line per gold token."
    other_way = "To score other tokens by their characters, convert the file to .pubtator."
    if any(map(WORD_PIECE.fullmatch, {*ours[:2]} - {*theirs[:2]})):
        return f"The file seems to hold word pieces; {advice}"
    if splits(ours, theirs):
        return f"The file seems to hold word pieces; {advice} {other_way}"
    if splits(theirs, ours):
        return f"The file seems to join tokens ({counts}); {advice} {other_way}"
    if resumes(ours, theirs):
        return f"Tokens are missing here ({counts}). Was the input cut short? If not, {advice}"
    if resumes(theirs, ours):
        return f"There are extra tokens here ({counts}); {advice}"
    return f"The file seems to be for another text, or to have it in another order ({counts})."
