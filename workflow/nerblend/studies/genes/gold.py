"""The gold corpus of a gene study: the chosen documents, with every name as one type."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nerblend.corpus import Corpus, Mentions
from nerblend.errors import InputError
from nerblend.formats.labelled import ReadOptions, report
from nerblend.formats.read import read_quietly
from nerblend.noisy.matching import GENE
from nerblend.studies.genes.config import GoldSettings


@dataclass(frozen=True, eq=False)
class Gold:
    corpus: Corpus
    names: Mentions
    related: Mentions


def read_gold(paths: Sequence[Path], settings: GoldSettings) -> Gold:
    """Sentences are cut without a look at the mentions, as they are in text to be tagged."""
    files = [read_quietly(path, ReadOptions(types=settings.types or None)) for path in paths]
    report(note for file in files for note in file.mention_notes)
    parts = [(file.blind or file.corpus).with_text() for file in files]
    corpus, lengths = Corpus.concatenate(parts), [int(part.origins[-1]) for part in parts]
    names = [file.mentions for file in files]
    related = [read_quietly(path, ReadOptions(types=settings.related)).mentions for path in paths]
    wanted = settings.documents or corpus.document_ids
    if missing := sorted(set(wanted) - set(corpus.document_ids)):
        raise InputError(
            f"the gold files lack the documents {', '.join(missing)}; "
            "add their files, or take them out of `documents`.",
            paths[0],
        )
    keep = corpus.in_documents(wanted)

    def joined(mentions: list[Mentions]) -> Mentions:
        kept = corpus.subset_mentions(Mentions.concatenate(mentions, lengths), keep)
        return Mentions(kept.start, kept.end, np.zeros_like(kept.type), GENE).distinct()

    gold = Gold(corpus.subset(keep), joined(names), joined(related))
    if not len(gold.names):
        present = ", ".join(read_quietly(paths[0]).spans.types) or "none"
        raise InputError(
            f"no mention is a gene name. Set `types` to some of those here ({present}).", paths[0]
        )
    return gold
