"""Write JSON Lines: a record for each sentence of tokens, or for each text."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from nerblend.corpus import Corpus, Integers, Spans
from nerblend.formats.conll import marks_documents
from nerblend.formats.documents import Document, Mention
from nerblend.formats.json.keys import LAYOUT
from nerblend.formats.tags import iob2_tags


def format_sentences(corpus: Corpus, spans: Spans, confidence: list[float | None] | None) -> str:
    """A record of tokens and IOB2 tags for each sentence. `confidence` is for each token."""
    columns: dict[str, list[Any]] = {
        "tokens": corpus.words.strings(),
        "tags": iob2_tags(spans, len(corpus)).strings(),
    }
    if confidence is not None:
        columns["confidence"] = confidence
    named = marks_documents(corpus)
    records = []
    for name, starts in zip(corpus.document_ids, _sentences_by_document(corpus), strict=True):
        for number, (start, end) in enumerate(pairwise(starts.tolist())):
            place = {"document": name, "sentence": number} if named else {}
            records.append(place | {key: values[start:end] for key, values in columns.items()})
    return _dumps(records)


def format_texts(documents: Sequence[Document], corpus: Corpus | None = None) -> str:
    """A record of text and spans for each document, with the tokens of `corpus` if given."""
    records: list[dict[str, Any]] = [
        {"id": d.id, "text": d.text, "spans": [_span(mention, d.text) for mention in d.mentions]}
        for d in documents
    ]
    if corpus is not None and corpus.offsets is not None:
        sentences = list(_sentences_by_document(corpus))
        filled = (
            records if len(records) == len(sentences) else [r for r in records if r["text"].strip()]
        )
        for record, starts in zip(filled, sentences, strict=True):
            edges = corpus.offsets[starts[0] : starts[-1]].T.tolist()
            record.update(zip(LAYOUT, [*edges, (starts[:-1] - starts[0]).tolist()], strict=True))
    return _dumps(records)


def _sentences_by_document(corpus: Corpus) -> Iterator[Integers]:
    """For each document, where its sentences start and where it ends."""
    bounds = np.searchsorted(corpus.sentence_starts, corpus.document_starts).tolist()
    return (corpus.sentence_starts[first : last + 1] for first, last in pairwise(bounds))


def _span(mention: Mention, text: str) -> dict[str, Any]:
    fields = {
        "start": mention.start,
        "end": mention.end,
        "label": mention.type,
        "text": mention.quote(text),
        "parts": mention.parts if mention.gaps else None,
        "identifier": mention.identifier or None,
        "confidence": mention.confidence,
    }
    return {key: value for key, value in fields.items() if value is not None}


def _dumps(records: list[dict[str, Any]]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    return "".join(chain.from_iterable((encode(record), "\n") for record in records))
