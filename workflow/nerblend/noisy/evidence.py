"""What a text shows about its names: gazetteer matches, abbreviations and usual neighbours."""

from dataclasses import dataclass

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Integers, Scheme, Spans
from nerblend.features.abbreviations import definitions
from nerblend.noisy.gazetteer import PHRASE, Gazetteer, Matches
from nerblend.noisy.matching import gene_spans, longest
from nerblend.noisy.terms import repeats


@dataclass(frozen=True, eq=False)
class Abbreviations:
    """Row for row: long forms, short forms, head words, and whether the gazetteer has the long.

    `uses` are the short forms throughout their documents, and `row` says which each one is.
    """

    long: Spans
    short: Spans
    head: Column
    is_known: Flags
    uses: Spans
    row: Integers

    def spans_a_definition(self, spans: Spans) -> Flags:
        """Which spans run from a long form over its bracketed short form, and so hold two names."""
        return np.isin(spans.start, self.long.start) & np.isin(spans.end - 1, self.short.end)


@dataclass(frozen=True, eq=False)
class Evidence:
    corpus: Corpus
    matches: Matches
    abbreviations: Abbreviations

    @classmethod
    def gather(cls, corpus: Corpus, gazetteer: Gazetteer) -> "Evidence":
        matches = gazetteer.find(corpus)
        long, short = (gene_spans(each.start, each.end) for each in definitions(corpus))
        in_name = matches.spans.take(matches.is_kind(PHRASE) | matches.is_kind("word"))
        covered = in_name.owners(len(corpus)) >= 0
        is_known = covered[long.start] & covered[long.end - 1]
        uses, row = repeats(corpus, short)
        whole = uses.found_in(longest(uses))
        defined = Abbreviations(
            long, short, _heads(corpus, long), is_known, uses.take(whole), row[whole]
        )
        return cls(corpus, matches.take(~defined.spans_a_definition(matches.spans)), defined)

    def longest_matches(self, hidden: Flags | None = None) -> Matches:
        """The matches without overlaps, as if the gazetteer lacked the `hidden` names."""
        shown = self.matches if hidden is None else self.matches.take(~hidden[self.matches.name])
        return shown.take(shown.spans.found_in(longest(shown.spans)))

    def columns(self, hidden: Flags | None = None) -> dict[str, Column]:
        """Each token's evidence, as columns that feature templates can name."""
        length, defined, matches = (
            len(self.corpus),
            self.abbreviations,
            self.longest_matches(hidden),
        )
        kinds = Spans(matches.spans.start, matches.spans.end, matches.kind.ids, matches.kind.values)
        scheme = Scheme("bioew", kinds.types)
        labels = ("none", *(f"{role} {kind}" for kind in kinds.types for role in scheme.roles))
        match = Column(labels, scheme.encode(kinds, length))
        heads = [f"defined\thead {head}\tending {head[-3:]}" for head in defined.head.strings()]
        long_form = [f"{h}\t{known}" for h, known in zip(heads, defined.is_known, strict=True)]
        short_kinds = match.take(defined.short.start).strings()
        short_form = [f"{h}\t{kind[2:]}" for h, kind in zip(heads, short_kinds, strict=True)]
        return {
            "match": match,
            "role": match.map(lambda label: label[0]),
            "long-form": _by_row(
                long_form, np.append(defined.row, -1)[defined.uses.owners(length)]
            ),
            "short-form": _by_row(short_form, defined.long.owners(length)),
            "usually-after": _usual_neighbour(self.corpus, 1),
            "usually-before": _usual_neighbour(self.corpus, -1),
        }


def _by_row(values: list[str], row: Integers) -> Column:
    """Each token's value, which is empty for row -1."""
    distinct = Column.of([*values, ""])
    return Column(distinct.values, distinct.ids[row])


def _heads(corpus: Corpus, spans: Spans) -> Column:
    """The last proper word of each span: the `kinase` of `protein kinase C 2`."""
    is_word = np.array([w.isalpha() and len(w) > 2 for w in corpus.words.values], bool)
    last = np.maximum.accumulate(np.arange(len(corpus)) * is_word[corpus.words.ids])
    return corpus.words.take(np.maximum(last[spans.end - 1], spans.start)).map(str.lower)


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
