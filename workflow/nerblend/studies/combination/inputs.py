"""From the files of a gold corpus and of systems' outputs to a pool."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nerblend.alignment.align import read_systems, typed_like
from nerblend.corpus import Corpus, Spans
from nerblend.formats.labelled import DEFAULTS, ReadOptions
from nerblend.formats.read import read
from nerblend.studies.combination.pool import Pool


def read_pool(
    name: str,
    gold: Path,
    systems: Sequence[str],
    training: Path | None,
    tie_order: Sequence[str] = (),
    options: ReadOptions = DEFAULTS,
) -> tuple[Pool, tuple[Corpus, Spans] | None]:
    """The pool, and the training corpus. A single test document is split by sentence."""
    reference = read(gold, options)
    corpus, outputs = read_systems(systems, reference, options)
    if len(set(corpus.document_ids)) == 1:
        ids = tuple(map(str, range(1, len(corpus.sentence_starts))))
        corpus = replace(corpus, document_starts=corpus.sentence_starts, document_ids=ids)
    seen = None
    if training:
        labelled = read(training, options)
        seen = labelled.corpus, typed_like(labelled.spans, reference.spans)
    return Pool.of(name, corpus, reference.spans, outputs, tie_order, seen), seen
