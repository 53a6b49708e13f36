"""Column files: a token on each line, and a blank line after each sentence.

A corpus has few distinct lines, so each is parsed once and the rest is array indexing.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Integers, Spans
from nerblend.errors import InputError
from nerblend.formats.cells import SAMPLE_LINES, Cells, is_csv, split_cells
from nerblend.formats.documents import one_line
from nerblend.formats.labelled import NO_WORD, Labelled, Note, ReadOptions, has_words, refuse
from nerblend.formats.limits import MAX_TOKEN_LINE, checked_lines, quoted
from nerblend.formats.tables import as_text
from nerblend.formats.tags import from_tags, iob2_tags, is_tag

_TOKEN, _BLANK, _COMMENT, _DOCUMENT = range(4)
_MARKER = re.compile(r"###MEDLINE:\s*(\S*)|#\s*newdoc\b(?:[ _]id\s*=\s*(.*))?|-DOCSTART-")
_HEADER_LINES = 8
_BLOCK_CHARACTERS = 1 << 23
_NAMES = {
    "token": re.compile(r"(token|word|form|text|term)s?", re.I),
    "label": re.compile(r"(.*[ _-])?(label|tag|ner?|bio|iob2?|pred|prediction|predicted)s?", re.I),
    "sentence": re.compile(r"sent(ence)?[ _-]?(id|idx|no|number|#)?", re.I),
    "document": re.compile(r"pmid|doc(ument)?[ _-]?(id|idx|no|number|#)?", re.I),
}


def parse_conll(text: str, path: Path, options: ReadOptions) -> Labelled:
    table = _Table(text, path, options, labelled=True)
    corpus, has_documents = table.corpus()
    labelled = from_tags(corpus, table.labels(), path, table.lines + 1, options)
    return replace(labelled, notes=table.notes, has_documents=has_documents)


def parse_tokens(text: str, path: Path, options: ReadOptions) -> Corpus:
    """The text of a column file, with or without labels."""
    return _Table(text, path, options, labelled=False).corpus()[0]


def looks_like_columns(text: str, path: Path) -> bool:
    """Whether this is a token on each line, rather than running text."""
    head = [line[:1000] for line in text[:MAX_TOKEN_LINE].splitlines()[:SAMPLE_LINES]]
    lines = [line for line in head if line.strip() and not line.startswith("# ")]
    fitting = 0
    for line, row in zip(lines, split_cells(lines, is_csv(path)), strict=True):
        words = len(line.split())
        is_table = ("\t" in line.strip() or is_csv(path)) and words <= len(row) + 2
        fitting += words == 1 or is_table or (words < 12 and _ends_in_label(row))
    return fitting > 0.8 * len(lines) or (
        any(map(_MARKER.match, head)) and fitting > 0.5 * len(lines)
    )


def _distinct_lines(text: str) -> Column:
    """A block at a time, so that a string for every line never exists at once."""
    blocks, start = [], 0
    while (end := text.find("\n", start + _BLOCK_CHARACTERS)) >= 0:
        blocks.append(Column.of(text[start:end].split("\n")))
        start = end + 1
    last = Column.of(text[start:].split("\n"))
    return Column.concatenate([*blocks, last]) if blocks else last


def _ends_in_label(row: Cells) -> bool:
    return len(row) > 1 and any(is_tag(c) and (c in "Oo" or len(c) > 1) for c in row[-2:])


@dataclass(frozen=True)
class _Layout:
    """Which cell holds what, counting from 0. The label is last if its number is -1."""

    token: int | None
    label: int
    width: int
    sentence: int | None
    document: int | None


class _Table:
    """`rows` has the cells of each distinct line, and `row_of` each line's number among them."""

    def __init__(self, text: str, path: Path, options: ReadOptions, labelled: bool) -> None:
        self.path, self.options = path, options
        self.notes: list[Note] = []
        distinct = _distinct_lines(checked_lines(text, path, MAX_TOKEN_LINE))
        self.row_of, self.rows = distinct.ids, split_cells(distinct.values, is_csv(path, options))
        self.kind = self._kinds(distinct.values, labelled)
        header = self._take_header()
        self.lines = np.flatnonzero((self.kind == _TOKEN)[self.row_of])
        if not len(self.lines):
            raise InputError("there are no tokens in this file; is it the right one?", path, 1)
        used = np.flatnonzero(self.kind == _TOKEN)
        self.tokens = [self.rows[i] for i in used.tolist()]
        self.token_row = (np.cumsum(self.kind == _TOKEN) - 1)[self.row_of[self.lines]]
        self.layout = self._layout(header, options, labelled)

    def _kinds(self, lines: Sequence[str], labelled: bool) -> Integers:
        kind = np.array([_TOKEN if row else _BLANK for row in self.rows], np.int8)
        widths = {len(row) for row in self.rows if row and not row[0].startswith(("#", "-DOC"))}
        has_labels = labelled or any(_ends_in_label(row) for row in self.rows[:SAMPLE_LINES])
        for i, row in enumerate(self.rows):
            if not row or not row[0].startswith(("#", "-DOC", "sep=")):
                continue
            if _MARKER.match(" ".join(row)) and not _is_hashtag(row):
                kind[i] = _DOCUMENT
            elif row[0].startswith("#"):
                fits = len(row) in widths or not widths
                is_token = "\t" in lines[i].strip() or (
                    fits and (any(map(is_tag, row[1:])) or not has_labels)
                )
                kind[i] = _TOKEN if is_token and not row[0].startswith("# ") else _COMMENT
            elif i == 0 and re.fullmatch(r"sep=.?", lines[i]):
                kind[i] = _COMMENT
        return kind

    def _take_header(self) -> Cells:
        """Find a row of column names before the first label; skip it and any title above it."""
        top = np.flatnonzero(self.kind == _TOKEN)[:_HEADER_LINES].tolist()
        for place, i in enumerate(top):
            row = self.rows[i]
            if any(map(is_tag, row[1:] or row)):
                break
            named = {key for key, name in _NAMES.items() if any(map(name.fullmatch, row))}
            below = [self.rows[j] for j in top[place + 1 :]]
            as_wide = any(len(other) >= len(row) for other in below) or len(named) == len(row)
            over_labels = self.options.scheme != "io" and any(any(map(is_tag, r)) for r in below)
            is_plain = over_labels and (len(row) > 1 or all(is_tag(r[0]) for r in below))
            if as_wide and (len(named) > 1 or (named and is_plain)):
                for title in top[:place]:
                    line = int((self.row_of == title).argmax()) + 1
                    shown = quoted(" ".join(self.rows[title]))
                    self.notes.append(
                        Note("lines above the header, skipped", shown, self.path, line)
                    )
                self.kind[top[: place + 1]] = _COMMENT
                return row
        return ()

    def _layout(self, header: Cells, options: ReadOptions, labelled: bool) -> _Layout:
        named = {
            key: [i for i, cell in enumerate(header) if name.fullmatch(cell)]
            for key, name in _NAMES.items()
        }
        if not header and not all(row[0] for row in self.tokens):  # indented lines
            self.tokens = [row[1:] if len(row) > 2 and not row[0] else row for row in self.tokens]
        sample = [self.tokens[i] for i in self.token_row[:SAMPLE_LINES].tolist()]
        width = Counter(map(len, sample)).most_common(1)[0][0]
        label = -1
        if options.label_column is not None:
            label = options.label_column - 1 if options.label_column <= width else -1
        elif named["label"] and (
            named["label"][-1] >= width - 1
            or 2 * sum(is_tag(row[-1]) for row in sample) < len(sample)
        ):
            label = named["label"][-1]

        token: int | None = 1 if label == 0 else 0
        if width == 1:
            token = None if labelled else 0
        elif options.token_column is not None and options.token_column <= width:
            token = options.token_column - 1
        elif named["token"]:
            token = named["token"][0]
        elif width > 2 and all(row[0].isdecimal() for row in sample) and label != 1:
            token = 1  # the rows are numbered
        sentence, document = (next(iter(named[key]), None) for key in ("sentence", "document"))
        return _Layout(token, label, width, sentence, document)

    def _column(self, number: int) -> Column:
        cells = Column.of([row[number] if number < len(row) else "" for row in self.tokens])
        return Column(cells.values, cells.ids[self.token_row])

    def _refuse(self, wrong: Sequence[bool], cause: str) -> None:
        """`wrong` marks rows of `tokens`."""
        where = np.flatnonzero(np.array(wrong)[self.token_row] if any(wrong) else [])
        self.notes += refuse(
            (
                Note(f"{quoted(' '.join(self.tokens[row]))} {cause}", "", self.path, int(line) + 1)
                for row, line in zip(self.token_row[where], self.lines[where], strict=True)
            ),
            self.options,
        )

    def labels(self) -> Column:
        label, width = self.layout.label, self.layout.width
        needed = label + 1 if label >= 0 else min(width, 2)
        # Where two columns hold labels, a short row must not lend its first in place of its last.
        full = [row for row in self.tokens[:SAMPLE_LINES] if len(row) == width]
        if label < 0 and width > 2 and all(is_tag(row[-2]) for row in full):
            needed = width
        self._refuse(
            [len(row) < needed for row in self.tokens],
            f"lacks a token or its label; complete it to {max(width, needed)} columns.",
        )
        cells = Column.of([row[label] if len(row) >= needed else "O" for row in self.tokens])
        return Column(cells.values, cells.ids[self.token_row])

    def corpus(self) -> tuple[Corpus, bool]:
        """The tokens, and whether the file marks its documents."""
        size, layout = len(self.lines), self.layout
        if layout.token is None:
            words = no_words(size)
        else:
            words = self._column(layout.token)
            if "" in words.values:
                empty = [not "".join(row[layout.token :][:1]) for row in self.tokens]
                self._refuse(empty, "has no token. Complete the line, or delete it.")

        kind = self.kind[self.row_of]
        markers = np.flatnonzero(kind == _DOCUMENT)
        names = _document_names([self.rows[i] for i in self.row_of[markers].tolist()])
        documents = dict(zip(np.searchsorted(self.lines, markers).tolist(), names, strict=True))
        documents.pop(size, None)
        if layout.document is not None:
            column = self._column(layout.document)
            changes = np.flatnonzero(changes_of(column)).tolist()
            documents = {token: column.values[column.ids[token]] for token in changes}
        starts = np.zeros(size + 1, bool)
        starts[[0, size, *documents]] = True
        if layout.sentence is None:
            starts[np.searchsorted(self.lines, np.flatnonzero(kind == _BLANK))] = True
        else:
            starts[:-1] |= changes_of(self._column(layout.sentence))
        return assemble(words, np.flatnonzero(starts), documents), bool(documents)


def assemble(words: Column, sentence_starts: Integers, documents: dict[int, str]) -> Corpus:
    """`documents` has an id, perhaps empty, for each first token. Without any, sentences serve."""
    if not documents:
        ids = tuple(map(str, range(1, len(sentence_starts))))
        return Corpus(words, sentence_starts, sentence_starts, ids)
    documents = {0: ""} | documents
    ids = tuple(name or str(number) for number, name in enumerate(documents.values(), 1))
    return Corpus(words, sentence_starts, np.array([*documents, len(words)]), ids)


def starts_of(lengths: Sequence[int]) -> Integers:
    """The starts of sentences of these lengths, leaving out the empty ones."""
    return np.cumsum([0, *filter(None, lengths)])


def no_words(size: int) -> Column:
    """Placeholders for the tokens of a file that has only labels."""
    return Column((NO_WORD,), np.zeros(size, np.int32))


def marks_documents(corpus: Corpus) -> bool:
    """Whether the documents say more than "each sentence is one"."""
    return corpus.document_ids != tuple(map(str, range(1, len(corpus.sentence_starts))))


def _is_hashtag(row: Cells) -> bool:
    return row[0] == "#newdoc" and len(row) > 1 and is_tag(row[-1])


def changes_of(column: Column) -> Flags:
    """Where a column takes a new value. An empty cell repeats the one above."""
    filled = np.flatnonzero(np.array([bool(value) for value in column.values])[column.ids])
    changes = np.zeros(len(column), bool)
    changes[filled] = np.diff(column.ids[filled], prepend=-1) != 0
    return changes


def _document_names(markers: list[Cells]) -> list[str]:
    names = []
    for row in markers:
        match = _MARKER.match(" ".join(row))
        if match and match[0] != "-DOCSTART-":
            names.append(match[1] or match[2] or "")
        else:
            given = (
                len(row) == 3 and row[2] == "O" and row[1] not in ("-X-", "O", "_", "-DOCSTART-")
            )
            names.append(row[1] if given else "")
    filler = len(names) > 1 and len(set(names)) == 1 and markers[0][0] == "-DOCSTART-"
    return [""] * len(names) if filler else names


def format_conll(
    corpus: Corpus,
    spans: Spans,
    extra: dict[str, Column] | None = None,
    spreadsheet: bool = False,
) -> str:
    """Each token, any `extra` columns and its IOB2 label. A `spreadsheet` is CSV with a header."""
    columns = {"token": corpus.words, **(extra or {}), "label": iob2_tags(spans, len(corpus))}
    if not (has_words(corpus) or extra):
        del columns["token"]
    separator, cell = (",", _csv_cell) if spreadsheet else ("\t", _plain_cell)
    pieces = np.empty((len(corpus), len(columns)), object)
    for number, (name, column) in enumerate(columns.items()):
        end = "\n" if name == "label" else separator
        pieces[:, number] = np.array([cell(v) + end for v in column.values], object)[column.ids]
    pieces[corpus.sentence_starts[1:] - 1, -1] += "\n"
    if marks_documents(corpus):
        marker = "# newdoc id = {}" if spreadsheet else "-DOCSTART-\t{}\tO"
        write = _csv_cell if spreadsheet else str
        lines = [write(marker.format(_plain_cell(name))) + "\n\n" for name in corpus.document_ids]
        first = corpus.document_starts[:-1]
        pieces[first, 0] = np.array(lines, object) + pieces[first, 0]
    return (",".join(columns) + "\n" if spreadsheet else "") + "".join(pieces.ravel().tolist())


def _plain_cell(value: str) -> str:
    return one_line(value).strip(" \ufeff") or NO_WORD


def _csv_cell(value: str) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([as_text(_plain_cell(value))])
    return line.getvalue()
