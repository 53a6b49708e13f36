"""Choose the articles of a training corpus: each one once, and none from a test corpus."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from nerblend.corpus import Corpus, Flags
from nerblend.corpus.overlap import shared_documents
from nerblend.errors import InputError
from nerblend.noisy.lists import GeneLists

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


def outside_tests(corpus: Corpus, tests: Sequence[Corpus]) -> Corpus:
    """The documents whose text is in none of `tests`. Their ids may be mere numbers."""
    if not tests:
        return corpus
    shared = shared_documents(corpus, *tests)
    if shared.all():
        raise InputError("every document is in a test corpus; give other texts.")
    log.info("Left out %d documents that are in a test corpus.", shared.sum())
    return corpus.subset(~shared[corpus.document_of])


def _in_tests(corpus: Corpus, tests: Sequence[Corpus]) -> Flags:
    """For each token, whether a test corpus has its article, by PubMed id or by text."""
    ids = {name for test in tests for name in test.document_ids}
    return shared_documents(corpus, *tests)[corpus.document_of] | corpus.in_documents(ids)
