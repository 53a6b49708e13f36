"""Choose the articles of a training corpus: each one once, and none from a test corpus."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from nerblend.corpus import Corpus, Flags
from nerblend.errors import InputError
from nerblend.noisy.lists import GeneLists
from nerblend.noisy.matching import gene_spans, name_key

SHARED_TEXT = 0.5

log = logging.getLogger(__name__)


def training_articles(corpus: Corpus, lists: GeneLists, tests: Sequence[Corpus]) -> Corpus:
    """The first document with each id, if it has a gene list and is in none of `tests`."""
    lists.check(corpus.document_ids)
    is_first = ~pd.Index(corpus.document_ids).duplicated()
    listed = corpus.subset((is_first & lists.covers(corpus.document_ids))[corpus.document_of])
    kept = listed.subset(~_in_tests(listed, tests)) if tests else listed
    if not len(kept):
        raise InputError("every article with a gene list is in a test corpus; give other texts.")
    counts = [len(corpus.document_ids), is_first.sum(), len(listed.document_ids)]
    log.info(
        "Left out %d repeated articles, %d with no gene list and %d that are in a test corpus.",
        *-np.diff([*counts, len(kept.document_ids)]),
    )
    return kept


def _in_tests(corpus: Corpus, tests: Sequence[Corpus]) -> Flags:
    """For each token, whether a test corpus has its document's id, or half of its text.

    The text finds an article that the test corpus knows by another id, or by none.
    """
    known = {key for test in tests for key in _sentence_keys(test)}
    shared = np.array([key in known for key in _sentence_keys(corpus)], bool)[corpus.sentence_of]
    share = np.bincount(corpus.document_of, shared) / np.diff(corpus.document_starts)
    ids = {name for test in tests for name in test.document_ids}
    return (share >= SHARED_TEXT)[corpus.document_of] | corpus.in_documents(ids)


def _sentence_keys(corpus: Corpus) -> list[str]:
    sentences = gene_spans(corpus.sentence_starts[:-1], corpus.sentence_starts[1:])
    return [each.replace(" ", "") for each in sentences.strings(corpus.words.map(name_key))]
