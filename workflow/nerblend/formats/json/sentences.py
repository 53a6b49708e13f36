"""Records that each hold a sentence's tokens and tags."""

from dataclasses import replace
from typing import Any

import numpy as np

from nerblend.corpus import Column
from nerblend.formats.class_names import names_in
from nerblend.formats.conll import assemble, no_words, starts_of, with_blank_words
from nerblend.formats.json.keys import CLASS_NAMES, DOCUMENT
from nerblend.formats.json.records import Record
from nerblend.formats.labelled import Labelled, Note
from nerblend.formats.limits import quoted
from nerblend.formats.options import ReadOptions
from nerblend.formats.tags import from_tags


def read_sentences(
    records: list[Record], token_key: str | None, tag_key: str | None, options: ReadOptions
) -> Labelled:
    """With no `tag_key`, every tag is O."""
    words: list[str] = []
    tags: list[Any] = []
    documents: dict[int, str] = {}
    lengths, previous = [], ""
    for record in records:
        tokens = _list(record, token_key, {str}) if token_key else []
        labels = _list(record, tag_key, {str, int}) if tag_key else ["O"] * len(tokens)
        if token_key and len(tokens) != len(labels):
            cause = f"{len(tokens)} tokens but {len(labels)} tags; give one tag a token."
            raise record.error(cause)
        name = record.name(DOCUMENT)
        if labels and name and (name != previous or record.fields.get("sentence") == 0):
            documents[len(tags)] = previous = name
        words += tokens
        tags += labels
        lengths.append(len(labels))
    if not tags:
        raise records[0].error("there are no tokens in this file; is it the right one?")
    path, lines = records[0].path, np.repeat([record.line for record in records], lengths)
    notes: list[Note] = []
    column = no_words(len(tags))
    if token_key:
        column, notes = with_blank_words(Column.of(words), path, lines)
    names = _class_names(records, lengths) if options.label_names is None else {}
    named = Column.of(tags).map(lambda tag: names.get(str(tag), str(tag)))
    corpus = assemble(column, starts_of(lengths), documents)
    labelled = from_tags(corpus, named, path, lines, options)
    return replace(labelled, notes=notes, has_documents=bool(documents))


def _list(record: Record, key: str, kinds: set[type]) -> list[Any]:
    values = record.fields.get(key)
    if not isinstance(values, list):
        raise record.error(f"this record has no list called {quoted(key)}.")
    if not set(map(type, values)) <= kinds:
        raise record.error(f"each item of {quoted(key)} must be a string.")
    return values


def _class_names(records: list[Record], lengths: list[int]) -> dict[str, str]:
    """Names that the records give for their class numbers, unless those may be a tag a token."""
    given = [
        (names, size)
        for r, size in zip(records, lengths, strict=True)
        if (names := r.get(CLASS_NAMES))
    ]
    if not given or any(names != given[0][0] for names, _ in given):
        return {}
    if all(isinstance(names, list) and len(names) == size for names, size in given):
        return {}
    return names_in(given[0][0]) or {}
