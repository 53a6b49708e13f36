"""Weak-supervision sets, as CHMM and WRENCH keep them: tokens, gold, and each rule's spans.

The rules' names are under `lf` in the meta.json beside the file.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from nerblend.corpus import Column, Corpus
from nerblend.errors import InputError
from nerblend.files import read_text
from nerblend.formats.documents import Collection, Document, Mention
from nerblend.formats.json.records import Record
from nerblend.formats.limits import check_types, quoted
from nerblend.formats.options import ReadOptions


def is_rule_set(record: Record) -> bool:
    example = next(iter(record.fields.values()), None)
    return isinstance(example, dict) and "weak_labels" in example


def parse_rule_set(record: Record, options: ReadOptions, annotations: bool) -> Collection:
    """The gold, or the output of `options.rule`. Each example is a document of one sentence."""
    rule = None if options.rule is None or not annotations else _number(options.rule, record.path)
    if annotations and rule is None and options.role == "prediction":
        cause = f"say which rule's output to read, as in {record.path}::rule=NAME"
        raise record.error(f"{cause}; meta.json lists their names.")
    words: list[str] = []
    documents, starts, offsets = [], [0], []
    for name, example in record.fields.items():
        try:
            tokens = example["data"]["text"]
            if not isinstance(tokens, list) or not all(tokens):
                raise TypeError
            text, edges = " ".join(tokens), _edges(tokens)
            spans = []
            if annotations:
                spans = example["label"] if rule is None else example["weak_labels"][rule]
            mentions = tuple(_mention(span, edges) for span in spans)
        except (TypeError, LookupError, ValueError) as error:
            raise record.error(
                f'example {quoted(name)} needs a list of tokens in "data.text", and spans of them '
                'such as [0, 2, "Disease"] in "label" and, for each rule, in "weak_labels".'
            ) from error
        if tokens:
            documents.append(Document(name, text, mentions))
            words += tokens
            starts.append(len(words))
            offsets.append(edges)
    if not words:
        raise record.error("there are no tokens in this file; is it the right one?")
    check_types({m.type for d in documents for m in d.mentions}, record.path)
    ids, texts = tuple(d.id for d in documents), tuple(d.text for d in documents)
    bounds = np.array(starts)
    corpus = Corpus(Column.of(words), bounds, bounds, ids, texts, np.concatenate(offsets))
    return Collection(documents, corpus=corpus)


def _edges(tokens: list[str]) -> np.ndarray:
    lengths = np.fromiter(map(len, tokens), np.int32, len(tokens))
    ends = np.cumsum(lengths + 1, dtype=np.int32) - 1
    return np.stack([ends - lengths, ends], 1)


def _mention(span: Any, edges: np.ndarray) -> Mention:
    start, end, name = span
    if not (isinstance(name, str) and 0 <= start < end <= len(edges)):
        raise ValueError(span)
    return Mention.of([(int(edges[start, 0]), int(edges[end - 1, 1]))], name)


def _number(rule: str, path: Path) -> int:
    meta = path.with_name("meta.json")
    try:
        names = list(map(str, json.loads(read_text(meta))["lf"]))
    except (FileNotFoundError, ValueError, LookupError, TypeError, RecursionError) as error:
        cause = 'the rules\' names must be listed under "lf" in a meta.json beside this file.'
        raise InputError(cause, path) from error
    if rule not in names:
        cause = f"no rule is called {quoted(rule)}; choose from {', '.join(map(quoted, names))}."
        raise InputError(cause, meta)
    return names.index(rule)
