"""A user's dictionary: names with their types, and other names whose type is unknown."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice

import numpy as np

from nerblend.corpus import Corpus, Integers, Spans
from nerblend.errors import InputError
from nerblend.formats.limits import quoted
from nerblend.noisy.gazetteer import LONG_NAME, PHRASE, SEPARATOR, Gazetteer, Matches, is_prose
from nerblend.noisy.matching import letters, longest, typed

UNKNOWN = -1  # the type number of the other names
SHORT_NAME = 4  # letters; up to this length, case tells an abbreviation from a word

_WORD = re.compile(r"[^\W_]+")
_BRITISH = re.compile("[ao](?=e)|(?<=o)u(?=r)")
_PLURAL = re.compile("(?<![sui])s$")
_LOCANTS = re.compile(r"\d , \d")  # as in 1,2-dichloroethane

log = logging.getLogger(__name__)


def stem(word: str) -> str:
    """`Tumours` is `tumor` and `NSAIDs` is `NSAID`. Other short words stay as they are."""
    if len(word) > 2 and word[-1] == "s" and word[:-1].isupper():
        return word[:-1]
    if len(word) <= SHORT_NAME or not (word[1:].islower() or len(word) > SHORT_NAME + 1):
        return word
    word = word.lower()
    word = word[:-3] + "y" if word.endswith("ies") else _PLURAL.sub("", word)
    return _BRITISH.sub("", word).replace("sulph", "sulf")


@dataclass(frozen=True, eq=False)
class Dictionary(Gazetteer):
    """A name's status is the number of its type.

    Only training needs `first`, `inner` and `last`. For a word, they count the longer typed names
    that start with it, those that have it before their end, and by type those that end with it.
    """

    first: Counter[str] = field(default_factory=Counter)
    inner: Counter[str] = field(default_factory=Counter)
    last: Counter[tuple[str, int]] = field(default_factory=Counter)

    @classmethod
    def of(cls, entries: Sequence[tuple[str, str]], others: Iterable[str] = ()) -> "Dictionary":
        """From (type, name) pairs and names of unknown type. A name keeps its first type."""
        types = tuple(sorted({kind for kind, _ in entries}))
        number = {kind: i for i, kind in enumerate(types)}
        status: dict[str, str] = {}
        known = cls(status, types)
        plain = cache(lambda word: letters(stem(word)))
        for names in ([(number[k], name) for k, name in entries], [(UNKNOWN, n) for n in others]):
            has_case = _has_case([name for _, name in names])
            for kind, name in names:
                composed = unicodedata.normalize("NFC", name if has_case else name.lower())
                words = list(map(plain, _WORD.findall(composed)))
                spelt = "".join(words)
                if spelt and spelt not in status:
                    status[spelt] = str(kind)
                    if not has_case and len(spelt) <= SHORT_NAME:
                        status.setdefault(spelt.upper(), str(kind))
                    if kind != UNKNOWN:
                        known._count(kind, [word.lower() for word in words])
        return known

    def _count(self, kind: int, words: list[str]) -> None:
        self.last[words[-1], kind] += 1
        if len(words) > 1:
            self.first[words[0]] += 1
            self.inner.update(words[:-1])

    @classmethod
    def restore(cls, status: Mapping[str, str], types: tuple[str, ...]) -> "Dictionary":
        """From a saved model."""
        if not set(status.values()) <= set(map(str, range(UNKNOWN, len(types)))):
            raise ValueError("its dictionary has types that it does not name")
        return cls(status, types)

    def check(self, matches: Spans, corpus: Corpus) -> None:
        """Say how often each type matches the text, and refuse a dictionary that never does."""
        if not len(matches):
            raise InputError(
                f"no name of the dictionary occurs in the text ({len(corpus):,} tokens). Its names "
                f"were read as {', '.join(map(quoted, islice(self.status, 3))) or 'empty'}, of "
                f"the types {', '.join(map(quoted, self.types[:3]))}. Check that they belong "
                'to this text; if the columns were confused, head them "type" and "name".'
            )
        counts = dict(
            zip(self.types, np.bincount(matches.type, minlength=len(self.types)), strict=True)
        )
        log.info("Matches: %s.", ", ".join(f"{count:,} {kind}" for kind, count in counts.items()))
        if absent := [quoted(kind) for kind, count in counts.items() if not count]:
            log.warning("The text has no name of these types: %s.", ", ".join(absent))

    def label(self, corpus: Corpus) -> Spans:
        """The longest matches of the typed names."""
        return longest(self.typed(self.find(corpus)))

    def typed(self, matches: Matches) -> Spans:
        """The matches of the typed names."""
        kinds = type_numbers(matches)
        return typed(matches.spans, kinds, self.types).take(kinds != UNKNOWN)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        """Of names that differ only in case, the first counts, so a typed one wins."""
        first = {spelt.lower(): self.status[spelt] for spelt in reversed(list(self.status))}
        return {key: first[key] for key in sorted(first)}

    def _plainer(self, word: str) -> str:
        return _WORD.sub(lambda piece: stem(piece[0]), word)

    def _kind(self, text: str) -> str:
        spelt, words = letters(text), text.split()
        if not may_be_name(spelt):
            return ""
        if SEPARATOR.search(_LOCANTS.sub("", text)) and len(spelt) < 2 * LONG_NAME:
            return ""
        if len(words) > 1 and len(spelt) < LONG_NAME and "-" not in words:
            prose = list(filter(is_prose, words))  # "as a" is not the name ASA
            if prose and max(map(len, prose)) < 3 and spelt not in self.status:
                return ""
        if len(spelt) > SHORT_NAME or not spelt.isalpha():
            status = self._by_key[spelt.lower()]
            return f"{status} {PHRASE if len(words) > 1 else 'word'}"
        forms = [spelt, spelt[0].swapcase() + spelt[1:]][: 1 + (len(spelt) > 2)]
        statuses = [self.status[form] for form in forms if form in self.status]
        return f"{max(statuses, key=lambda s: int(s) != UNKNOWN)} short" if statuses else ""


def type_numbers(matches: Matches) -> Integers:
    """The type of each match of a `Dictionary`, or `UNKNOWN`."""
    numbers = [int(kind.split()[0]) for kind in matches.kind.values]
    return np.array(numbers, np.int64)[matches.kind.ids]


def may_be_name(spelt: str) -> bool:
    """A number or a single letter matches too much to be of use."""
    return len(spelt) > 1 and not spelt.isdigit()


def _has_case(names: Sequence[str]) -> bool:
    """False for a list that was written all in small letters, or with words in capitals."""
    if all(name == name.lower() for name in names):
        return False
    long = [name for name in names if len(name) >= LONG_NAME]
    return 2 * sum(map(str.isupper, long)) <= len(long)
