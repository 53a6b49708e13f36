"""What each part of the bootstrap tagger adds."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from nerblend.corpus import Corpus, Mentions, Spans
from nerblend.evaluation.scores import totals
from nerblend.noisy.gazetteer import GeneNames
from nerblend.taggers.bootstrap import Bootstrap, BootstrapSettings

NO_GAZETTEER = "no gazetteer"
VARIANTS: dict[str, dict[str, Any]] = {
    "full": {},
    NO_GAZETTEER: {},
    "no relabelling": {"relabel": False},
    "no partial labels": {"partial_labels": False},
    "no abbreviations": {"abbreviations": False},
    "no hidden names": {"hidden_names": 0.0},
    "no repeats": {"repeats": False},
}


def ablations(
    corpus: Corpus,
    spans: Spans,
    gazetteer: GeneNames,
    tests: Mapping[str, tuple[Corpus, Mentions]],
    settings: BootstrapSettings,
) -> pd.DataFrame:
    """The counts on each test corpus of the whole tagger, and of it without one part at a time."""
    rows = []
    for variant, changes in VARIANTS.items():
        tagger = Bootstrap(settings.model_copy(update=changes))
        tagger.fit(corpus, spans, None if variant == NO_GAZETTEER else gazetteer)
        for test, (text, gold) in tests.items():
            counts = totals(gold, text.mentions(tagger.predict(text)))
            rows.append({"method": "bootstrap", "variant": variant, "test": test, **counts})
    return pd.DataFrame(rows)
