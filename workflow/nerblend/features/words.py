"""Views of a word's spelling. Each maps a whole vocabulary to one string a word.

An empty string means no value, and a tab separates several.
"""

import re
import string
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from nerblend.corpus import Column, Integers

View = Callable[[Sequence[str]], Sequence[str]]

_SHAPES = str.maketrans(
    string.ascii_uppercase + string.ascii_lowercase + string.digits, "A" * 26 + "a" * 26 + "0" * 10
)
_RUN = re.compile(r"AA+|aa+|00+")
_DIGITS = re.compile(r"\d+")
_PIECE = re.compile(r"[^\W\d_]+|\d+")
_GREEK = re.compile(r"alpha|beta|gamma|delta|epsilon|kappa|zeta|sigma|[α-ω]")
_ROMAN = re.compile(r"[IVX]+")


def pooled(words: Column, rows: Integers, size: int) -> Column:
    """A column of `size` rows, each with all the `words` that `rows` sends to it."""
    sent = defaultdict(set)
    for row, word in zip(rows.tolist(), words.strings(), strict=True):
        sent[row].add(word)
    listed = Column.of(["", *("\t".join(sorted(each)) for each in sent.values())])
    ids = np.zeros(size, np.int32)
    ids[list(sent)] = listed.ids[1:]
    return Column(listed.values, ids)


def shapes(words: Sequence[str]) -> list[str]:
    return [word.translate(_SHAPES) for word in words]


def brief_shapes(words: Sequence[str]) -> list[str]:
    full = shapes(words)
    brief = {shape: _RUN.sub(lambda run: run[0][0], shape) for shape in set(full)}
    return [brief[shape] for shape in full]


def _case(word: str) -> str:
    if word.islower():
        return "lower"
    if word.isupper():
        return "upper"
    if word[:1].isupper() and word[1:].islower():
        return "initial"
    return "mixed" if word.lower() != word else "none"


def _contents(word: str) -> str:
    if word.isalpha():
        return "letter"
    kinds = ("letter" if c.isalpha() else "digit" if c.isdigit() else "punctuation" for c in word)
    return "\t".join(sorted(set(kinds)))


def _symbols(word: str) -> str:
    return "greek" if _GREEK.search(word.lower()) else "roman" if _ROMAN.fullmatch(word) else ""


def _each(function: Callable[[str], str]) -> View:
    return lambda words: list(map(function, words))


def _prefix(size: int) -> View:
    return lambda words: [word[:size] if len(word) >= size else "" for word in words]


def _suffix(size: int) -> View:
    return lambda words: [word[-size:] if len(word) >= size else "" for word in words]


def _grams(size: int) -> View:
    return _each(lambda word: "\t".join(word[i : i + size] for i in range(len(word) - size + 1)))


VIEWS: dict[str, View] = {
    "bias": lambda words: ["1"] * len(words),
    "word": lambda words: words,
    "lower": _each(str.lower),
    "stem": _each(lambda word: _DIGITS.sub("0", word.lower()).removesuffix("s") or "s"),
    "shape": shapes,
    "brief": brief_shapes,
    "case": _each(_case),
    "contents": _each(_contents),
    "symbols": _each(_symbols),
    "length": _each(lambda word: str(min(len(word), 8))),
    "pieces": _each(lambda word: "" if word.isalpha() else "\t".join(_PIECE.findall(word.lower()))),
    "tail": _each(lambda word: word.lower().rpartition("-")[2] if "-" in word else ""),
    **{f"prefix{size}": _prefix(size) for size in range(1, 7)},
    **{f"suffix{size}": _suffix(size) for size in range(1, 7)},
    **{f"grams{size}": _grams(size) for size in range(2, 6)},
}
