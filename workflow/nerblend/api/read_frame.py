"""Labels from a data frame with a row for each token, or for each entity."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from nerblend.api.exact_mentions import exact_mentions
from nerblend.corpus import Column, Integers
from nerblend.errors import InputError
from nerblend.formats.conll import assemble, changes_of, no_words, with_blank_words
from nerblend.formats.json.records import as_id
from nerblend.formats.label_sets import LabelSet, choose, not_found, role_of
from nerblend.formats.labelled import Note
from nerblend.formats.options import ReadOptions
from nerblend.formats.parse import Content
from nerblend.formats.tags import from_tags, is_tag
from nerblend.formats.text_tables import lists_mentions, mentions_of


def from_frame(frame: pd.DataFrame, name: str, options: ReadOptions) -> Content:
    """In messages, a row's number from 1 stands for a line."""
    path, header = Path(name), list(map(str, frame.columns))
    if "tag" not in header and lists_mentions(header, _cells(frame.head(100))):
        return mentions_of(header, list(enumerate(_cells(frame), 1)), path)
    lines = np.flatnonzero(frame.notna().any(axis=1)) + 1
    frame = frame.iloc[lines - 1]
    if not len(frame):
        raise InputError("there are no tokens.", name)
    tags = _strings(frame[_label_column(frame, path, options)], path, lines)
    notes: list[Note] = []
    words = no_words(len(tags))
    if "token" in header:
        words, notes = with_blank_words(_strings(frame["token"], path, lines), path, lines)
    starts, documents = sentence_starts(frame), {}
    if "document" in header:
        ids = _ids(frame["document"])
        documents = {i: ids.values[ids.ids[i]] for i in np.flatnonzero(changes_of(ids)).tolist()}
    corpus = assemble(words, starts, documents)
    if exact := exact_mentions(frame, corpus, tags):
        return exact
    labelled = from_tags(corpus, tags, path, lines, options)
    return replace(labelled, notes=notes, has_documents=0 < len(documents) < len(starts) - 1)


def _cells(frame: pd.DataFrame) -> list[list[str]]:
    columns = [_ids(column).strings() for _, column in frame.items()]
    return list(map(list, zip(*columns, strict=True)))


def _label_column(frame: pd.DataFrame, path: Path, options: ReadOptions) -> str:
    names = [name for name in frame.columns if isinstance(name, str)]
    if isinstance(options.label_column, str):
        if options.label_column not in names:
            raise not_found(options.label_column, names, path, 1)
        names = [options.label_column]
    else:
        named = [n for n in names if role_of(n) != "other" and is_tag(str(frame[n].iloc[0]))]
        names = [name for name in names if name == "tag"] + named
    if not names or "sentence" not in frame.columns:
        raise InputError(
            'a frame needs the columns "sentence" and "tag", '
            'or "document", "start", "end" and "type".',
            path,
        )
    return choose([LabelSet(name, name) for name in names], options, path, 1)[0].name


def _strings(column: pd.Series, path: Path, lines: Integers) -> Column:
    if (missing := column.isna().to_numpy()).any():
        raise InputError(
            f'this row has no "{column.name}". pandas reads words such as NA and null as missing, '
            "unless it is given keep_default_na=False.",
            path,
            int(lines[missing.argmax()]),
        )
    return Column.of(column.astype(str).tolist())


def _ids(column: pd.Series) -> Column:
    """A missing value becomes an empty string."""
    ids, values = pd.factorize(column)
    return Column((*map(as_id, values), ""), np.where(ids < 0, len(values), ids)).map(str)


def sentence_starts(frame: pd.DataFrame) -> Integers:
    """An empty cell repeats the one above, as in a file."""
    starts = np.zeros(len(frame) + 1, bool)
    starts[[0, -1]] = True
    for name in ("document", "sentence"):
        if name in frame.columns:
            starts[:-1] |= changes_of(_ids(frame[name]))
    return np.flatnonzero(starts)
