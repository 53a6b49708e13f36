"""From the files of a gold corpus and of systems' outputs to a pool."""

from collections.abc import Sequence

from nerblend.alignment.align import read_aligned
from nerblend.alignment.type_names import typed_like
from nerblend.corpus import Corpus, Spans
from nerblend.evaluation.scores import apart_from_total
from nerblend.formats.labelled import DEFAULTS, ReadOptions
from nerblend.formats.read import read
from nerblend.formats.source import Given
from nerblend.studies.combination.pool import Pool


def read_pool(
    name: str,
    gold: Given,
    systems: Sequence[str],
    training: Given | None,
    tie_order: Sequence[str] = (),
    options: ReadOptions = DEFAULTS,
    alternatives: Given | None = None,
) -> tuple[Pool, tuple[Corpus, Spans] | None]:
    """The pool, and the training corpus. A single test document is split by sentence."""
    aligned = read_aligned(gold, systems, options, alternatives)
    if len(set(aligned.text.document_ids)) == 1:
        aligned = aligned.by_sentence()
    seen = None
    if training:
        labelled = read(training, options.as_role("gold"))
        seen = labelled.corpus, apart_from_total(typed_like(labelled.spans, aligned.gold))
    return Pool.of(name, aligned.map(apart_from_total), tie_order, seen), seen
