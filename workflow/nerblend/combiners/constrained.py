"""Keep the known names that the HMM finds, and let the CRF label the rest (Vlachos 2007)."""

import numpy as np

from nerblend.combiners.switch import Seen
from nerblend.corpus import Corpus, Spans
from nerblend.taggers.crf import Crf


def constrained(corpus: Corpus, seen: Seen, hmm: Spans, crf: Crf) -> Spans:
    """The best labels under `crf` that keep each name of `hmm` that was seen in training."""
    fixed = crf.scheme.encode(hmm.take(seen.as_name(corpus, hmm)), len(corpus))[:, None]
    return crf.predict(corpus, allowed=(fixed == 0) | (fixed == np.arange(len(crf.scheme))))
