"""Records that each hold a text and its spans, the spans alone, or one mention."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nerblend.corpus import Column, Corpus
from nerblend.formats.documents import Collection, Collector, Document
from nerblend.formats.json.keys import DOCUMENT, ID, LAYOUT
from nerblend.formats.json.records import Record
from nerblend.formats.json.spans import Span, as_entities, spans_of
from nerblend.formats.limits import quoted
from nerblend.formats.options import ReadOptions
from nerblend.formats.standoff import Row, Standoff


def read_texts(
    records: list[Record], text_key: str, span_key: str | None, options: ReadOptions
) -> Collection:
    texts = [record.fields.get(text_key, 0) for record in records]
    for record, text in zip(records, texts, strict=True):
        if not isinstance(text, str):
            raise record.error(f"this record has no string called {quoted(text_key)}.")
    found = [_spans(record, span_key) for record in records]
    found, notes = as_entities(found, texts, records[0], options)
    _refuse_token_offsets(records, texts, found)
    collector, filled = Collector(records[0].path), []
    for number, (record, text, spans) in enumerate(zip(records, texts, found, strict=True), 1):
        name = record.name(ID) or str(number)
        collector.add(name, text, record.line, [span[:3] for span in spans])
        if text.strip():
            filled.append((record, Document(name, text)))
    collection = collector.finish()
    has_tokens = all(name in record.fields for record, _ in filled for name in LAYOUT)
    corpus = _corpus(filled) if has_tokens else None
    return replace(collection, notes=[*notes, *collection.notes], corpus=corpus)


def _refuse_token_offsets(records: list[Record], texts: list[str], found: list[list[Span]]) -> None:
    """Spans that all end within the number of tokens, and mostly inside a word, count tokens."""
    inside, total = [], 0
    for record, text, spans in zip(records, texts, found, strict=True):
        tokens = record.get(("tokens", "words"))
        for mention, quote, *_ in spans:
            if quote or not isinstance(tokens, list) or mention.end > len(tokens):
                return
            total += 1
            pairs = (text[max(edge - 1, 0) : edge + 1] for edge in (mention.start, mention.end))
            if any(len(pair) == 2 and pair.isascii() and pair.isalpha() for pair in pairs):
                inside.append(record)
    if 2 * len(inside) > total:
        raise inside[0].error(
            "these offsets seem to count tokens. Count characters, or give a tag for each token."
        )


def read_span_lists(records: list[Record], key: str, options: ReadOptions) -> Standoff:
    """The texts are in another file, under the same ids or else in the same order."""
    names = [record.name(ID) for record in records]
    found = [_spans(record, key) for record in records]
    if all(names):
        return _standoff(names, found, records[0], options)
    numbers = list(map(str, range(len(records))))
    return replace(_standoff(numbers, found, records[0], options), documents=len(records))


def read_mentions(records: list[Record], options: ReadOptions) -> Standoff:
    """Each record is a mention, with the id of its document."""
    documents: dict[str, list[Span]] = {}
    for record in records:
        if not (name := record.name((*DOCUMENT, "id"))):
            raise record.error('this mention has no "document" id; add it.')
        documents.setdefault(name, []).extend(spans_of([record.fields], record))
    return _standoff(list(documents), list(documents.values()), records[0], options)


def _spans(record: Record, key: str | None) -> list[Span]:
    values = [] if key is None else record.fields.get(key) or []
    if not isinstance(values, list):
        raise record.error(f"{quoted(str(key))} must be a list of spans.")
    return spans_of(values, record)


def _standoff(
    names: Sequence[str], found: list[list[Span]], record: Record, options: ReadOptions
) -> Standoff:
    found, notes = as_entities(found, [None] * len(found), record, options)
    rows = [Row(name, *s[:3]) for name, spans in zip(names, found, strict=True) for s in spans]
    return Standoff(record.path, rows, notes=notes)


def _corpus(pairs: list[tuple[Record, Document]]) -> Corpus:
    """The tokens and sentences that the records list."""
    words: list[str] = []
    offsets, sentences, documents = [], [], [0]
    for record, document in pairs:
        try:
            starts, ends, firsts = (np.array(record.fields[name], np.int32) for name in LAYOUT)
            edges = np.stack([starts, ends], 1)
            fits = edges.ndim == 2 and firsts.ndim == 1 and firsts[0] == 0
            fits = fits and (np.diff([*firsts, len(starts)]) > 0).all() and (starts < ends).all()
            fits = (
                fits and (np.diff(edges.ravel(), prepend=0, append=len(document.text)) >= 0).all()
            )
        except (TypeError, ValueError, IndexError, OverflowError):
            fits = False
        if not fits:
            raise record.error(f"{', '.join(LAYOUT)} do not fit the text; correct or remove them.")
        words += map(document.text.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        offsets.append(edges)
        sentences.append(firsts + documents[-1])
        documents.append(len(words))
    return Corpus(
        Column.of(words),
        np.append(np.concatenate(sentences), len(words)),
        np.array(documents),
        tuple(document.id for _, document in pairs),
        tuple(document.text for _, document in pairs),
        np.concatenate(offsets),
    )
