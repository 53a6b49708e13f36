"""A span in JSON, under the keys that annotation tools and taggers give it."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from nerblend.corpus import Column
from nerblend.formats.documents import Mention
from nerblend.formats.json.records import Fields, Record, first, plain_keys, whole
from nerblend.formats.labelled import Note
from nerblend.formats.limits import quoted
from nerblend.formats.options import ReadOptions
from nerblend.formats.tags import decode, is_plain_tag, named_classes

START = ("start", "start_offset", "start_char", "start_pos", "begin")
END = ("end", "end_offset", "end_char", "end_pos")
TYPE = ("label", "type", "entity_group", "entity_type", "tag", "labels", "obj", "entity")

_PIECE_MARKS = re.compile(r"^(##|[Ġ▁])")


class Span(NamedTuple):
    """`word` and `number` are a Hugging Face pipeline's spelling and number of a word piece."""

    mention: Mention
    quote: str | None
    line: int
    word: str | None = None
    number: int | None = None
    is_piece: bool = False


def is_span(value: Any) -> bool:
    if isinstance(value, dict):
        return first(_flattened(value), START) is not None
    return isinstance(value, list) and len(value) > 1 and not isinstance(value[0], list | dict)


def _flattened(span: Fields) -> Fields:
    """PubAnnotation has the offsets under `span`."""
    fields = plain_keys(span)
    return fields | fields["span"] if isinstance(fields.get("span"), dict) else fields


def spans_of(values: Sequence[Any], record: Record) -> list[Span]:
    return [span for value in values for span in _spans(value, record)]


def _spans(value: Any, record: Record) -> list[Span]:
    """One for each of the span's types."""
    fields = _flattened(value) if isinstance(value, dict) else {}
    if isinstance(value, list):
        fields = dict(zip(("start", "end", "type"), value, strict=False))
    try:
        edges = fields.get("parts") or [(first(fields, START), first(fields, END))]
        parts = [(whole(start), whole(end)) for start, end in edges]
        names = _types(fields)
    except (TypeError, ValueError) as error:
        shown = quoted(json.dumps(value, ensure_ascii=False, default=str))
        cause = f'the span {shown} needs whole numbers "start" and "end", and a "label" string.'
        raise record.error(cause) from error
    if fields.get("answer") in ("reject", "ignore"):
        return []
    quote, word, index = fields.get("text"), fields.get("word"), fields.get("index")
    return [
        Span(
            Mention.of(parts, name, str(fields.get("identifier") or "")),
            quote if isinstance(quote, str) else None,
            record.line,
            word if isinstance(word, str) else None,
            index if isinstance(index, int) else None,
            is_piece=(fields.get("entity") == name and ("word" in fields or is_plain_tag(name)))
            or (name.startswith("LABEL_") and "word" in fields),
        )
        for name in names
    ]


def _types(fields: Fields) -> list[str]:
    """Label Studio gives a list of names, and Flair a list of `value`s."""
    given = first(fields, TYPE)
    if given is None and len(fields) <= 2 + ("text" in fields):
        return [""]
    names = given if isinstance(given, list) else [given]
    names = [name.get("value") if isinstance(name, dict) else name for name in names]
    if not names or not all(isinstance(name, str) for name in names):
        raise TypeError
    return names


def as_entities(
    documents: list[list[Span]], texts: Sequence[str | None], record: Record, options: ReadOptions
) -> tuple[list[list[Span]], list[Note]]:
    """Each document's entities. Spans that label a token each, as B- and I- do, are joined."""
    documents = [
        [_trimmed(span, text) for span in spans]
        for spans, text in zip(documents, texts, strict=True)
    ]
    labels = {span.mention.type for spans in documents for span in spans}
    prefixed = all(map(is_plain_tag, labels)) and (
        sum(name[:2] in ("B-", "I-") for name in labels) > 1
        or len({name[2:] for name in labels}) < len(labels)
    )
    if prefixed or (labels and all(span.is_piece for spans in documents for span in spans)):
        return _joined(documents, texts, record, options)
    return [
        [s for s in spans if s.mention.type != "O" or s.word is None] for spans in documents
    ], []


def _trimmed(span: Span, text: str | None) -> Span:
    """Some of Hugging Face's tokenisers count the space before a word as part of it."""
    if span.word is None:
        return span
    word = _PIECE_MARKS.sub("", span.word).strip()
    start, end = span.mention.start, span.mention.end
    if text is None:
        start += span.word[:1] in " Ġ▁" and end - start == len(word) + 1
    else:
        start += len(text[start:end]) - len(text[start:end].lstrip() or text[start:end])
        if _may_spell(word, text[start:end]):
            word = text[start:end]
    return span._replace(mention=replace(span.mention, start=start), quote=span.quote or word)


def _may_spell(word: str, actual: str) -> bool:
    """Tokenisers change case and spacing, and do anything at all to other scripts."""
    is_same = "".join(word.lower().split()) == "".join(actual.lower().split())
    return is_same or not (word + actual).isascii() or "unk" in word.lower()


def _joined(
    documents: list[list[Span]], texts: Sequence[str | None], record: Record, options: ReadOptions
) -> tuple[list[list[Span]], list[Note]]:
    """The pieces are decoded like a column of labels, with a break wherever one is missing."""
    pieces: list[Span] = []
    owners, starts = [], []
    for number, (spans, text) in enumerate(zip(documents, texts, strict=True)):
        for place, span in enumerate(sorted(spans, key=lambda span: span.mention.start)):
            if not (place and _follows(pieces[-1], span, text)):
                starts.append(len(pieces))
            pieces.append(span)
            owners.append(number)
    lines = np.array([piece.line for piece in pieces])
    given = named_classes(Column.of([p.mention.type for p in pieces]), options)
    if not any(
        is_plain_tag(tag) and tag != "O" for tag in given.values
    ):  # a model without prefixes
        options = replace(options, scheme="io")
    tags, notes = given.strings(), []
    opening = set(starts)
    for i, piece in enumerate(pieces):
        is_inner = i not in opening and (piece.word or "").startswith("##")
        if is_inner and tags[i].startswith("B-") and tags[i][2:] == tags[i - 1][2:]:
            tags[i] = f"I-{tags[i][2:]}"
            kind = "B- labels inside a word, read as I-"
            notes.append(Note(kind, quoted(piece.word or ""), record.path, piece.line))
    options = replace(options, map=(), types=None, label_names=None)
    found, repairs = decode(
        Column.of(tags), np.array([*starts, len(tags)]), options, record.path, lines
    )
    entities: list[list[Span]] = [[] for _ in documents]
    for start, end, name in found.triples():
        parts = pieces[start:end]
        mention = Mention(parts[0].mention.start, parts[-1].mention.end, name)
        entities[owners[start]].append(Span(mention, _quote(parts), parts[0].line))
    return entities, [*notes, *repairs]


def _follows(before: Span, span: Span, text: str | None) -> bool:
    """Whether no token lies between them."""
    if before.number is not None and span.number is not None:
        return span.number == before.number + 1
    if text is None:
        return span.mention.start - before.mention.end <= 1
    return not text[before.mention.end : span.mention.start].strip()


def _quote(parts: Sequence[Span]) -> str | None:
    if any(part.quote is None for part in parts):
        return None
    ends = [parts[0].mention.start, *(part.mention.end for part in parts)]
    return "".join(
        " " * (p.mention.start > end) + str(p.quote) for p, end in zip(parts, ends, strict=False)
    )
