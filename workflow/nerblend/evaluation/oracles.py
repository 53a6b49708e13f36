"""Upper bounds on combining. They read the gold of what they label."""

from collections.abc import Mapping

import numpy as np

from nerblend.combiners.base import Outputs, winning_labels
from nerblend.combiners.patterns import label_matrix
from nerblend.corpus import Corpus, Mentions, Scheme, Spans


def oracle_token(corpus: Corpus, gold: Spans, outputs: Outputs, types: tuple[str, ...]) -> Spans:
    """The gold IOB2 label wherever any system has it, and elsewhere the majority's."""
    scheme = Scheme("iob2", types)
    labels = label_matrix(scheme, outputs.values(), len(corpus))
    right = scheme.encode(gold, len(corpus))
    majority = winning_labels(labels, np.ones((len(outputs), len(scheme))))
    best = np.where((labels == right[:, None]).any(axis=1), right, majority)
    return scheme.decode(best, corpus.sentence_starts)


def oracle_span(gold: Mentions, outputs: Mapping[str, Mentions]) -> Mentions:
    """The gold entities that any system found."""
    return gold.take(np.any([gold.found_in(found) for found in outputs.values()], axis=0))
