"""Labels from Python: paths, tag lists and frames."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nerblend.api.exact_mentions import with_exact_mentions
from nerblend.api.frames import Rows, entity_frame, wants_entities
from nerblend.api.read_frame import from_frame, sentence_starts
from nerblend.corpus import Column, Corpus, Spans
from nerblend.errors import InputError
from nerblend.formats.conll import assemble, no_words, starts_of
from nerblend.formats.json.parse import from_records, records_of
from nerblend.formats.labelled import Labelled, ReadOptions, Repair, TagScheme, has_words, report
from nerblend.formats.options import InputFormat
from nerblend.formats.parse import Content
from nerblend.formats.read import finished, read_all, read_quietly
from nerblend.formats.source import Source, named_sources, stem
from nerblend.formats.tags import from_tags, iob2_tags

Sentences = Sequence[Sequence[str]]
File = str | os.PathLike | Source
Labels = str | os.PathLike[str] | Source | Sentences | pd.DataFrame
Systems = Labels | Mapping[str, Labels] | Sequence[Labels]


def read(
    path: str | os.PathLike[str],
    *,
    rows: Rows = "tokens",
    repair: Repair = "begin",
    scheme: TagScheme | None = None,
    types: Iterable[str] | None = None,
    label_column: int | str | None = None,
    token_column: int | str | None = None,
    map: Mapping[str, str] | None = None,
    format: InputFormat | None = None,
    label_names: Sequence[str] | None = None,
) -> pd.DataFrame:
    """A file in any format as a row a token: `document`, `sentence`, `token` and its IOB2 `tag`.

    Formats that hold running text add `start` and `end`, in characters of the document, and a
    column `mentions` if the tags cannot express them all. With `rows="entities"` it is a frame
    like that of `Model.tag`.
    """
    options = ReadOptions.of(
        repair=repair,
        scheme=scheme,
        label_column=label_column,
        token_column=token_column,
        types=type_names(types),
        map=map,
        format=format,
        label_names=label_names,
    )
    labelled = read_quietly(path, options)
    if wants_entities(rows):
        report(labelled.mention_notes)
        return entity_frame(labelled.corpus, labelled.mentions).drop(columns="confidence")
    return with_exact_mentions(token_frame(reported(labelled).corpus, labelled.spans), labelled)


def tag_lists(frame: pd.DataFrame) -> list[list[str]]:
    """The tags of a frame from `read` or `combine`, as a list for each sentence."""
    tags = frame["tag"].tolist()
    return [tags[start:end] for start, end in pairwise(sentence_starts(frame).tolist())]


def type_names(types: Iterable[str] | None) -> tuple[str, ...] | None:
    return None if types is None else (types,) if isinstance(types, str) else tuple(types)


def reported(labelled: Labelled) -> Labelled:
    report(labelled.all_notes)
    return labelled


def as_systems(
    given: Any, options: ReadOptions, gold: Labelled | None = None
) -> dict[str, Labelled]:
    if isinstance(given, File):
        given = {stem(Source.of(given).path): given}
    elif isinstance(given, pd.DataFrame):
        given = {"system": given}
    elif not isinstance(given, Mapping):
        given = list(given)
        if given and all(isinstance(x, os.PathLike) or _names_file(x) for x in given):
            given = named_sources(given)
        elif all(map(_is_system, given)):
            given = {f"system{number}": labels for number, labels in enumerate(given, 1)}
        else:
            given = {"system": given}
    if not given:
        raise InputError("there are no predictions.")
    role = options.as_role("prediction")
    sources = {
        str(name): labels if isinstance(labels, File) else _parsed(labels, str(name), role)
        for name, labels in given.items()
    }
    return read_all(sources, options, gold)


def as_corpora(given: Any, options: ReadOptions) -> list[Labelled]:
    """From one corpus, or from a list of files and frames."""
    is_several = isinstance(given, list | tuple) and all(
        isinstance(each, File | pd.DataFrame) for each in given
    )
    return [as_labels(each, "corpus", options) for each in (given if is_several else [given])]


def _names_file(value: Any) -> bool:
    """Whether an item of a list is a path, rather than a tag in a list that is not nested."""
    return isinstance(value, str) and (
        bool((path := Source.of(value).path).suffix) or path.exists()
    )


def _is_system(value: Any) -> bool:
    """Whether an item of a list is a whole output, rather than one sentence's tags."""
    if isinstance(value, pd.DataFrame | os.PathLike):
        return True
    first = next(iter(value), None) if isinstance(value, Iterable) else None
    return isinstance(first, Iterable) and not isinstance(first, str | dict)


def as_labels(labels: Any, name: str, options: ReadOptions) -> Labelled:
    """In messages, `name` stands for a file, and a sentence's or a row's number for a line."""
    if isinstance(labels, File):
        return read_quietly(labels, options)
    return finished(_parsed(labels, name, options), Path(name), options)


def _parsed(labels: Any, name: str, options: ReadOptions) -> Content:
    if isinstance(labels, pd.DataFrame):
        return from_frame(labels, name, options)
    if isinstance(labels, list) and _holds_dicts(labels):
        records = [r for i, item in enumerate(labels, 1) for r in records_of(item, i, Path(name))]
        return from_records(records, options, annotations=True)
    tags, lengths = _flattened(labels, name, numbers=options.label_names is not None)
    corpus = assemble(no_words(len(tags)), starts_of(lengths), {})
    lines = np.repeat(np.arange(1, len(lengths) + 1), lengths)
    labelled = from_tags(corpus, tags, Path(name), lines, options)
    return replace(labelled, has_documents=False)


def _holds_dicts(items: list[Any]) -> bool:
    """Whether these are records, or lists of entities as a Hugging Face pipeline gives them."""
    first = next((item for item in items if not isinstance(item, list) or item), None)
    return isinstance(first[0] if isinstance(first, list) else first, dict)


def _flattened(sentences: Any, name: str, numbers: bool = False) -> tuple[Column, list[int]]:
    """Every string, and the length of each sentence."""
    try:
        sentences = list(sentences)
        is_flat = any(issubclass(kind, str) for kind in set(map(type, sentences)))
        lengths = list(map(len, sentences))
        flat: list[str] = []
        for sentence in sentences:
            flat.extend(sentence)
        strings = Column.of(flat)
    except TypeError as error:
        raise InputError(f"needs a list of strings for each sentence ({error}).", name) from error
    kinds = (str, Integral) if numbers else str
    if is_flat or not all(isinstance(value, kinds) for value in strings.values):
        raise InputError('needs a list of strings for each sentence, like [["B-gene", "O"]].', name)
    if not len(strings):
        raise InputError("there are no tokens.", name)
    return Column(tuple(map(str, strings.values)), strings.ids), lengths


def as_text(tokens: Sentences) -> Labelled:
    words, lengths = _flattened(tokens, "tokens")
    corpus = assemble(words, starts_of(lengths), {})
    return Labelled(corpus, Spans.of([]), Path("tokens"), has_documents=False)


def token_frame(corpus: Corpus, spans: Spans) -> pd.DataFrame:
    columns: dict[str, Any] = {
        "document": Column(corpus.document_ids, corpus.document_of).strings(),
        "sentence": corpus.sentence_of,
    }
    if has_words(corpus):
        columns["token"] = corpus.words.strings()
    if corpus.offsets is not None:
        columns["start"], columns["end"] = corpus.offsets.T
    return pd.DataFrame(columns | {"tag": iob2_tags(spans, len(corpus)).strings()})
