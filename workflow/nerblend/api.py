"""Read, score and combine from Python. Results are pandas frames."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from nerblend.corpus import Column, Corpus, Flags, Spans
from nerblend.errors import InputError
from nerblend.evaluation.scoreboard import Match, scoreboard
from nerblend.formats.align import align, align_systems, locate, named_paths, typed_like
from nerblend.formats.conll import assemble, changes_of, no_words, starts_of
from nerblend.formats.labelled import Labelled, ReadOptions, Repair, TagScheme, has_words, report
from nerblend.formats.read import read_quietly, stem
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
) -> pd.DataFrame:
    """A file in any format as a row a token: `document`, `sentence`, `token` and its IOB2 `tag`.

    Formats that hold running text add `start` and `end`, in characters of the document.
    """
    options = ReadOptions(repair, scheme, label_column, token_column, _names(types))
    labelled = _reported(read_quietly(Path(path), options))
    return _frame(labelled.corpus, labelled.spans)


def tag_lists(frame: pd.DataFrame) -> list[list[str]]:
    """The tags of a frame from `read` or `combine`, as a list for each sentence."""
    tags = frame["tag"].tolist()
    return [tags[start:end] for start, end in pairwise(_sentence_starts(frame).tolist())]


def score(
    gold: Labels,
    predictions: Systems,
    *,
    match: Match = "exact",
    repair: Repair = "begin",
    scheme: TagScheme | None = None,
    types: Iterable[str] | None = None,
) -> pd.DataFrame:
    """Counts, and precision, recall and F in percent, for each system and type and for `all`.

    Labels are lists of tag lists, a path, or a frame from `read` or `combine`. `predictions` is
    one system's, or a dict of them by name. `match` says which boundaries the rates need.
    """
    if match not in get_args(Match):
        raise InputError(f"unknown match {match!r}; choose from {get_args(Match)}.")
    options = ReadOptions(repair, scheme, types=_names(types))
    reference = _reported(_labelled(gold, "gold", options))
    corpus, outputs = align_systems(_systems(predictions, options), reference, options)
    header, rows = scoreboard(corpus, reference.spans, outputs, match)
    return pd.DataFrame(rows, columns=list(header))


def combine(
    predictions: Systems,
    gold: Labels | Sequence[Sequence[str] | None] | None = None,
    *,
    tokens: Sentences | None = None,
    method: str = "span",
    repair: Repair = "begin",
    scheme: TagScheme | None = None,
    types: Iterable[str] | None = None,
) -> pd.DataFrame:
    """One labelling from two or more, as a frame like `read`'s with a `confidence` column.

    `gold` labels part of the text: a file or frame with some of the documents, or a list with
    tags or None for each sentence. `tokens` gives the words where the labels are only tag lists.
    """
    from nerblend.combiners.registry import create

    options = ReadOptions(repair, scheme, types=_names(types))
    systems = _systems(predictions, options)
    if len(systems) < 2:
        raise InputError("combining needs the outputs of two or more systems.")
    text = None if tokens is None else _text(tokens)
    corpus, outputs = align_systems(systems, text, options)
    known, spans = (None, None) if gold is None else _partial_gold(gold, corpus, options)
    if spans is not None:
        outputs = {name: typed_like(found, spans) for name, found in outputs.items()}
    combiner = create(method).fit(corpus, outputs, spans, known)
    found, confidence = combiner.predict_with_confidence(corpus, outputs)
    each_token = np.append(confidence, np.nan)[found.owners(len(corpus))]
    return _frame(corpus, found).assign(confidence=each_token)


def _names(types: Iterable[str] | None) -> tuple[str, ...] | None:
    return None if types is None else (types,) if isinstance(types, str) else tuple(types)


def _reported(labelled: Labelled) -> Labelled:
    report(labelled.all_notes)
    return labelled


def _systems(given: Any, options: ReadOptions) -> dict[str, Labelled]:
    if isinstance(given, str | os.PathLike):
        given = {stem(Path(given)): given}
    elif isinstance(given, pd.DataFrame):
        given = {"system": given}
    elif not isinstance(given, Mapping):
        given = list(given)
        if given and all(isinstance(x, os.PathLike) or _names_file(x) for x in given):
            given = named_paths(given)
        elif all(map(_is_system, given)):
            given = {f"system{number}": labels for number, labels in enumerate(given, 1)}
        else:
            given = {"system": given}
    if not given:
        raise InputError("there are no predictions.")
    return {str(name): _labelled(labels, str(name), options) for name, labels in given.items()}


def _names_file(value: Any) -> bool:
    """Whether an item of a list is a path, rather than a tag in a list that is not nested."""
    return isinstance(value, str) and (bool(Path(value).suffix) or Path(value).exists())


def _is_system(value: Any) -> bool:
    """Whether an item of a list is a whole output, rather than one sentence's tags."""
    if isinstance(value, pd.DataFrame | os.PathLike):
        return True
    first = next(iter(value), None) if isinstance(value, Iterable) else None
    return isinstance(first, Iterable) and not isinstance(first, str)


def _labelled(labels: Any, name: str, options: ReadOptions) -> Labelled:
    """In messages, `name` stands for a file, and a sentence's or a row's number for a line."""
    if isinstance(labels, str | os.PathLike):
        return read_quietly(Path(labels), options)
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


def _text(tokens: Sentences) -> Labelled:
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


def _partial_gold(gold: Any, corpus: Corpus, options: ReadOptions) -> tuple[Flags, Spans]:
    if isinstance(gold, str | os.PathLike | pd.DataFrame):
        return locate(_reported(_labelled(gold, "gold", options)), corpus, options)
    rows = [tags for tags in gold if tags is None or len(tags)]
    lengths = np.diff(corpus.sentence_starts).tolist()
    if len(rows) != len(lengths):
        cause = f"{len(rows):,} sentences, but the predictions have {len(lengths):,}."
        raise InputError(f"{cause} Give None for each sentence that has no labels.", "gold")
    filled = [["O"] * n if tags is None else tags for tags, n in zip(rows, lengths, strict=True)]
    reference = Labelled(corpus, Spans.of([]), Path("the predictions"))
    spans, notes = align(_labelled(filled, "gold", options), reference, options)
    report(notes)
    return np.repeat([tags is not None for tags in rows], lengths), spans


def _frame(corpus: Corpus, spans: Spans) -> pd.DataFrame:
    columns: dict[str, Any] = {
        "document": Column(corpus.document_ids, corpus.document_of).strings(),
        "sentence": corpus.sentence_of,
    }
    if has_words(corpus):
        columns["token"] = corpus.words.strings()
    if corpus.offsets is not None:
        columns["start"], columns["end"] = corpus.offsets.T
    return pd.DataFrame(columns | {"tag": iob2_tags(spans, len(corpus)).strings()})
