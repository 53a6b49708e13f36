"""JSON Lines: a sentence of tokens and tags, or a document of text and spans, on each line."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from nerblend.corpus import Column, Corpus, Integers, Spans
from nerblend.errors import InputError
from nerblend.formats.conll import assemble, marks_documents, starts_of
from nerblend.formats.documents import Collection, Collector, Document, Mention
from nerblend.formats.labelled import NO_WORD, Labelled, ReadOptions
from nerblend.formats.limits import MAX_DOCUMENT_LINE, checked_lines, quoted
from nerblend.formats.tags import from_tags, iob2_tags

_TOKENS = ("tokens", "words")
_TAGS = ("tags", "ner_tags", "labels", "ner", "predictions", "label")
_SPANS = ("spans", "entities", "ents", "mentions", "annotations", "labels", "label")
_DOCUMENT = ("document", "document_id", "doc_id", "pmid")
_LAYOUT = ("token_starts", "token_ends", "sentence_starts")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


@dataclass(frozen=True)
class _Record:
    fields: dict[str, Any]
    path: Path
    line: int

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.path, self.line)

    def get(self, names: Sequence[str]) -> Any:
        return _first(self.fields, names)

    def name(self, keys: Sequence[str]) -> str:
        value = self.get(keys)
        return "" if value is None else str(value)

    def strings(self, names: Sequence[str]) -> list[str]:
        values = self.get(names)
        if not isinstance(values, list):
            raise self.error(f'this record has no list called "{names[0]}" or "{names[1]}".')
        if not set(map(type, values)) <= {str}:
            cause = f'the "{names[0]}" must be strings; replace any class numbers by their names.'
            raise self.error(cause)
        return values


def _first(fields: dict[str, Any], names: Sequence[str]) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _plain_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in fields.items()}


def parse_jsonl(
    text: str, path: Path, options: ReadOptions, annotations: bool = True
) -> Labelled | Collection:
    records = list(_records(text, path))
    if not records:
        raise InputError("there are no records in this file; is it the right one?", path, 1)
    first = records[0]
    tags = first.get(_TAGS)
    has_tags = isinstance(tags, list) and all(isinstance(tag, str | int) for tag in tags)
    if "text" in first.fields and not (has_tags and tags and first.get(_TOKENS)):
        return _texts(records, annotations)
    if first.get(_TOKENS) is None and not has_tags:
        raise first.error('a record needs "tokens" and "tags", or "text" and "spans".')
    return _sentences(records, options, annotations)


def _records(text: str, path: Path) -> Iterator[_Record]:
    """Objects one after another, or in one array; they need not keep to a line each."""
    text = checked_lines(text, path, MAX_DOCUMENT_LINE)
    decode, between = json.JSONDecoder().raw_decode, re.compile(r"[\s,\[\]\ufeff]*")
    position, counted, line = 0, 0, 1
    while (gap := between.match(text, position)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            fields, position = decode(text, start)
            if _SURROGATE.search(text, start, position):
                json.dumps(fields, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", None) or getattr(error, "reason", "too deep or too long")
            raise InputError(f"not valid JSON ({cause}).", path, line) from error
        if not isinstance(fields, dict):
            raise InputError("each line must be a JSON object, in braces.", path, line)
        yield _Record(_plain_keys(fields), path, line)
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise InputError("the JSON array is not closed. Is the file complete?", path, line)


def _sentences(records: list[_Record], options: ReadOptions, annotations: bool) -> Labelled:
    has_words = not annotations or records[0].get(_TOKENS) is not None
    words: list[str] = []
    tags: list[str] = []
    documents: dict[int, str] = {}
    lengths, previous = [], ""
    for record in records:
        tokens = record.strings(_TOKENS) if has_words else [NO_WORD] * len(record.strings(_TAGS))
        labels = record.strings(_TAGS) if annotations else ["O"] * len(tokens)
        if len(tokens) != len(labels):
            raise record.error(
                f"{len(tokens)} tokens but {len(labels)} tags; give one tag a token."
            )
        name = record.name(_DOCUMENT)
        if tokens and name and (name != previous or record.fields.get("sentence") == 0):
            documents[len(words)] = previous = name
        words += tokens
        tags += labels
        lengths.append(len(tokens))
    if not words:
        raise records[0].error("there are no tokens in this file; is it the right one?")
    filled = Column.of(words).map(lambda word: word or NO_WORD)
    corpus = assemble(filled, starts_of(lengths), documents)
    lines = np.repeat([record.line for record in records], lengths)
    labelled = from_tags(corpus, Column.of(tags), records[0].path, lines, options)
    return replace(labelled, has_documents=bool(documents))


def _texts(records: list[_Record], annotations: bool) -> Collection:
    if annotations and not any(name in record.fields for record in records for name in _SPANS):
        raise records[0].error('no record has "spans" or "entities", so there are no labels.')
    collector = Collector(records[0].path)
    for number, record in enumerate(records, 1):
        text, spans = record.fields.get("text"), (record.get(_SPANS) if annotations else None) or []
        if not isinstance(text, str) or not isinstance(spans, list):
            raise record.error('this record needs a "text" string and a list of "spans".')
        found = [(*_mention(span, record), record.line) for span in spans]
        collector.add(record.name(("id", *_DOCUMENT)) or str(number), text, record.line, found)
    collection = collector.finish()
    if all(name in record.fields for record in records for name in _LAYOUT):
        pairs = zip(records, collection.documents, strict=True)
        return replace(collection, corpus=_corpus([p for p in pairs if p[1].text.strip()]))
    return collection


def _mention(span: Any, record: _Record) -> tuple[Mention, str | None]:
    fields = _plain_keys(span) if isinstance(span, dict) else {}
    if isinstance(span, list):
        fields = dict(zip(("start", "end", "type"), span, strict=False))
    start, end = (_first(fields, (e, f"{e}_offset", f"{e}_char")) for e in ("start", "end"))
    kind = _first(fields, ("label", "type", "entity_group", "entity", "tag"))
    try:
        parts = [(_whole(a), _whole(b)) for a, b in fields.get("parts") or [(start, end)]]
        if not isinstance(kind, str) and (kind is not None or len(fields) > 2 + ("text" in fields)):
            raise TypeError
    except (TypeError, ValueError) as error:
        shown = quoted(json.dumps(span, ensure_ascii=False))
        cause = f'the span {shown} needs whole numbers "start" and "end", and a "label" string.'
        raise record.error(cause) from error
    quote = fields.get("text")
    mention = Mention.of(parts, kind or "", str(fields.get("identifier") or ""))
    return mention, quote if isinstance(quote, str) else None


def _whole(value: Any) -> int:
    """From 3, 3.0 or "3"."""
    return int(str(value).removesuffix(".0"))


def _corpus(pairs: list[tuple[_Record, Document]]) -> Corpus:
    """The tokens and sentences that the records list."""
    words: list[str] = []
    offsets, sentences, documents = [], [], [0]
    for record, document in pairs:
        try:
            starts, ends, firsts = (np.array(record.fields[name], np.int32) for name in _LAYOUT)
            edges = np.stack([starts, ends], 1)
            fits = edges.ndim == 2 and firsts.ndim == 1 and firsts[0] == 0
            fits = fits and (np.diff([*firsts, len(starts)]) > 0).all() and (starts < ends).all()
            fits = (
                fits and (np.diff(edges.ravel(), prepend=0, append=len(document.text)) >= 0).all()
            )
        except (TypeError, ValueError, IndexError, OverflowError):
            fits = False
        if not fits:
            raise record.error(f"{', '.join(_LAYOUT)} do not fit the text; correct or remove them.")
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
        for record, starts in zip(records, _sentences_by_document(corpus), strict=True):
            edges = corpus.offsets[starts[0] : starts[-1]].T.tolist()
            record.update(zip(_LAYOUT, [*edges, (starts[:-1] - starts[0]).tolist()], strict=True))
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
