"""The gold corpus of a gene study: the chosen documents, with every name as one type."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nerblend.corpus import Corpus, Spans
from nerblend.errors import InputError
from nerblend.formats.labelled import ReadOptions
from nerblend.formats.read import read, read_corpus, read_quietly
from nerblend.noisy.matching import gene_spans
from nerblend.studies.genes.config import GoldSettings


@dataclass(frozen=True, eq=False)
class Gold:
    corpus: Corpus
    names: Spans
    related: Spans


def read_gold(paths: Sequence[Path], settings: GoldSettings) -> Gold:
    """Sentences are cut without a look at the mentions, as they are in text to be tagged."""
    parts = [read_corpus(path) for path in paths]
    corpus, lengths = Corpus.concatenate(parts), [len(part) for part in parts]
    names = [read(path, ReadOptions(types=settings.types or None)).spans for path in paths]
    related = [read_quietly(path, ReadOptions(types=settings.related)).spans for path in paths]
    wanted = settings.documents or corpus.document_ids
    if missing := sorted(set(wanted) - set(corpus.document_ids)):
        raise InputError(
            f"the gold files lack the documents {', '.join(missing)}; "
            "add their files, or take them out of `documents`.",
            paths[0],
        )
    keep = corpus.in_documents(wanted)

    def joined(spans: list[Spans]) -> Spans:
        kept = Spans.concatenate(spans, lengths).subset(keep)
        return gene_spans(kept.start, kept.end)

    gold = Gold(corpus.subset(keep), joined(names), joined(related))
    if not len(gold.names):
        present = ", ".join(read_quietly(paths[0]).spans.types) or "none"
        raise InputError(
            f"no mention is a gene name. Set `types` to some of those here ({present}).", paths[0]
        )
    return gold
