"""Turn labels from gene lists into better training labels, with no gold.

Lists leave out many of the genes that an article names, and label a disease that shares its
abbreviation with a gene. How often a name is listed where it occurs says how likely it is to
mean a gene where it is not listed, and an abbreviation's long form says what it means.
"""

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Spans
from nerblend.noisy.evidence import Abbreviations, Evidence
from nerblend.noisy.gazetteer import PHRASE, Matches
from nerblend.noisy.matching import longest
from nerblend.noisy.terms import repeats

LIKELY, POSSIBLE, UNLIKELY = 0.6, 0.3, 0.05  # probabilities that a match names a gene
MOST_TRUST = 0.95  # in a kind of match, before a name's own record is seen
LISTED_BY_CHANCE = 0.02  # how often a word is listed, relative to a real name
GENE_HEAD = 0.2  # the share of long forms with this head word that the gazetteer knows


def denoise(evidence: Evidence, listed: Spans, relabel: bool, expand: bool) -> tuple[Spans, Flags]:
    """The names to teach, and the other tokens that are too doubtful to teach as no name.

    `relabel` uses the gazetteer's matches, and `expand` the abbreviations.
    """
    corpus, defined, matches = evidence.corpus, evidence.abbreviations, evidence.longest_matches()
    length = len(corpus)

    def tokens(spans: Spans) -> Flags:
        return spans.owners(length) >= 0

    names, doubtful = listed, np.zeros(length, bool)
    trust, chance = gene_probabilities(corpus, matches, matches.spans.found_in(listed))
    if relabel:
        names = names.take(~names.found_in(matches.spans.take(chance < UNLIKELY)))
        names = longest(names, matches.spans.take(chance > LIKELY))
        doubtful = tokens(listed) | tokens(matches.spans.take(chance > POSSIBLE))
    if expand:
        is_gene = _names_a_gene(defined)
        other = tokens(defined.uses.take(~is_gene[defined.row]))
        other &= ~tokens(matches.spans.take(trust > LIKELY))
        names = names.take(~(other[names.start] & other[names.end - 1]))
        short = defined.uses.take((is_gene & defined.long.found_in(names))[defined.row])
        long, _ = repeats(corpus, defined.long.take(is_gene & defined.short.found_in(names)))
        names = longest(names, short, long)
        doubtful |= tokens(defined.long.take(is_gene))
        doubtful |= tokens(defined.uses.take(is_gene[defined.row]))
        doubtful &= ~other
    return names, doubtful & ~tokens(names)


def gene_probabilities(
    corpus: Corpus, matches: Matches, is_listed: Flags
) -> tuple[np.ndarray, np.ndarray]:
    """How likely each match is to name a gene: by its kind alone, and given its name's record.

    A real name is listed in some share of the articles that use it, which the kinds that cannot
    match by chance reveal. A kind that is listed half as often is half real names. The number of
    a name's articles that list it is then beta-binomial, about that share or about almost none.
    """
    kind = matches.kind.ids
    name = np.unique(matches.name * len(matches.kind.values) + kind, return_inverse=True)[1]
    document = corpus.document_of[matches.spans.start].astype(np.int64)
    first = np.unique(document * len(name) + name, return_index=True)[1]
    uses = np.bincount(name[first])[name]
    hits = np.bincount(name[first], is_listed[first]).astype(np.int64)[name]
    weight = np.zeros(len(name))
    weight[first] = 1 / uses[first]  # each name counts once
    certain = weight * (matches.is_kind(PHRASE) | matches.is_kind("numbered"))
    certain *= ~matches.is_kind("shared")
    share = ((certain * is_listed).sum() + 1) / (certain.sum() + 2)
    rate = np.bincount(kind, weight * is_listed) / (np.bincount(kind, weight) + 1)
    trust = np.minimum(rate / share, MOST_TRUST)[kind]
    real = _log_beta_binomial(hits, uses, share, 4)
    word = _log_beta_binomial(hits, uses, share * LISTED_BY_CHANCE, 10)
    odds = trust / (1 - trust) * np.exp(np.minimum(real - word, 50))
    return trust, odds / (1 + odds)


def _log_beta_binomial(hits: np.ndarray, uses: np.ndarray, mean: float, size: float) -> np.ndarray:
    """The log probability of one sequence of `uses` draws with this many hits."""
    steps = np.arange(uses.max(initial=0))

    def rising(base: float) -> np.ndarray:
        return np.append(0, np.cumsum(np.log(base + steps)))

    return rising(mean * size)[hits] + rising((1 - mean) * size)[uses - hits] - rising(size)[uses]


def _names_a_gene(defined: Abbreviations) -> Flags:
    """Whether the gazetteer knows each long form, or many others with its head word or ending."""

    def known_share(groups: Column, prior: np.ndarray | float) -> np.ndarray:
        known, count = np.bincount(groups.ids, defined.is_known), np.bincount(groups.ids)
        return (known[groups.ids] + prior) / (count[groups.ids] + 1)

    by_ending = known_share(defined.head.map(lambda head: head[-3:]), GENE_HEAD)
    return defined.is_known | (known_share(defined.head, by_ending) > GENE_HEAD)
