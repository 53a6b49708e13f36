"""Combine several systems' entities."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nerblend.alignment.align import align_all
from nerblend.alignment.transfer import locate, transfer
from nerblend.alignment.type_names import typed_like
from nerblend.api.frames import Rows, entity_frame, wants_entities
from nerblend.api.labels import (
    Labels,
    Sentences,
    Systems,
    as_labels,
    as_systems,
    as_text,
    reported,
    token_frame,
    type_names,
)
from nerblend.corpus import Corpus, Flags, Spans
from nerblend.errors import InputError
from nerblend.formats.labelled import Labelled, ReadOptions, Repair, TagScheme, report


def combine(
    predictions: Systems,
    gold: Labels | Sequence[Sequence[str] | None] | None = None,
    *,
    tokens: Sentences | None = None,
    method: str = "span",
    rows: Rows = "tokens",
    repair: Repair = "begin",
    scheme: TagScheme | None = None,
    types: Iterable[str] | None = None,
) -> pd.DataFrame:
    """One labelling from two or more, as a frame like `read`'s with a `confidence` column.

    `gold` labels part of the text: a file or frame with some of the documents, or a list with
    tags or None for each sentence. `tokens` gives the words where the labels are only tag lists.
    """
    from nerblend.combiners.registry import create

    options = ReadOptions(repair, scheme, types=type_names(types))
    systems = as_systems(predictions, options)
    if len(systems) < 2:
        raise InputError("combining needs the outputs of two or more systems.")
    text = None if tokens is None else as_text(tokens)
    aligned = align_all(systems, text)
    corpus, outputs = aligned.corpus, aligned.outputs
    known, spans = (None, None) if gold is None else _partial_gold(gold, corpus, options)
    if spans is not None:
        outputs = {name: typed_like(found, spans) for name, found in outputs.items()}
    combiner = create(method).fit(corpus, outputs, spans, known)
    found, confidence = combiner.predict_with_confidence(corpus, outputs)
    if wants_entities(rows):
        return entity_frame(corpus, corpus.mentions(found), confidence)
    each_token = np.append(confidence, np.nan)[found.owners(len(corpus))]
    return token_frame(corpus, found).assign(confidence=each_token)


def _partial_gold(gold: Any, corpus: Corpus, options: ReadOptions) -> tuple[Flags, Spans]:
    if isinstance(gold, str | os.PathLike | pd.DataFrame):
        return locate(reported(as_labels(gold, "gold", options)), corpus)
    rows = [tags for tags in gold if tags is None or len(tags)]
    lengths = np.diff(corpus.sentence_starts).tolist()
    if len(rows) != len(lengths):
        cause = f"{len(rows):,} sentences, but the predictions have {len(lengths):,}."
        raise InputError(f"{cause} Give None for each sentence that has no labels.", "gold")
    filled = [["O"] * n if tags is None else tags for tags, n in zip(rows, lengths, strict=True)]
    reference = Labelled(corpus, Spans.of([]), Path("the predictions"))
    mentions, notes = transfer(as_labels(filled, "gold", options), reference)
    report(notes)
    return np.repeat([tags is not None for tags in rows], lengths), corpus.spans(mentions)
