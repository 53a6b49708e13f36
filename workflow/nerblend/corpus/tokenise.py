"""Cut biomedical text into tokens and sentences, keeping character offsets."""

import re
import sys
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from nerblend.corpus.columns import Column, Flags, Integers
from nerblend.corpus.text import Corpus

Style = Literal["fine", "coarse"]

_SPACE, _WORD, _MARK, _LINK, _INNER, _UNSPACED, _ACCENT = range(7)
# Scripts that are written without spaces between words, as Unicode's character names begin.
_UNSPACED_SCRIPTS = (
    *("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "BOPOMOFO", "YI "),
    *("THAI", "LAO ", "KHMER", "MYANMAR", "TIBETAN", "TAI ", "NEW TAI", "JAVANESE", "BALINESE"),
)
_LINKS = "-+/_\u2010\u2011\u2212"  # in a coarse token, anywhere
_INNERS = ".,:'\u2019"  # in a coarse token, only between letters or digits
_BATCH_CHARACTERS = 1 << 18

_STOPS = frozenset(".?!")
_FULL_STOPS = frozenset("\u3002\uff01\uff1f\uff61")  # Chinese and Japanese: no space follows
_CLOSERS = frozenset(")]\"'\u201d\u2019\u300d\u300f\uff09")
_OPENERS = frozenset('(["\u201c')
_ABBREVIATIONS = re.compile(
    "al|approx|ca|cf|Co|Corp|Drs?|[Ee]q|etc|[Ff]igs?|Inc|Ltd|Mrs?|Ms|Nos?|no|Prof|[Rr]efs?|resp"
    r"|spp?|ssp|St|subsp|Suppl|var|viz|vol|vs|e\.g|i\.e"
)
_NEVER_LAST = re.compile(",|an?|and|a[st]|by|for|from|in|o[fnr]|that|the|to|with")


def tokenise(texts: Sequence[str], ids: Sequence[str], style: Style = "fine") -> Corpus:
    """One document for each text that is not blank.

    A `fine` token is a run of letters and digits, or any other single character, so the names in
    "IL-2/IL-4-induced" start and end with a token. `coarse` keeps such a word whole, as the
    Penn Treebank and JNLPBA do. In a script without spaces, such as Chinese, each character is a
    token.
    """
    kept = [i for i, text in enumerate(texts) if text and not text.isspace()]
    if not kept:
        empty = np.zeros(1, np.int64)
        return Corpus(Column.of([]), empty, empty, (), (), np.zeros((0, 2), np.int32))
    texts, ids = [texts[i] for i in kept], [ids[i] for i in kept]
    batch = np.cumsum([len(text) for text in texts]) // _BATCH_CHARACTERS
    bounds = [0, *(np.flatnonzero(np.diff(batch)) + 1).tolist(), len(texts)]
    return Corpus.concatenate([_tokenise(texts[a:b], ids[a:b], style) for a, b in pairwise(bounds)])


def style_of(words: Column) -> Style:
    """The style nearest to the way these tokens were cut."""
    uses = np.bincount(words.ids, minlength=len(words.values))
    compound = uses[["-" in word[1:-1] for word in words.values]].sum()
    alone = uses[[word == "-" for word in words.values]].sum()
    return "coarse" if compound > alone else "fine"


def _tokenise(texts: Sequence[str], ids: Sequence[str], style: Style) -> Corpus:
    codes = np.frombuffer(" ".join(["", *texts, " "]).encode("utf-32-le"), "<u4")
    kind = _kinds(codes)
    accents = np.flatnonzero(kind == _ACCENT)
    bases = np.maximum.accumulate(np.where(np.diff(accents, prepend=-1) > 1, accents - 1, 0))
    attached = accents[kind[bases] == _UNSPACED]
    kind[accents] = _WORD
    kind[attached] = _UNSPACED
    solid, word = kind != _SPACE, kind == _WORD
    joined = word[:-1] & word[1:] if style == "fine" else _joined_coarsely(codes, kind)
    joined[attached - 1] = True
    start = np.flatnonzero(solid[1:] & ~joined) + 1
    end = np.flatnonzero(solid[:-1] & ~joined) + 1
    touches = np.append(start[1:] == end[:-1], False)
    words = Column.of(
        np.insert(codes, end[touches], ord(" ")).tobytes().decode("utf-32-le").split()
    )

    origins = np.cumsum([1, *(len(text) + 1 for text in texts)])
    documents = np.searchsorted(start, origins)
    line_ends = np.searchsorted(end, np.flatnonzero(codes == ord("\n")), "right")
    newlines = np.bincount(line_ends, minlength=len(start) + 1)[1:]
    first = np.bincount(documents, minlength=len(start) + 1) > 0
    last = _ends_sentence(words, touches, newlines, first[:-1])
    sentences = np.flatnonzero(first | np.append(False, last))
    offsets = np.stack([start, end], 1) - np.repeat(origins[:-1], np.diff(documents))[:, None]
    return Corpus(words, sentences, documents, tuple(ids), tuple(texts), offsets.astype(np.int32))


def _kinds(codes: Integers) -> Integers:
    table = np.zeros(sys.maxunicode + 1, np.int8)
    for code in [*range(128), *np.unique(codes[codes >= 128]).tolist()]:
        character = chr(code)
        if unicodedata.category(character).startswith("M"):
            table[code] = _ACCENT
        elif character.isalnum():
            is_unspaced = unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)
            table[code] = _UNSPACED if is_unspaced else _WORD
        elif not character.isspace():
            table[code] = (
                _LINK if character in _LINKS else _INNER if character in _INNERS else _MARK
            )
    return table[codes]


def _joined_coarsely(codes: Integers, kind: Integers) -> Flags:
    """Whether each character but the last is in one coarse token with the next."""
    word, digit = kind == _WORD, (codes >= ord("0")) & (codes <= ord("9"))
    inner = (kind == _INNER) & np.roll(word, 1) & np.roll(word, -1)
    inner &= (codes != ord(",")) | (np.roll(digit, 1) & np.roll(digit, -1))
    capital, small = ((codes >= ord(a)) & (codes <= ord(z)) for a, z in ("AZ", "az"))
    run_on = np.roll(small, 2) & np.roll(small, 1) & np.roll(capital, -1) & np.roll(small, -2)
    inner &= ~((codes == ord(".")) & run_on)
    apostrophe = (codes == ord("'")) | (codes == ord("\u2019"))
    possessive = inner & apostrophe & (np.roll(codes, -1) == ord("s")) & ~np.roll(word, -2)
    in_word = word | inner | (kind == _LINK)
    return in_word[:-1] & in_word[1:] & ~possessive[1:]


def _ends_sentence(words: Column, touches: Flags, newlines: Integers, first: Flags) -> Flags:
    """`touches` and `newlines` describe the gap after each token; `first` opens a text."""

    def where(test: Callable[[str], object]) -> Flags:
        return np.fromiter(map(bool, map(test, words.values)), bool)[words.ids]

    def previous(flags: Flags) -> Flags:
        return np.roll(flags, 1) & ~first

    def following(flags: Flags) -> Flags:
        return np.roll(flags & ~first, -1)

    stop, closer = where(_STOPS.__contains__), where(_CLOSERS.__contains__)
    letter = where(lambda word: len(word) == 1 and word.isalpha())
    plain = where(lambda word: word.isalpha() and word.islower())
    capitalised = where(lambda word: word[0].isupper() and word[1:2].islower())
    dotted = letter & previous(stop & touches)  # the last letter of "e.g." or "U.S."
    stop &= ~previous(where(_ABBREVIATIONS.fullmatch) | dotted)

    # "mRNA", "p53" and "c-fos" may open a sentence, but not the "coli" of "E. coli".
    symbol = where(lambda word: word[0].isalnum()) & ~plain
    symbol |= plain & touches & following(where("-".__eq__))
    opens = symbol | (where(_OPENERS.__contains__) & following(symbol))
    closed = stop | (closer & previous(stop & touches))
    spaced = closed & ~touches & following(opens)
    # Text taken from markup often has no space between paragraphs: "cells.Results".
    run_on = stop & touches & previous((plain & ~letter) | closer) & following(capitalised)
    line_break = (newlines > 0) & (closed | (following(opens) & ~where(_NEVER_LAST.fullmatch)))
    full_stop = where(_FULL_STOPS.__contains__)
    unspaced = (full_stop | (closer & previous(full_stop))) & ~following(full_stop | closer)
    return spaced | unspaced | run_on | line_break | (newlines > 1)
