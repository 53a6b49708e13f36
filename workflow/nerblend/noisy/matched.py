"""A text with its dictionary matches and abbreviations, and the features that they give a CRF."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Integers, Scheme
from nerblend.features.words import pooled
from nerblend.noisy.abbreviations import Abbreviations
from nerblend.noisy.gazetteer import PHRASE, Gazetteer, Matches
from nerblend.noisy.matching import covered, typed

POOLED_USES = 8  # so that a word's features weigh no more in a full paper than in an abstract
SHORT_WORD = 5  # letters; most plain words up to this length are common ones


@dataclass(frozen=True, eq=False)
class MatchedText:
    corpus: Corpus
    matches: Matches
    abbreviations: Abbreviations

    @classmethod
    def of(cls, corpus: Corpus, gazetteer: Gazetteer) -> "MatchedText":
        matches, defined = gazetteer.find(corpus), Abbreviations.of(corpus)
        return cls(corpus, matches.take(~defined.spans_a_definition(matches.spans)), defined)

    def known_long_forms(self, matches: Matches) -> Flags:
        """Which long forms start and end in a long name among `matches`."""
        names = matches.spans.take(matches.is_kind(PHRASE) | matches.is_kind("word"))
        inside, long = covered(names, len(self.corpus)), self.abbreviations.long
        return inside[long.start] & inside[long.end - 1]

    def columns(self, shown: Matches) -> dict[str, Column]:
        """Columns that feature templates can name, as if `shown` were the only matches."""
        length, defined, matches = len(self.corpus), self.abbreviations, shown.longest()
        kinds = typed(matches.spans, matches.kind.ids, matches.kind.values)
        scheme = Scheme("bioew", kinds.types)
        labels = ("none", *(f"{role} {kind}" for kind in kinds.types for role in scheme.roles))
        match = Column(labels, scheme.encode(kinds, length))

        def with_head(*values: Iterable[object]) -> list[str]:
            return [
                "\t".join(["defined", f"head {head}", f"ending {head[-3:]}", *map(str, more)])
                for head, *more in zip(defined.head.strings(), *values, strict=True)
            ]

        ends = [f"ends {label[2:]}" for label in match.take(defined.long.end - 1).strings()]
        long_form = with_head(self.known_long_forms(shown), ends)
        short_form = with_head(label[2:] for label in match.take(defined.short.start).strings())
        return {
            "match": match,
            "role": match.map(lambda label: label[0]),
            "long-form": _by_row(
                long_form, np.append(defined.row, -1)[defined.uses.owners(length)]
            ),
            "short-form": _by_row(short_form, defined.long.owners(length)),
            "usually-after": _usual_neighbour(self.corpus, 1),
            "usually-before": _usual_neighbour(self.corpus, -1),
        } | _pooled_neighbours(self.corpus)


def _by_row(values: list[str], row: Integers) -> Column:
    """Each token's value, which is empty for row -1."""
    distinct = Column.of([*values, ""])
    return Column(distinct.values, distinct.ids[row])


def _usual_neighbour(corpus: Corpus, step: int) -> Column:
    """The word most often `step` tokens from a word in its document, if twice and a quarter."""
    lower = corpus.words.map(str.lower)
    size = np.int64(len(corpus.words.values))
    _, term, uses = np.unique(
        corpus.document_of * size + corpus.words.ids, return_inverse=True, return_counts=True
    )
    place = np.arange(len(corpus)) + step
    is_word = np.array([word.isalpha() for word in lower.values], bool)[lower.ids]
    inside = np.append(np.where(is_word, corpus.sentence_of, -1), -1)[place] == corpus.sentence_of
    pairs, counts = np.unique(term[inside] * size + lower.ids[place[inside]], return_counts=True)
    is_usual = (counts >= 2) & (4 * counts >= uses[pairs // size])
    pairs, counts = pairs[is_usual], counts[is_usual]
    most = np.zeros(len(uses), np.int64)
    np.maximum.at(most, pairs // size, counts)
    pairs = pairs[counts == most[pairs // size]]
    usual = [""] * len(uses)
    for number, word in zip((pairs // size).tolist(), (pairs % size).tolist(), strict=True):
        usual[number] = max(usual[number], lower.values[word])
    return _by_row(usual, term)


def _pooled_neighbours(corpus: Corpus) -> dict[str, Column]:
    """For a long word or a symbol that its document repeats, the words beside its nearby uses.

    One telling use, such as "X-induced", then speaks for the others.
    """
    lower, words = corpus.words.map(str.lower), corpus.words
    tokens = np.flatnonzero(np.array(list(map(_may_be_rare, words.values)), bool)[words.ids])
    term = corpus.document_of[tokens] * np.int64(len(lower.values)) + lower.ids[tokens]
    order = np.argsort(term, kind="stable")
    tokens, term = tokens[order], term[order]
    is_repeated = np.searchsorted(term, term, "right") - np.searchsorted(term, term) > 1
    tokens, term = tokens[is_repeated], term[is_repeated]
    is_first = (np.arange(len(term)) - np.searchsorted(term, term)) % POOLED_USES == 0
    pool = np.zeros(len(corpus), np.int64)
    pool[tokens] = np.cumsum(is_first)
    is_link = np.array([word in ("-", "(") for word in words.values], bool)[words.ids]
    document = np.append(corpus.document_of, [-1, -1])

    def beside(step: int) -> Column:
        place = tokens + step * (1 + np.append(is_link, False)[tokens + step])
        inside = document[place] == document[tokens]
        return pooled(lower.take(place[inside]), pool[tokens[inside]], len(term) + 1).take(pool)

    return {"ever-before": beside(-1), "ever-after": beside(1)}


def _may_be_rare(word: str) -> bool:
    is_symbol = len(word) > 1 and not word[1:].islower()
    return word[0].isalpha() and (len(word) > SHORT_WORD or is_symbol)
