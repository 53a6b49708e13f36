"""The probability that a chain model gives to whole entities."""

import numpy as np

from nerblend import chain
from nerblend.corpus import Corpus, Spans, ranges
from nerblend.taggers.linear import Linear

CONTEXT = 20  # tokens on either side; those further off have next to no effect
BATCH_CELLS = 1 << 22  # tokens times labels


def confidences(model: Linear, scores: chain.Scores, corpus: Corpus, spans: Spans) -> np.ndarray:
    """For each entity, the share of its sentence's label sequences that hold exactly it."""
    sentence = corpus.sentence_of[spans.start]
    first = np.maximum(corpus.sentence_starts[sentence], spans.start - CONTEXT)
    end = np.minimum(corpus.sentence_starts[sentence + 1], spans.end + CONTEXT)
    batch = np.cumsum(end - first) * len(model.scheme) // BATCH_CELLS
    shares = np.ones(len(spans))
    for rows in (batch == number for number in np.unique(batch)):
        starts = np.append(0, np.cumsum((end - first)[rows]))
        shift, some = starts[:-1] - first[rows], spans.take(rows)
        moved = Spans(some.start + shift, some.end + shift, some.type, spans.types)
        windows = chain.Scores(scores.table, scores.index[ranges(first[rows], end[rows])])
        whole, part = (
            chain.marginals(model.lattice, model.edge_weights, windows, starts, mask)[1]
            for mask in (None, _holding(model, moved, starts))
        )
        shares[rows] = np.exp(part - whole)
    return shares.clip(max=1)


def _holding(model: Linear, spans: Spans, starts: np.ndarray) -> np.ndarray:
    """The labels that each token may have, if each window is to hold its one entity."""
    scheme, tokens = model.scheme, spans.tokens()
    labels = scheme.encode(spans, starts[-1])
    allowed = np.ones((len(labels), len(scheme)), bool)
    allowed[tokens] = labels[tokens, None] == np.arange(len(scheme))
    start, end = spans.start[spans.start > starts[:-1]], spans.end[spans.end < starts[1:]]
    allowed[start - 1] = ~scheme.joins[:, labels[start]].T
    allowed[end] = ~scheme.joins[labels[end - 1]]
    return allowed
