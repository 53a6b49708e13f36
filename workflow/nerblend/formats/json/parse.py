"""Find a JSON file's records, and hand them to the reader of their kind."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from nerblend.errors import InputError
from nerblend.formats.documents import Collection
from nerblend.formats.json import label_studio
from nerblend.formats.json.bioc import is_bioc, parse_bioc_json
from nerblend.formats.json.keys import ID, SPANS, TOKENS, Keys
from nerblend.formats.json.records import Record, plain_keys, values_of
from nerblend.formats.json.rules import is_rule_set, parse_rule_set
from nerblend.formats.json.sentences import read_sentences
from nerblend.formats.json.spans import is_span
from nerblend.formats.json.texts import read_mentions, read_span_lists, read_texts
from nerblend.formats.label_sets import no_pair
from nerblend.formats.labelled import Labelled, Note, log
from nerblend.formats.limits import quoted
from nerblend.formats.options import ReadOptions
from nerblend.formats.standoff import Standoff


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
    return from_records(records, options, annotations)


def _is_mention(value: Any) -> bool:
    if not isinstance(value, dict) or not is_span(value):
        return False
    return not any(isinstance(value.get(key), list) for key in (*SPANS, *TOKENS))


def _is_one_record(items: list[Any]) -> bool:
    """Whether an array is one sentence's tags, one text's entities, or spaCy's pair of the two."""
    return (
        all(isinstance(item, str | int) for item in items)
        or [type(item) for item in items] == [str, dict]
        or all(_is_mention(item) and not plain_keys(item).keys() & ID for item in items)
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
    if (
        "classes" in fields
        and isinstance(pairs := fields.get("annotations"), list)
        and "text" not in fields
    ):
        for pair in filter(None, pairs):  # NER Annotator's export of spaCy's pairs
            yield from records_of(pair, line, path)
        return
    rows = fields.get("text", fields.get("tokens"))
    if isinstance(rows, dict) and all(isinstance(column, dict) for column in fields.values()):
        for row in rows:  # pandas writes a column at a time
            yield Record({key: column.get(row) for key, column in fields.items()}, path, line)
        return
    if isinstance(fields.get("spans"), dict):  # spaCy's groups of spans
        fields |= plain_keys({f"spans.{key}": group for key, group in fields.pop("spans").items()})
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
    notes: list[Note] = []
    if label_studio.is_export(records):
        records, notes = label_studio.plain_records(records, options, annotations)
        options = replace(options, role="other", label_column=None)
    content = _by_kind(_accepted(records), options, annotations)
    return replace(content, notes=[*notes, *content.notes])


def _by_kind(
    records: list[Record], options: ReadOptions, annotations: bool
) -> Labelled | Collection | Standoff:
    if _is_mention(records[0].fields):
        if options.role == "gold of a pair":
            raise no_pair(records[0].path)
        return read_mentions(records, options)
    keys = Keys(records)
    if (
        not annotations
        and keys.tokens
        and (not keys.text or any(map(keys.holds_tags, keys.shapes)))
    ):
        return read_sentences(records, keys.tokens, None, options)
    if not annotations and keys.text:
        return read_texts(records, keys.text, None, options)
    key = keys.labels(options)
    if keys.holds_tags(key):
        return read_sentences(records, keys.tokens, key, options)
    if keys.text:
        return read_texts(records, keys.text, key, options)
    if keys.tokens and keys.examples[key]:
        cause = f'the spans in {quoted(key)} need a "text"; add it, or give a tag for each token.'
        raise records[0].error(cause)
    if keys.tokens:
        return read_sentences(records, keys.tokens, key, options)
    return read_span_lists(records, key, options)
