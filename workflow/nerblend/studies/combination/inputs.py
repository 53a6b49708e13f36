"""From a gold corpus, systems' outputs and training corpora to a pool."""

from collections.abc import Iterable, Sequence

from nerblend.alignment.align import Aligned
from nerblend.alignment.type_names import typed_like
from nerblend.combiners.background import Background
from nerblend.corpus import Corpus, Spans
from nerblend.evaluation.scores import apart_from_total
from nerblend.formats.labelled import Labelled
from nerblend.formats.options import DEFAULTS
from nerblend.formats.read import read
from nerblend.formats.source import Given
from nerblend.studies.combination.pool import Pool


def read_training(files: Iterable[Given]) -> list[Labelled]:
    return [read(file, DEFAULTS.as_role("gold")) for file in files]


def make_pool(
    name: str, aligned: Aligned, training: Sequence[Labelled] = (), tie_order: Sequence[str] = ()
) -> tuple[Pool, tuple[Corpus, Spans] | None]:
    """The pool, and the training corpora as one. A single document is split by sentence."""
    seen = _joined(training, aligned)
    if len(set(aligned.text.document_ids)) == 1:
        aligned = aligned.by_sentence()
    return Pool.of(name, aligned.map(apart_from_total), tie_order, seen), seen


def development_pool(
    test: Pool, aligned: Aligned, training: Sequence[Labelled] = (), tie_order: Sequence[str] = ()
) -> Pool:
    """The same systems on a development corpus. Its background has no test document either."""
    aligned = aligned.map(lambda mentions: typed_like(mentions, test.gold))
    pool, _ = make_pool(test.name, aligned, (), tie_order)
    if seen := _joined(training, aligned):
        unseen = Corpus.concatenate([pool.aligned.text, test.aligned.text])
        return Pool(pool.name, pool.aligned, pool.types, Background.learn(*seen, exclude=unseen))
    return pool


def _joined(training: Sequence[Labelled], aligned: Aligned) -> tuple[Corpus, Spans] | None:
    if not training:
        return None
    corpora = [each.corpus for each in training]
    spans = [apart_from_total(typed_like(each.spans, aligned.gold)) for each in training]
    return Corpus.concatenate(corpora), Spans.concatenate(spans, list(map(len, corpora)))
