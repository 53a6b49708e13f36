"""How F grows with the dictionary's size, and with the number of gold documents."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from nerblend.corpus import Corpus, Mentions, Spans
from nerblend.corpus.overlap import shared_documents
from nerblend.evaluation.scores import totals
from nerblend.noisy.dictionary import Dictionary
from nerblend.studies.declaration import EXACT
from nerblend.studies.dictionary.config import MATCHING, Curves
from nerblend.studies.dictionary.study import scored
from nerblend.studies.genes.config import BOOTSTRAP
from nerblend.taggers import registry
from nerblend.taggers.bootstrap import Bootstrap


def by_dictionary_size(
    text: Corpus,
    entries: Sequence[tuple[str, str]],
    whole: Bootstrap,
    test: Corpus,
    gold: Mentions,
    settings: Curves,
) -> pd.DataFrame:
    """`whole` was trained with all of the `entries`. A sample holds all smaller ones."""
    rank = np.random.default_rng(settings.seed).permutation(len(entries))
    rows = []
    for size in sorted({max(1, int(part * len(entries))) for part in (*settings.fractions, 1)}):
        part = Dictionary.of([e for e, place in zip(entries, rank, strict=True) if place < size])
        if not len(part.label(text)):
            continue
        is_whole = size == len(entries)
        model = whole if is_whole else Bootstrap(whole.settings).fit_dictionary(text, part)
        for method, found in ((MATCHING, part.label(test)), (BOOTSTRAP, model.predict(test))):
            rows.append({"names": size, "method": method} | totals(gold, scored(test, gold, found)))
    return pd.DataFrame(rows)


def by_gold_documents(
    text: Corpus,
    labels: Spans,
    tagger: Mapping[str, Any],
    test: Corpus,
    gold: Mentions,
    settings: Curves,
) -> pd.DataFrame:
    """A supervised tagger on nested samples of the documents that the test corpus lacks."""
    usable = np.flatnonzero(~shared_documents(text, test))
    order = np.random.default_rng(settings.seed).permutation(usable)
    rows = []
    for size in sorted({min(size, len(order)) for size in settings.gold_documents}):
        keep = np.isin(text.document_of, order[:size])
        if len(spans := labels.subset(keep)):
            found = registry.create(tagger).fit(text.subset(keep), spans).predict(test)
            keys = {"train_docs": size, "method": settings.gold_tagger}
            rows.append(keys | totals(gold, scored(test, gold, found)))
    return pd.DataFrame(rows, columns=["train_docs", "method", *EXACT])
