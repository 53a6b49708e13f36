"""JSON records: each is a sentence of tokens and tags, a text and its spans, or a mention."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from nerblend.corpus import Column, Corpus
from nerblend.errors import InputError
from nerblend.formats import label_studio
from nerblend.formats.bioc_json import is_bioc, parse_bioc_json
from nerblend.formats.class_names import names_in
from nerblend.formats.conll import assemble, no_words, starts_of, with_blank_words
from nerblend.formats.documents import Collection, Collector, Document
from nerblend.formats.json_records import Record, plain_keys, values_of
from nerblend.formats.json_spans import as_entities, is_span, spans_of
from nerblend.formats.label_sets import LabelSet, choose, no_pair, not_found, role_of
from nerblend.formats.labelled import Labelled, Note, log
from nerblend.formats.limits import quoted
from nerblend.formats.options import ReadOptions
from nerblend.formats.rules import is_rule_set, parse_rule_set
from nerblend.formats.standoff import Row, Standoff
from nerblend.formats.tags import from_tags, is_plain_tag, is_tag

LAYOUT = ("token_starts", "token_ends", "sentence_starts")

_TOKENS = ("tokens", "words")
_TEXT = ("text", "data", "sentence", "content")
_TAGS = ("tags", "ner_tags", "labels", "ner", "predictions", "label")
_SPANS = ("spans", "entities", "ents", "mentions", "annotations", "annotation", "denotations")
_DOCUMENT = ("document", "document_id", "doc_id", "pmid")
_ID = ("id", *_DOCUMENT, "sourceid")
_CLASS_NAMES = ("id2label", "label_names", "tag_names", "names")
_NOT_LABELS = re.compile(r"(^|_)(pos|chunk|input)(_|$)|^(tokens|words)$")


def parse_jsonl(
    text: str, path: Path, options: ReadOptions, annotations: bool = True
) -> Labelled | Collection | Standoff:
    records: list[Record] = []
    for value in values_of(text, path):
        if isinstance(value, tuple):
            records += records_of(*value, path)
        elif _is_one_record([item for item, _ in value]):
            records += records_of([item for item, _ in value], value[0][1] if value else 1, path)
        else:
            records += [record for item in value for record in records_of(*item, path)]
    if not records or text.strip() == "[]":
        raise InputError("there are no records in this file; is it the right one?", path, 1)
    if is_bioc(records[0]) or is_rule_set(records[0]):
        if options.role == "gold of a pair":
            raise no_pair(path)
        if is_bioc(records[0]):
            return parse_bioc_json(records, len(text), annotations)
        return parse_rule_set(records[0], options, annotations)
    notes: list[Note] = []
    if label_studio.is_export(records):
        records, notes = label_studio.plain_records(records, options, annotations)
        options = replace(options, role="other", label_column=None)
    content = from_records(_accepted(records), options, annotations)
    return replace(content, notes=[*notes, *content.notes])


def _is_mention(value: Any) -> bool:
    if not isinstance(value, dict) or not is_span(value):
        return False
    return not any(isinstance(value.get(key), list) for key in (*_SPANS, *_TOKENS))


def _is_one_record(items: list[Any]) -> bool:
    """Whether an array is one sentence's tags, one text's entities, or spaCy's pair of the two."""
    return (
        all(isinstance(item, str | int) for item in items)
        or [type(item) for item in items] == [str, dict]
        or all(_is_mention(item) and not plain_keys(item).keys() & _ID for item in items)
    )


def records_of(value: Any, line: int, path: Path) -> Iterator[Record]:
    if isinstance(value, list) and _is_one_record(value):
        if [type(item) for item in value] == [str, dict]:
            value = {"text": value[0], **value[1]}
        else:
            value = {"entities" if value and isinstance(value[0], dict) else "labels": value}
    if not isinstance(value, dict):
        raise InputError("each record must be a JSON object, in braces.", path, line)
    fields = plain_keys(value)
    if isinstance(fields.get("spans"), dict):  # spaCy's groups of spans
        fields |= plain_keys({f"spans.{key}": group for key, group in fields.pop("spans").items()})
    rows = fields.get("text", fields.get("tokens"))
    if isinstance(rows, dict) and all(isinstance(column, dict) for column in fields.values()):
        for row in rows:  # pandas writes a column at a time
            yield Record({key: column.get(row) for key, column in fields.items()}, path, line)
    else:
        yield Record(fields, path, line)


def _accepted(records: list[Record]) -> list[Record]:
    """Without those that an annotator rejected or skipped in Prodigy."""
    kept = [record for record in records if record.fields.get("answer") not in ("reject", "ignore")]
    if not kept:
        raise records[0].error("every record is rejected or ignored, so there are no labels.")
    if len(kept) < len(records):
        count = f"{len(records) - len(kept):,}"
        log.warning("%s: records that were rejected or ignored, left out: %s", kept[0].path, count)
    return kept


def from_records(
    records: list[Record], options: ReadOptions, annotations: bool
) -> Labelled | Collection | Standoff:
    start = records[0]
    if _is_mention(start.fields):
        return _mentions(records, options)
    examples = _examples(records)
    has_words = any(isinstance(next(iter(examples.get(key, ())), None), str) for key in _TOKENS)
    text = next((key for key in _TEXT if isinstance(start.fields.get(key), str)), None)
    kinds = _label_keys(examples, has_words or text is None)
    if not annotations and (has_words or text):
        is_tokens = has_words and (text is None or "tags" in kinds.values())
        return (
            _sentences(records, None, options, True)
            if is_tokens
            else _texts(records, text, None, options)
        )
    if not kinds and not isinstance(options.label_column, str):
        if text is None and not has_words:
            raise start.error('a record needs "tokens" and "tags", or "text" and "spans".')
        raise start.error(
            'no record has "tags", "spans" or "entities", so there are no labels. '
            "If they are under another key, name it with --label-column."
        )
    key = _label_key(records, examples, kinds, options)
    if key in examples and examples[key] and not isinstance(examples[key][0], list | dict):
        return _sentences(records, key, options, has_words)
    if text is None and has_words:
        cause = f'the spans in {quoted(key)} need a "text"; add it, or give a tag for each token.'
        raise start.error(cause)
    return _texts(records, text, key, options)


def _examples(records: list[Record]) -> dict[str, list[Any]]:
    """For each key that holds lists, the first that is not empty."""
    examples: dict[str, list[Any]] = {}
    for record in records:
        for key, value in record.fields.items():
            if isinstance(value, list) and not examples.get(key):
                examples[key] = value
    return examples


def _label_keys(examples: dict[str, list[Any]], may_have_tags: bool) -> dict[str, str]:
    """The keys that hold labels, and whether those are "tags", "numbers", "spans" or "nothing"."""
    kinds = {}
    for key, values in examples.items():
        is_usual = key in _TAGS or key in _SPANS or key.startswith("spans.")
        is_usual = is_usual or (
            bool(values)
            and is_span(values[0])
            and {"start", "labels"} <= set(values[0] if isinstance(values[0], dict) else ())
        )
        are_tags = bool(values) and all(isinstance(v, str) and is_plain_tag(v) for v in values)
        may_be = (are_tags or role_of(key) != "other") and key not in (*_CLASS_NAMES, *_TEXT)
        if not is_usual and (not may_be or _NOT_LABELS.search(key)):
            continue
        if not values:
            kinds[key] = "nothing"
        elif is_span(values[0]) or (key in _SPANS and not isinstance(values[0], str)):
            kinds[key] = "spans"
        elif (
            may_have_tags
            and isinstance(values[0], str)
            and (key in _TAGS or any(map(is_tag, map(str, values))))
        ):
            kinds[key] = "tags"
        elif may_have_tags and type(values[0]) is int:
            kinds[key] = "numbers"
    return kinds


def _label_key(
    records: list[Record],
    examples: dict[str, list[Any]],
    kinds: dict[str, str],
    options: ReadOptions,
) -> str:
    path, line = records[0].path, records[0].line
    if isinstance(options.label_column, str):
        if options.label_column.lower() not in examples:
            raise not_found(options.label_column, list(examples), path, line)
        return options.label_column.lower()
    # Tools keep one labelling in several shapes, so of each role's keys only the plainest count.
    keys: list[str] = []
    for role in ("gold", "other", "prediction"):
        own = [key for key in kinds if role_of(key) == role]
        best = next(
            (k for k in ("tags", "spans", "numbers", "nothing") if k in map(kinds.get, own)), None
        )
        rivals = [key for key in own if kinds[key] == best]
        keys += rivals[:1] + [
            key
            for key in rivals[1:]
            if any(r.get([key]) != r.get(rivals[:1]) for r in records) and best != "nothing"
        ]
    if options.role != "prediction" and len(keys) > 1 and kinds[keys[0]] != "nothing":
        keys = [key for key in keys if kinds[key] != "nothing" or options.role == "gold of a pair"]
    return choose([LabelSet(key, key) for key in keys], options, path, line)[0].name


def _list(record: Record, names: Sequence[str], kinds: set[type]) -> list[Any]:
    values = record.get(names)
    if not isinstance(values, list):
        raise record.error(f"this record has no list called {quoted(names[0])}.")
    if not set(map(type, values)) <= kinds:
        raise record.error(f"each item of {quoted(names[0])} must be a string.")
    return values


def _sentences(
    records: list[Record], key: str | None, options: ReadOptions, has_words: bool
) -> Labelled:
    """With no `key`, every tag is O."""
    words: list[str] = []
    tags: list[Any] = []
    documents: dict[int, str] = {}
    lengths, previous = [], ""
    for record in records:
        tokens = _list(record, _TOKENS, {str}) if has_words else None
        labels = _list(record, [key], {str, int}) if key else ["O"] * len(tokens or ())
        if tokens is not None and len(tokens) != len(labels):
            raise record.error(
                f"{len(tokens)} tokens but {len(labels)} tags; give one tag a token."
            )
        name = record.name(_DOCUMENT)
        if labels and name and (name != previous or record.fields.get("sentence") == 0):
            documents[len(tags)] = previous = name
        words += tokens or ()
        tags += labels
        lengths.append(len(labels))
    if not tags:
        raise records[0].error("there are no tokens in this file; is it the right one?")
    path, lines = records[0].path, np.repeat([record.line for record in records], lengths)
    column, notes = (
        with_blank_words(Column.of(words), path, lines) if has_words else (no_words(len(tags)), [])
    )
    names = _class_names(records, lengths) if options.label_names is None else {}
    labels_given = Column.of(tags).map(lambda tag: names.get(str(tag), str(tag)))
    labelled = from_tags(
        assemble(column, starts_of(lengths), documents), labels_given, path, lines, options
    )
    return replace(labelled, notes=notes, has_documents=bool(documents))


def _class_names(records: list[Record], lengths: list[int]) -> dict[str, str]:
    """Names that the records give for their class numbers, unless those may be a tag a token."""
    given = [
        (names, size)
        for r, size in zip(records, lengths, strict=True)
        if (names := r.get(_CLASS_NAMES))
    ]
    if not given or any(names != given[0][0] for names, _ in given):
        return {}
    if all(isinstance(names, list) and len(names) == size for names, size in given):
        return {}
    return names_in(given[0][0]) or {}


def _texts(
    records: list[Record], text_key: str | None, key: str | None, options: ReadOptions
) -> Collection | Standoff:
    """With no `key` there are no spans, and with no `text_key` the text is in another file."""
    texts: list[str | None] = []
    found = []
    for record in records:
        text, spans = record.fields.get(text_key or ""), record.fields.get(key or "") or []
        if (text_key and not isinstance(text, str)) or not isinstance(spans, list):
            raise record.error(
                f'this record needs a "text" string and a list of {quoted(key or "spans")}.'
            )
        texts.append(text)
        found.append(spans_of(spans, record))
    found, notes = as_entities(found, texts, records[0], options)
    names, path = [record.name(_ID) for record in records], records[0].path
    if text_key is None:
        count = None if all(names) else len(records)
        names = names if count is None else list(map(str, range(count)))
        rows = [
            Row(name, *span[:3]) for name, spans in zip(names, found, strict=True) for span in spans
        ]
        return Standoff(path, rows, documents=count, notes=notes)
    collector = Collector(path)
    for number, (record, text, spans) in enumerate(zip(records, texts, found, strict=True), 1):
        collector.add(
            names[number - 1] or str(number), text or "", record.line, [s[:3] for s in spans]
        )
    collection = collector.finish()
    collection = replace(collection, notes=[*notes, *collection.notes])
    if all(name in record.fields for record in records for name in LAYOUT):
        pairs = [
            (r, Document(name or str(i), text))
            for i, (r, name, text) in enumerate(zip(records, names, texts, strict=True), 1)
            if text and text.strip()
        ]
        return replace(collection, corpus=_corpus(pairs))
    return collection


def _mentions(records: list[Record], options: ReadOptions) -> Standoff:
    """A record for each mention, with the id of its document."""
    documents: dict[str, list[Any]] = {}
    for record in records:
        if not (name := record.name((*_DOCUMENT, "id"))):
            raise record.error('this mention has no "document" id; add it.')
        documents.setdefault(name, []).extend(spans_of([record.fields], record))
    found, notes = as_entities(
        list(documents.values()), [None] * len(documents), records[0], options
    )
    rows = (
        [Row(name, *span[:3]) for span in spans]
        for name, spans in zip(documents, found, strict=True)
    )
    if options.role == "gold of a pair":
        raise no_pair(records[0].path)
    return Standoff(records[0].path, list(chain.from_iterable(rows)), notes=notes)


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
