"""The scorer's exact-match counts over all types."""

from nerblend.corpus import Corpus, Integers, Spans, shared_types
from nerblend.evaluation.scores import count
from nerblend.studies.declaration import EXACT


def by_document(corpus: Corpus, gold: Spans, found: Spans) -> dict[str, Integers]:
    counted = count(gold, found, shared_types([gold, found]), corpus.document_starts)
    return {name: counted[name].sum(axis=1) for name in EXACT}


def totals(corpus: Corpus, gold: Spans, found: Spans) -> dict[str, int]:
    return {name: int(each.sum()) for name, each in by_document(corpus, gold, found).items()}
