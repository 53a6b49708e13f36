"""The abbreviations that a text defines, and where their documents use them."""

from dataclasses import dataclass

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Integers, Spans
from nerblend.features.abbreviations import definitions
from nerblend.features.agreement import joined, occurrences, phrase_numbers
from nerblend.noisy.matching import among, longest, typed, untyped


@dataclass(frozen=True, eq=False)
class Abbreviations:
    """Row for row: long forms, short forms, and the head words of the long forms.

    `uses` are the short forms throughout their documents, and `row` says which each one is.
    """

    long: Spans
    short: Spans
    head: Column
    uses: Spans
    row: Integers

    @classmethod
    def of(cls, corpus: Corpus) -> "Abbreviations":
        long, short = (untyped(each.start, each.end) for each in definitions(corpus))
        uses, row = other_uses(corpus, short)
        whole = among(uses, longest(uses))
        return cls(long, short, _heads(corpus, long), uses.take(whole), row[whole])

    def spans_a_definition(self, spans: Spans) -> Flags:
        """Which spans run from a long form over its bracketed short form, and so hold two names."""
        return np.isin(spans.start, self.long.start) & np.isin(spans.end - 1, self.short.end)

    def of_names(self, names: Spans) -> Spans:
        """The uses of each short form whose long form is one of `names`, with its type.

        `names` are sorted and do not overlap. A name of several words may lack some first words
        of the long form.
        """
        if not len(names):
            return names
        name = names.take(np.searchsorted(names.end, self.long.end).clip(max=len(names) - 1))
        is_most = (name.start <= self.long.start + 1) | (name.end - name.start > 1)
        is_named = (name.end == self.long.end) & is_most
        return typed(self.uses, name.type[self.row], names.types).take(is_named[self.row])

    def of_others(self, names: Spans) -> Spans:
        """The uses of each short form whose long form does not end in one of `names`."""
        return self.uses.take(~np.isin(self.long.end - 1, names.tokens())[self.row])


def other_uses(corpus: Corpus, spans: Spans) -> tuple[Spans, Integers]:
    """Every use of the words of a span in its document, and the first span with those words."""
    found = occurrences(corpus, spans)
    numbers = phrase_numbers(corpus, joined(spans, found))
    first = np.unique(numbers, return_index=True)[1]
    return untyped(found.start, found.end), first[numbers[len(spans) :]]


def _heads(corpus: Corpus, spans: Spans) -> Column:
    """The last proper word of each span: the `kinase` of `protein kinase C 2`."""
    is_word = np.array([w.isalpha() and len(w) > 2 for w in corpus.words.values], bool)
    last = np.maximum.accumulate(np.arange(len(corpus)) * is_word[corpus.words.ids])
    return corpus.words.take(np.maximum(last[spans.end - 1], spans.start)).map(str.lower)
