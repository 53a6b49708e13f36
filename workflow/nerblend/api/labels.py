"""Labels from Python: paths, tag lists and frames."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nerblend.corpus import Column, Corpus, Spans
from nerblend.errors import InputError
from nerblend.formats.conll import assemble, changes_of, no_words, starts_of
from nerblend.formats.labelled import Labelled, ReadOptions, Repair, TagScheme, has_words, report
from nerblend.formats.options import InputFormat
from nerblend.formats.read import read_quietly
from nerblend.formats.source import Source, named_sources, stem
from nerblend.formats.tags import from_tags, iob2_tags

Sentences = Sequence[Sequence[str]]
Labels = str | os.PathLike[str] | Sentences | pd.DataFrame
Systems = Labels | Mapping[str, Labels] | Sequence[Labels]


def read(
    path: str | os.PathLike[str],
    *,
    repair: Repair = "begin",
    scheme: TagScheme | None = None,
    types: Iterable[str] | None = None,
    label_column: int | None = None,
    token_column: int | None = None,
    map: Mapping[str, str] | None = None,
    format: InputFormat | None = None,
) -> pd.DataFrame:
    """A file in any format as a row a token: `document`, `sentence`, `token` and its IOB2 `tag`.

    Formats that hold running text add `start` and `end`, in characters of the document.
    """
    options = ReadOptions.of(
        repair=repair,
        scheme=scheme,
        label_column=label_column,
        token_column=token_column,
        types=type_names(types),
        map=map,
        format=format,
    )
    labelled = reported(read_quietly(path, options))
    return token_frame(labelled.corpus, labelled.spans)


def tag_lists(frame: pd.DataFrame) -> list[list[str]]:
    """The tags of a frame from `read` or `combine`, as a list for each sentence."""
    tags = frame["tag"].tolist()
    return [tags[start:end] for start, end in pairwise(_sentence_starts(frame).tolist())]


def type_names(types: Iterable[str] | None) -> tuple[str, ...] | None:
    return None if types is None else (types,) if isinstance(types, str) else tuple(types)


def reported(labelled: Labelled) -> Labelled:
    report(labelled.all_notes)
    return labelled


def as_systems(given: Any, options: ReadOptions) -> dict[str, Labelled]:
    if isinstance(given, str | os.PathLike):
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
    return {
        str(name): as_labels(labels, str(name), options.as_role("prediction"))
        for name, labels in given.items()
    }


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
    return isinstance(first, Iterable) and not isinstance(first, str)


def as_labels(labels: Any, name: str, options: ReadOptions) -> Labelled:
    """In messages, `name` stands for a file, and a sentence's or a row's number for a line."""
    if isinstance(labels, str | os.PathLike | Source):
        return read_quietly(labels, options)
    if isinstance(labels, pd.DataFrame):
        return _from_frame(labels, name, options)
    tags, lengths = _flattened(labels, name)
    corpus = assemble(no_words(len(tags)), starts_of(lengths), {})
    lines = np.repeat(np.arange(1, len(lengths) + 1), lengths)
    labelled = from_tags(corpus, tags, Path(name), lines, options)
    return replace(labelled, has_documents=False)


def _flattened(sentences: Any, name: str) -> tuple[Column, list[int]]:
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
    if is_flat or not all(isinstance(value, str) for value in strings.values):
        raise InputError('needs a list of strings for each sentence, like [["B-gene", "O"]].', name)
    if not len(strings):
        raise InputError("there are no tokens.", name)
    return Column(tuple(map(str, strings.values)), strings.ids), lengths


def as_text(tokens: Sentences) -> Labelled:
    words, lengths = _flattened(tokens, "tokens")
    corpus = assemble(words, starts_of(lengths), {})
    return Labelled(corpus, Spans.of([]), Path("tokens"), has_documents=False)


def _from_frame(frame: pd.DataFrame, name: str, options: ReadOptions) -> Labelled:
    if not {"sentence", "tag"} <= set(frame.columns):
        raise InputError('a frame needs the columns "sentence" and "tag".', name)
    tags = _flattened([frame["tag"].tolist()], name)[0]
    has_tokens = "token" in frame.columns
    words = _flattened([frame["token"].tolist()], name)[0] if has_tokens else no_words(len(tags))
    starts, documents = _sentence_starts(frame), {}
    if "document" in frame.columns:
        ids = Column.of(frame["document"].tolist()).map(str)
        documents = {i: ids.values[ids.ids[i]] for i in np.flatnonzero(changes_of(ids)).tolist()}
    corpus = assemble(words, starts, documents)
    labelled = from_tags(corpus, tags, Path(name), np.arange(1, len(tags) + 1), options)
    has_documents = 0 < len(documents) < len(starts) - 1
    return replace(labelled, has_documents=has_documents)


def _sentence_starts(frame: pd.DataFrame) -> np.ndarray:
    keys = frame[[name for name in ("document", "sentence") if name in frame.columns]]
    return np.append(np.flatnonzero((keys != keys.shift()).any(axis=1)), len(frame))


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
