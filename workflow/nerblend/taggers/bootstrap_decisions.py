"""Score possible names from a CRF's marginals, pooling the uses of a term in its document."""

import numpy as np

from nerblend.corpus import Corpus, Spans
from nerblend.noisy.evidence import ROLES
from nerblend.noisy.matching import gene_spans, over_tokens
from nerblend.noisy.terms import repeats

FLOOR = 0.03  # a label less likely than this starts or continues no candidate
OUTSIDE, INNER, BEGIN, END, WHOLE = (("O" + ROLES.roles).index(role) for role in "OIBEW")


def score_names(
    corpus: Corpus, marginals: np.ndarray, document_weight: float
) -> tuple[Spans, np.ndarray]:
    """Overlapping candidates and their scores, from 0 to 1.

    A use speaks for its term as far as its labels are likely, and against it as far as one of its
    tokens lies outside every name. So the `IL` of `IL-2` says nothing about an `IL` on its own.
    """
    spans, term = repeats(corpus, _candidates(marginals))
    tokens, sizes = spans.tokens(), spans.end - spans.start
    is_first, is_last = tokens == spans.start.repeat(sizes), tokens == spans.end.repeat(sizes) - 1
    labels = np.array([INNER, BEGIN, END, WHOLE])[is_first + 2 * is_last]
    support = over_tokens(np.minimum, marginals[tokens, labels], spans)
    total = support + over_tokens(np.maximum, marginals[tokens, OUTSIDE], spans)
    pooled = np.bincount(term, support) / (np.bincount(term, total) + FLOOR)
    return spans, document_weight * pooled[term] + (1 - document_weight) * support / (total + FLOOR)


def _candidates(marginals: np.ndarray) -> Spans:
    """Every span whose labels are all above `FLOOR`."""
    possible = marginals > FLOOR
    alone, start = np.flatnonzero(possible[:, WHOLE]), np.flatnonzero(possible[:, BEGIN])
    found, last = [np.stack([alone, alone + 1])], start + 1
    while len(start):
        found.append(np.stack([start, last + 1])[:, possible[last, END]])
        goes_on = possible[last, INNER]
        start, last = start[goes_on], last[goes_on] + 1
    return gene_spans(*np.concatenate(found, axis=1))
