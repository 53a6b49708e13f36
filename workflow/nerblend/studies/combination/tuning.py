"""Fit `span`'s built-in weights on the development data, and on nothing else.

That is the test documents with an odd id, and documents held out of the training corpus.
"""

from collections.abc import Sequence

import numpy as np

from nerblend.alignment.align import Aligned
from nerblend.combiners.background import Background
from nerblend.combiners.span.adjustment import Prior
from nerblend.combiners.span.prior import Case, fit_prior
from nerblend.corpus import Flags
from nerblend.studies.combination.pool import Pool
from nerblend.taggers.registry import configured, create

HOLD_OUT_EVERY = 8
# Besides each whole pool: how many of its systems, and whether with the training corpus.
SMALLER_POOLS = ((2, True), (3, False), (5, True))


def tune(pools: Sequence[Pool], taggers: Sequence[str]) -> Prior:
    """`taggers` are trained on half of the first pool's training corpus, to make one more pool."""
    collections = [_cases(pool, pool.tokens_of(pool.with_parity(1))) for pool in pools]
    if taggers and pools[0].background:
        held_out = held_out_pool(pools[0].background, taggers)
        collections.append(_cases(held_out, np.ones(len(held_out.corpus), bool)))
    return fit_prior(collections)


def held_out_pool(training: Background, taggers: Sequence[str]) -> Pool:
    document = training.corpus.document_of
    seen, unseen = (
        (training.corpus.subset(keep), training.spans.subset(keep))
        for keep in (document % 2 == 1, document % HOLD_OUT_EVERY == 0)
    )
    outputs = {}
    for name in taggers:
        tagger = create(configured(name))
        tagger.fit(*seen)
        outputs[name] = tagger.predict(unseen[0])
    return Pool.of("held-out", Aligned.of(*unseen, outputs), training=seen)


def _cases(pool: Pool, labelled: Flags) -> list[Case]:
    outputs = list(pool.unranked.values())
    choices = [(outputs, True), (outputs, False)]
    choices += [((outputs[size:] + outputs)[:size], t) for size, t in SMALLER_POOLS]
    return [
        Case(
            pool.corpus,
            chosen,
            pool.background if trained else None,
            pool.aligned.gold_spans,
            labelled,
        )
        for chosen, trained in choices
    ]
