"""Known names, and how closely a stretch of text matches one."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Integers, Spans
from nerblend.features.agreement import joined
from nerblend.noisy.matching import GENE, among, find_names, is_balanced, letters, longest

LONG_NAME = 9  # letters; a name this long seldom matches by chance
PHRASE = "phrase"  # how a long name of several words matches

_GREEK = re.compile("alpha|beta|gamma|delta|epsilon|kappa|zeta")
_AFFIXED = re.compile(r"[a-z]([A-Z]\w{2,})|([A-Z][a-z]+\d+)p")
SEPARATOR = re.compile(r" (?:[,;:=<>%]|\.(?! \d))")


@dataclass(frozen=True, eq=False)
class Matches:
    """Overlapping matches, each with its name's number and a description of the match."""

    spans: Spans
    name: Integers
    kind: Column

    @classmethod
    def joined(cls, parts: Sequence["Matches"]) -> "Matches":
        """In order. A span that several parts have keeps its first description."""
        spans = joined(*(part.spans for part in parts))
        places = spans.start * (np.int64(spans.end.max(initial=0)) + 1) + spans.end
        first = np.unique(places, return_index=True)[1]
        return cls(
            spans.take(first),
            np.concatenate([part.name for part in parts])[first],
            Column.concatenate([part.kind for part in parts]).take(first),
        )

    def take(self, keep: Flags) -> "Matches":
        return Matches(self.spans.take(keep), self.name[keep], self.kind.take(keep))

    def is_kind(self, word: str) -> Flags:
        return np.array([word in kind.split() for kind in self.kind.values], bool)[self.kind.ids]

    def is_official(self) -> Flags:
        """Which are a gene's own symbol with a number, in its exact case, such as `CD34`."""
        is_symbol = [kind == "symbol exact upper numbered" for kind in self.kind.values]
        return np.array(is_symbol, bool)[self.kind.ids]

    def longest(self) -> "Matches":
        """In order, and without overlaps."""
        return self.take(among(self.spans, longest(self.spans)))


@dataclass(frozen=True, eq=False)
class Gazetteer(ABC):
    """`status` maps the letters of each name, in their case, to what is known about it."""

    status: Mapping[str, str]
    types: tuple[str, ...] = GENE

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return dict(sorted((spelt.lower(), status) for spelt, status in self.status.items()))

    def find(self, corpus: Corpus) -> Matches:
        """The plausible matches of the words as they are, and then of their plainer forms."""
        variant = replace(corpus, words=corpus.words.map(self._plainer))
        return Matches.joined([self._find(corpus), self._find(variant)])

    def _find(self, corpus: Corpus) -> Matches:
        spans, name = find_names(corpus, list(self._by_key))
        matches = Matches(spans, name, Column.of(spans.strings(corpus.words)).map(self._kind))
        plausible = np.array(list(map(bool, matches.kind.values)), bool)[matches.kind.ids]
        return matches.take(plausible & is_balanced(corpus, spans))

    @abstractmethod
    def _plainer(self, word: str) -> str:
        """Another form in which a word may match."""

    @abstractmethod
    def _kind(self, text: str) -> str:
        """Words that describe the match of this text, status first; none for a chance match."""


class GeneNames(Gazetteer):
    """Every name of every gene of an organism. A name's status is symbol, synonym or shared."""

    @classmethod
    def of(cls, names: Iterable[Sequence[str]]) -> "GeneNames":
        """From (gene, name) rows. A gene's first name is its symbol."""
        rows = [(gene, spelt) for gene, name in names if (spelt := letters(name))]
        symbols = {spelt.lower() for spelt in dict(reversed(rows)).values()}
        owners = Counter(key for _, key in {(gene, spelt.lower()) for gene, spelt in rows})

        def status(key: str) -> str:
            return "symbol" if key in symbols else "shared" if owners[key] > 1 else "synonym"

        return cls({spelt: status(spelt.lower()) for _, spelt in rows})

    def _plainer(self, word: str) -> str:
        """Without the affix of `hDaxx` or `Nas1p`, and with `B` for the `beta` of `LHbeta`."""
        if affixed := _AFFIXED.fullmatch(word):
            word = affixed[1] or affixed[2]
        return _GREEK.sub(lambda greek: greek[0][0].upper(), letters(word)) or word

    def _kind(self, text: str) -> str:
        """The name's status, how its case agrees and its size; empty for a chance match."""
        spelt, words = letters(text), text.split()
        if len(spelt) < 2 or spelt.isdigit():
            return ""
        status = self._by_key[spelt.lower()]
        if SEPARATOR.search(text) and len(spelt) < 2 * LONG_NAME:
            return ""
        if len(spelt) >= LONG_NAME and not spelt.isupper():
            return f"{status} {PHRASE if len(words) > 1 else 'word'}"
        is_exact = spelt in self.status
        if not is_exact and "-" not in words and len(words) > 1 and any(map(is_prose, words)):
            return ""
        case = "lower" if spelt.islower() else "initial" if spelt.istitle() else "upper"
        size = "numbered" if len(spelt) > 2 and not spelt.isalpha() else min(len(spelt), 4)
        return f"{status} {'exact' if is_exact else 'recased'} {case} {size}"


def is_prose(word: str) -> bool:
    return word.isascii() and word.isalpha() and word.islower() and not _GREEK.fullmatch(word)
