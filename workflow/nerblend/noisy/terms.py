"""Terms: a string within one document, where it is taken to mean one thing."""

import numpy as np

from nerblend.corpus import Column, Corpus, Integers, Spans
from nerblend.noisy.gazetteer import LONG_NAME
from nerblend.noisy.matching import find_names, letters, name_key


def repeats(corpus: Corpus, spans: Spans) -> tuple[Spans, Integers]:
    """Every use of the terms of `spans`, and the first of `spans` that has the same term."""
    strings = spans.strings(corpus.words)
    found, _ = find_names(corpus, sorted({name_key(string) for string in set(strings)} - {""}))
    spelt = Column.of([*strings, *found.strings(corpus.words)]).map(_spelling)
    document = corpus.document_of[np.append(spans.start, found.start)].astype(np.int64)
    _, first, term = np.unique(
        document * len(spelt.values) + spelt.ids, return_index=True, return_inverse=True
    )
    source = first[term[len(spans) :]]
    return found.take(source < len(spans)), source[source < len(spans)]


def _spelling(text: str) -> str:
    """`Oct-4` is `OCT4`, but a short word in lower case, such as `was`, is not `WAS`."""
    spelt = letters(text)
    is_word = spelt.isalpha() and spelt.islower() and len(spelt) < LONG_NAME
    return spelt if is_word else spelt.upper()
