"""Habits of scientific writing that decide where a name can be."""

import re

import numpy as np

from nerblend.corpus import Corpus, Flags, Spans
from nerblend.noisy.abbreviations import other_uses
from nerblend.noisy.gazetteer import Matches
from nerblend.noisy.matching import among, means

BEFORE_CELLS = 0.25  # of a name's uses in a document
_POINTER = r"(?i:fig(ure)?s?|tables?)\.?"
_NUMBER = r"S?\d+[A-Za-z]?"


def references(corpus: Corpus) -> Flags:
    """The tokens of `Fig. 4` and `Table S2`, and the author in `Park et al.`

    Abstracts have none, so a tagger that learnt from them takes `Fig. 4` for the gene FIG4.
    """
    pointer, number = _are(corpus, _POINTER), _are(corpus, _NUMBER)
    direct = pointer & _ahead(corpus, number)
    dotted = pointer & _ahead(corpus, _are(corpus, r"\.") & _ahead(corpus, number))
    author = _ahead(corpus, _are(corpus, "et") & _ahead(corpus, _are(corpus, r"al\.?")))
    return author | direct | dotted | np.roll(direct | dotted, 1) | np.roll(dotted, 2)


def with_series(corpus: Corpus, names: Spans) -> Spans:
    """A name that ends in a digit takes in the numbers of `Oct3/4` and `Smad1/5/8`."""
    is_free = names.owners(len(corpus)) < 0
    more = is_free & _are(corpus, "/") & _ahead(corpus, is_free & _are(corpus, r"\d{1,3}"))
    goes_on, end = _are(corpus, r".*\d") & _ahead(corpus, more), names.end.copy()
    growing = np.arange(len(names))
    while len(growing := growing[goes_on[end[growing] - 1]]):
        end[growing] += 2
    return Spans(names.start, end, names.type, names.types)


def cell_lines(corpus: Corpus, names: Spans, genes: Matches) -> Flags:
    """Which names their document often puts before `cells` or `strain`, as in `THP-1 cells`.

    Official symbols and CD numbers are exempt: `CD34 cells` are cells that express that gene.
    """
    uses, source = other_uses(corpus, names)
    is_before = _ahead(corpus, _are(corpus, "(cell|line|strain|clone)s?"))[uses.end - 1]
    cells = uses.take(means(source, is_before) >= BEFORE_CELLS)
    is_marker = among(names, genes.spans.take(genes.is_official()))
    return among(names, cells) & ~is_marker & ~_are(corpus, r"CD\d+[a-z]?")[names.start]


def _are(corpus: Corpus, pattern: str) -> Flags:
    matches = map(bool, map(re.compile(pattern).fullmatch, corpus.words.values))
    return np.fromiter(matches, bool)[corpus.words.ids]


def _ahead(corpus: Corpus, flags: Flags) -> Flags:
    """The flag of the next token, and false at the end of a sentence."""
    ahead = np.roll(flags, -1)
    ahead[corpus.sentence_starts[1:] - 1] = False
    return ahead
