"""Estimate a combiner's F from the labelled documents that it learns from."""

from copy import copy

import numpy as np

from nerblend.combiners.base import Combiner, Outputs
from nerblend.corpus import Corpus, Flags, Spans
from nerblend.evaluation.scores import f_score

FOLDS = 5
# With more labelled tokens than this, half of them teach nearly as much as all, and two folds do.
PLENTY = 50_000


def cross_validated_f(
    combiner: Combiner, corpus: Corpus, outputs: Outputs, gold: Spans, labelled: Flags
) -> float | None:
    """F on the labelled text, each fold of it combined by a model fitted on the other folds.

    Folds are whole documents, or sentences of the only one. One sentence gives None.
    """
    for unit in (corpus.document_of, corpus.sentence_of):
        units, number = np.unique(unit[labelled], return_inverse=True)
        if len(units) > 1:
            break
    else:
        return None
    folds = min(len(units), 2 if len(number) > PLENTY else FOLDS)
    fold = np.full(len(corpus), -1)
    fold[labelled] = number % folds
    parts = []
    for held_out in range(folds):
        fitted = copy(combiner).fit(corpus, outputs, gold, labelled & (fold != held_out))
        found = fitted.predict(corpus, outputs)
        parts.append(found.take(fold[found.start] == held_out))
    return f_score(gold.take(labelled[gold.start]), Spans.concatenate(parts, [0] * folds))
