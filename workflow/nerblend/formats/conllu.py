"""CoNLL-U: tokens with lemmas, parts of speech and dependencies."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nerblend.corpus import Column, Corpus, Spans, Syntax
from nerblend.errors import InputError
from nerblend.files import read_text, write_text
from nerblend.formats.conll import assemble, marks_documents
from nerblend.formats.documents import one_line
from nerblend.formats.labelled import DEFAULTS, Labelled, ReadOptions
from nerblend.formats.limits import MAX_DOCUMENT_LINE, quoted, split_lines
from nerblend.formats.tags import from_tags, iob2_tags, is_tag

_FORM, _LEMMA, _UPOS, _XPOS, _HEAD, _RELATION, _MISC = 1, 2, 3, 4, 6, 7, 9
_WIDTH = 10
_BATCH_LINES = 50_000
_NEWDOC = re.compile(r"#\s*newdoc\b(?:[ _]id\s*=\s*(.*))?")
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+\t")  # a multiword token or an empty node
_LABEL = re.compile(r"(?:^|\|)(?:ner?|name)=([^|]+)", re.IGNORECASE)


def read_conllu(path: Path) -> Corpus:
    """`syntax.pos` is the fine tag (XPOS), or UPOS where there is none."""
    return parse_conllu(read_text(path), path, DEFAULTS, annotations=False).corpus


def parse_conllu(text: str, path: Path, options: ReadOptions, annotations: bool = True) -> Labelled:
    """Labels are in the last column, alone or as `NER=B-gene`."""
    rows: list[str] = []
    numbers, starts = [], {0}
    documents: dict[int, str] = {}
    for number, line in enumerate(split_lines(text, path, MAX_DOCUMENT_LINE), 1):
        if line.count("\t") == _WIDTH - 1 and line.partition("\t")[0].isdecimal():
            rows.append(line)
            numbers.append(number)
        elif not line.strip():
            starts.add(len(rows))
        elif marker := _NEWDOC.match(line):
            starts.add(len(rows))
            documents[len(rows)] = (marker[1] or "").strip()
        elif not line.startswith("#") and not _NOT_A_WORD.match(line):
            cause = (
                f"{quoted(line)} is not CoNLL-U, which has a number and 9 more columns, by tabs."
            )
            raise InputError(cause, path, number)
    if not rows:
        raise InputError("there are no tokens in this file; is it the right one?", path, 1)
    documents.pop(len(rows), None)
    lines, columns = np.array(numbers), _columns(rows)
    corpus = assemble(columns[_FORM], np.array(sorted({*starts, len(rows)})), documents)
    corpus = replace(corpus, syntax=_syntax(columns, corpus, path, numbers))
    if not annotations:
        return Labelled(corpus, Spans.of([]), path, lines=lines, has_documents=bool(documents))
    tags = columns[_MISC].map(_label)
    if tags.values == ("",):
        raise InputError("no token has a label such as NER=B-gene in its last column.", path, 1)
    labelled = from_tags(corpus, tags.map(lambda tag: tag or "O"), path, lines, options)
    return replace(labelled, has_documents=bool(documents))


def _label(misc: str) -> str:
    match = _LABEL.search(misc)
    return match[1].strip() if match else misc.strip() if is_tag(misc.strip()) else ""


def _columns(rows: list[str]) -> dict[int, Column]:
    wanted = (0, _FORM, _LEMMA, _UPOS, _XPOS, _HEAD, _RELATION, _MISC)
    batches = []
    for first in range(0, len(rows), _BATCH_LINES):
        cells = "\t".join(rows[first : first + _BATCH_LINES]).split("\t")
        batches.append({number: Column.of(cells[number::_WIDTH]) for number in wanted})
    return {number: Column.concatenate([batch[number] for batch in batches]) for number in wanted}


def _syntax(columns: dict[int, Column], corpus: Corpus, path: Path, lines: list[int]) -> Syntax:
    def numbers(column: Column) -> np.ndarray:
        values = (v.replace("_", "0") for v in column.values)
        return np.array([int(v) if v.isdecimal() and len(v) < 10 else -1 for v in values])[
            column.ids
        ]

    place = np.arange(len(corpus)) - corpus.sentence_starts[corpus.sentence_of] + 1
    head = numbers(columns[_HEAD])
    outside = (head < 0) | (head > np.diff(corpus.sentence_starts)[corpus.sentence_of])
    for wrong, cause in (
        (
            numbers(columns[0]) != place,
            "tokens must count from 1 in each sentence; is a line lost?",
        ),
        (outside, "the head must be 0 or the number of a token in this sentence."),
    ):
        if wrong.any():
            raise InputError(cause, path, lines[wrong.argmax()])
    fine = columns[_XPOS]
    if "_" in fine.values:
        missing = fine.ids == fine.values.index("_")
        both = Column.concatenate([fine, columns[_UPOS]])
        fine = both.take(np.arange(len(fine)) + len(fine) * missing)
    return Syntax(columns[_LEMMA], fine, columns[_RELATION], np.where(head > 0, head - place, 0))


def write_conllu(path: Path, corpus: Corpus, spans: Spans | None = None) -> None:
    write_text(path, format_conllu(corpus, spans))


def format_conllu(corpus: Corpus, spans: Spans | None = None) -> str:
    def cells(column: Column) -> list[str]:
        return column.map(lambda value: one_line(value) or "_").strings()

    place = np.arange(len(corpus)) - corpus.sentence_starts[corpus.sentence_of] + 1
    columns = [["_"] * len(corpus)] * _WIDTH
    columns[0], columns[_FORM] = list(map(str, place.tolist())), cells(corpus.words)
    if syntax := corpus.syntax:
        columns[_LEMMA], columns[_XPOS] = cells(syntax.lemma), cells(syntax.pos)
        columns[_HEAD] = list(map(str, np.where(syntax.head, place + syntax.head, 0).tolist()))
        columns[_RELATION] = cells(syntax.relation)
    if spans is not None:
        columns[_MISC] = cells(iob2_tags(spans, len(corpus)).map("NER={}".format))
    lines = list(map("\t".join, zip(*columns, strict=True)))
    for end in corpus.sentence_starts[1:].tolist():
        lines[end - 1] += "\n"
    if marks_documents(corpus):
        for start, name in zip(corpus.document_starts.tolist(), corpus.document_ids, strict=False):
            lines[start] = f"# newdoc id = {one_line(name)}\n{lines[start]}"
    return "\n".join([*lines, ""])


def with_parse(corpus: Corpus, paths: Sequence[Path]) -> Corpus:
    """`corpus` with the syntax in these files, which hold its tokens in order."""
    parts, done = [], 0
    words = np.array(corpus.words.values, object)
    for path in paths:
        parsed = parse_conllu(read_text(path), path, DEFAULTS, annotations=False)
        found = np.array(parsed.corpus.words.strings(), object)
        expected = words[corpus.words.ids[done : done + len(found)]]
        wrong = [*np.flatnonzero(found[: len(expected)] != expected)[:1].tolist(), len(expected)][0]
        if wrong < len(found):
            wanted = quoted(expected[wrong]) if wrong < len(expected) else "no more tokens"
            raise InputError(
                f"expected {wanted}, found {quoted(found[wrong])}. "
                "The parse must be of the same tokens, and its files in order.",
                path,
                parsed.line(wrong),
            )
        assert parsed.corpus.syntax is not None
        parts.append(parsed.corpus.syntax)
        done += len(found)
    if done < len(corpus):
        cause = f"the parse ends after {done:,} of {len(corpus):,} tokens; is a file missing?"
        raise InputError(cause, paths[-1] if paths else None)
    syntax = Syntax.concatenate(parts)
    # Where the parser broke sentences elsewhere, a head outside our sentence is no head.
    inside = corpus.sentence_of[np.arange(done) + syntax.head] == corpus.sentence_of
    return replace(corpus, syntax=replace(syntax, head=syntax.head * inside))
