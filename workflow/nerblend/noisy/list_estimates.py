"""Which matches of gene names are genes, judged by the articles' gene lists.

Lists leave out many of the genes that an article names, and label a disease that shares its
abbreviation with a gene. How often a name is listed where it occurs says how likely it is to
mean a gene where it is not listed.
"""

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Spans
from nerblend.noisy.denoise import Estimate
from nerblend.noisy.gazetteer import PHRASE, Matches
from nerblend.noisy.matched import MatchedText
from nerblend.noisy.matching import among, covered, gene_spans, longest

LIKELY, POSSIBLE, UNLIKELY = 0.6, 0.3, 0.05  # probabilities that a match names a gene
MOST_TRUST = 0.95  # in a kind of match, before the lists of its own name are counted
LISTED_BY_CHANCE = 0.02  # how often a word is listed, relative to a real name
# Sizes of the beta priors. True names differ widely: markers and cytokines are seldom listed.
NAME_PRIOR, WORD_PRIOR = 2, 30
GENE_HEAD = 0.2  # the share of long forms with this head word that the gazetteer knows


def from_lists(text: MatchedText, listed: Spans, relabel: bool) -> Estimate:
    """`listed` are the matches of each article's own genes. `relabel` corrects and adds to them."""
    matches, length = text.matches.longest(), len(text.corpus)
    spans = gene_spans(matches.spans.start, matches.spans.end)
    names, doubtful = gene_spans(listed.start, listed.end), np.zeros(length, bool)
    trust, chance = gene_probabilities(text.corpus, matches, among(spans, listed))
    if relabel:
        names = names.take(~among(names, spans.take(chance < UNLIKELY)))
        names = longest(names, spans.take(chance > LIKELY))
        doubtful = covered(listed, length) | covered(spans.take(chance > POSSIBLE), length)
    return Estimate(names, doubtful, spans.take(trust > LIKELY), _names_a_gene(text))


def gene_probabilities(
    corpus: Corpus, matches: Matches, is_listed: Flags
) -> tuple[np.ndarray, np.ndarray]:
    """How likely each match is to name a gene: by its kind, and by its own name too.

    Long names and numbered symbols seldom match by chance, so they show how often a true name is
    on its article's list. If matches of some kind are listed half as often, about half of them
    are true names. For one name, the number of its articles that list it is beta-binomial: around
    the rate of true names if it is one, and around almost zero if it is not.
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
    real = _log_beta_binomial(hits, uses, share, NAME_PRIOR)
    word = _log_beta_binomial(hits, uses, share * LISTED_BY_CHANCE, WORD_PRIOR)
    odds = trust / (1 - trust) * np.exp(np.minimum(real - word, 50))
    # Curators seldom list a gene that is only a marker, such as CD34, but it is still a gene.
    return trust, np.maximum(odds / (1 + odds), trust * matches.is_official())


def _log_beta_binomial(hits: np.ndarray, uses: np.ndarray, mean: float, size: float) -> np.ndarray:
    """The log probability of one sequence of `uses` draws with this many hits."""
    steps = np.arange(uses.max(initial=0))

    def rising(base: float) -> np.ndarray:
        return np.append(0, np.cumsum(np.log(base + steps)))

    return rising(mean * size)[hits] + rising((1 - mean) * size)[uses - hits] - rising(size)[uses]


def _names_a_gene(text: MatchedText) -> Flags:
    """Whether the gazetteer knows each long form, or many others with its head word or ending."""
    is_known, heads = text.known_long_forms(text.matches), text.abbreviations.head

    def known_share(groups: Column, prior: np.ndarray | float) -> np.ndarray:
        known, count = np.bincount(groups.ids, is_known), np.bincount(groups.ids)
        return (known[groups.ids] + prior) / (count[groups.ids] + 1)

    by_ending = known_share(heads.map(lambda head: head[-3:]), GENE_HEAD)
    return is_known | (known_share(heads, by_ending) > GENE_HEAD)
