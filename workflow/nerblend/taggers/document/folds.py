"""Cross-validation of a CRF, to see how it fares on text that it was not trained on."""

from dataclasses import replace

import numpy as np

from nerblend import chain
from nerblend.corpus import Corpus, Flags, Integers, Spans
from nerblend.features.extract import Extractor
from nerblend.progress import progress
from nerblend.taggers.base import CrfSettings, scheme_for
from nerblend.taggers.crf import Crf
from nerblend.taggers.linear import Linear, lattice_of
from nerblend.taggers.shares import Shares

RUNS = 5  # of neighbouring text in each fold


def folds_of(corpus: Corpus, count: int) -> list[Flags]:
    """The tokens of up to `count` folds.

    Neighbouring sentences often share their names, whether or not documents are marked, so runs
    of text are dealt out in turn. Only a document that is longer than a run is divided.
    """
    runs = count * RUNS
    is_long = np.diff(corpus.document_starts) * runs > len(corpus)
    origin = np.where(
        is_long[corpus.document_of],
        corpus.sentence_starts[corpus.sentence_of],
        corpus.document_starts[corpus.document_of],
    )
    fold = np.unique(origin.astype(np.int64) * runs // len(corpus), return_inverse=True)[1] % count
    return [fold == number for number in range(fold.max() + 1)]


def cross_validate(
    settings: CrfSettings, corpus: Corpus, spans: Spans, folds: list[Flags], threads: int
) -> tuple[Crf, list[Shares]]:
    """Train without each fold. Gives the mean of those CRFs, and each one's view of its fold."""
    crf, extractor = Crf(settings, threads), Extractor(settings.features)
    scheme = scheme_for(settings.scheme, spans, settings.order)
    lattice, labels = lattice_of(scheme, settings.order), scheme.encode(spans, len(corpus))
    design = extractor.fit(corpus, None, settings.min_count)

    def part(keep: Flags) -> tuple[chain.Design, Integers]:
        starts = np.unique(np.append(0, np.cumsum(keep))[corpus.sentence_starts])
        return replace(design, index=design.index[keep]), starts

    views, weights, transitions = [], np.zeros((), np.float32), np.zeros((), np.float32)
    with progress("Training", len(folds)) as update:
        for number, fold in enumerate(folds):
            training, starts = part(~fold)
            seen = np.unique(lattice.follow(labels[~fold], starts))
            tables = crf.train(lattice, seen, training, starts, labels[~fold], None)
            model, (held_out, starts) = Linear(scheme, extractor, *tables), part(fold)
            scores = held_out.scores(model.weights)
            marginals, _ = chain.marginals(lattice, model.edge_weights, scores, starts)
            marginals[:, ~np.isin(scheme.type_of, scheme.type_of[labels[~fold]])] = 0  # not learnt
            views.append(Shares.of(marginals, scheme, starts))
            weights, transitions = weights + model.weights, transitions + model.transitions
            update(number + 1, "")
    crf.model = Linear(scheme, extractor, weights / len(folds), transitions / len(folds))
    return crf, views
