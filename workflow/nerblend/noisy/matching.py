"""Find names in text, whatever their case, punctuation and spacing."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Integers, Spans
from nerblend.features.agreement import joined

GENE = ("Gene",)

_GREEK = str.maketrans(
    {
        chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
        for code in range(ord("α"), ord("ω") + 1)
    }
)
_PUNCTUATION = re.compile(r"[\W_]+")
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


def letters(text: str) -> str:
    """The letters and digits of `text`, with Greek spelt out."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = "".join(_GREEK.get(ord(char.lower()[0]), char) for char in text)
    return _PUNCTUATION.sub("", text)


def name_key(text: str) -> str:
    """What is left of a name when matching: `IL-2`, `Il2` and `IL 2` all give `il2`."""
    return letters(text).lower()


def untyped(start: Integers, end: Integers) -> Spans:
    """Stretches of text whose type is unknown or does not matter."""
    return Spans(start, end, np.zeros_like(start), ("name",))


def gene_spans(start: Integers, end: Integers) -> Spans:
    return Spans(start, end, np.zeros_like(start), GENE)


def typed(spans: Spans, kinds: Integers, types: tuple[str, ...]) -> Spans:
    return Spans(spans.start, spans.end, kinds, types)


def among(spans: Spans, others: Spans) -> Flags:
    """Whether `others` has each span, with any type."""
    width = np.int64(max(spans.end.max(initial=0), others.end.max(initial=0))) + 1
    return np.isin(spans.start * width + spans.end, others.start * width + others.end)


def covered(spans: Spans, length: int) -> Flags:
    """Which of `length` tokens lie in a span."""
    inside = np.zeros(length, bool)
    inside[spans.tokens()] = True
    return inside


def find_names(corpus: Corpus, keys: Sequence[str]) -> tuple[Spans, Integers]:
    """Every run of tokens that spells one of the sorted `keys`, and the number of that key.

    Runs overlap freely, stay within a sentence, and start and end with a letter or digit, except
    that one takes in the bracket that it has opened. All runs grow together, a token at a time,
    and each distinct run is looked up once.
    """
    spelt = corpus.words.map(name_key)
    places = np.flatnonzero(np.array([bool(key) for key in spelt.values], bool)[spelt.ids])
    words, sentence = spelt.ids[places], np.append(corpus.sentence_of[places], -1)
    first = last = np.arange(len(places))
    runs = Column(spelt.values, words)
    found = [np.empty((3, 0), np.int64)]
    while len(first):
        number, continues = (each[runs.ids] for each in _look_up(runs.values, keys))
        hit = number >= 0
        found.append(np.stack([places[first[hit]], places[last[hit]] + 1, number[hit]]))
        grows = (continues > 0) & (sentence[last] == sentence[last + 1])
        first, last = first[grows], last[grows] + 1
        runs = _joined(Column(runs.values, runs.ids[grows]), Column(spelt.values, words[last]))
    start, end, number = np.concatenate(found, axis=1)
    return untyped(start, _closed(corpus, start, end)), number


def _look_up(runs: Sequence[str], keys: Sequence[str]) -> Integers:
    """Two rows: the number of the key that each run is, or -1, and whether one starts with it."""
    padded = [*keys, ""]
    places = [bisect_left(keys, run) for run in runs]
    number = [at if padded[at] == run else -1 for run, at in zip(runs, places, strict=True)]
    continues = [padded[at].startswith(run) for run, at in zip(runs, places, strict=True)]
    return np.array([number, continues], np.int64)


def _joined(left: Column, right: Column) -> Column:
    width = len(right.values)
    pairs, ids = np.unique(left.ids.astype(np.int64) * width + right.ids, return_inverse=True)
    values = (left.values[pair // width] + right.values[pair % width] for pair in pairs.tolist())
    return Column(tuple(values), ids)


def _depths(corpus: Corpus) -> Integers:
    """Opening less closing brackets before each token, and after the last."""
    steps = np.array([_BRACKETS.get(word, 0) for word in corpus.words.values], np.int8)
    return np.append(0, np.cumsum(steps[corpus.words.ids]))


def _closed(corpus: Corpus, start: Integers, end: Integers) -> Integers:
    """The ends, moved over a bracket that closes one inside the run, as in `p27(Kip1)`."""
    depth = _depths(corpus)
    closes = np.append(np.diff(depth) < 0, False)
    closes[corpus.sentence_starts] = False
    return end + ((depth[end] > depth[start]) & closes[end])


def is_balanced(corpus: Corpus, spans: Spans) -> Flags:
    """Whether each span closes the brackets that it opens, and no others."""
    depth = _depths(corpus)
    lowest = over_tokens(np.minimum, depth[spans.tokens()], spans)
    return (depth[spans.end] == depth[spans.start]) & (lowest == depth[spans.start])


def over_tokens(reduction: np.ufunc, values: np.ndarray, spans: Spans) -> np.ndarray:
    """Reduce `values`, which follow `spans.tokens()`, to one for each span."""
    sizes = spans.end - spans.start
    return reduction.reduceat(values, np.cumsum(sizes) - sizes)


def means(groups: Integers, values: np.ndarray) -> np.ndarray:
    """For each value, the mean of those in its group."""
    return np.bincount(groups, values)[groups] / np.bincount(groups)[groups]


def longest(*candidates: Spans) -> Spans:
    """The names that no longer chosen one overlaps, in order; of two as long, the earlier wins.

    A span that is given twice keeps the type that it has first.
    """
    names = joined(*candidates)
    names = names.take(names.largest(names.end - names.start))
    return names.take(np.argsort(names.start))
