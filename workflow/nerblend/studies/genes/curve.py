"""How the taggers' scores grow with the size of the noisy corpus."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from nerblend.corpus import Corpus, Mentions, Spans
from nerblend.studies.genes.config import Curve
from nerblend.studies.genes.study import document_counts
from nerblend.taggers import registry


def learning_curve(
    corpus: Corpus,
    spans: Spans,
    tests: Mapping[str, tuple[Corpus, Mentions]],
    settings: Curve,
    taggers: Mapping[str, Mapping[str, Any]],
) -> pd.DataFrame:
    """Counts for each size, test, method and document. A sample holds all smaller ones."""
    documents = len(corpus.document_ids)
    rank = np.random.default_rng(settings.seed).permutation(documents)[corpus.document_of]
    frames = []
    for size in sorted({max(1, int(fraction * documents)) for fraction in settings.fractions}):
        for method in settings.taggers:
            tagger = registry.create(taggers[method])
            tagger.fit(corpus.subset(rank < size), spans.subset(rank < size))
            for test, (text, gold) in tests.items():
                keys = {"train_docs": size, "test": test, "method": method}
                counts = document_counts(text, gold, text.mentions(tagger.predict(text)))
                frames.append(pd.DataFrame(keys | counts))
    return pd.concat(frames, ignore_index=True)
