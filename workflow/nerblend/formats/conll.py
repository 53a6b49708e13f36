"""Column files: a token on each line, and a blank line after each sentence.

A corpus has few distinct lines, so each is parsed once and the rest is array indexing.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from nerblend.corpus import Column, Corpus, Flags, Integers
from nerblend.errors import InputError
from nerblend.formats.cells import SAMPLE_LINES, Cells, is_csv, split_cells
from nerblend.formats.label_sets import ambiguous
from nerblend.formats.labelled import NO_WORD, Labelled, Note, refuse
from nerblend.formats.layout import Columns, names_in
from nerblend.formats.limits import MAX_TOKEN_LINE, checked_lines, quoted, split_lines
from nerblend.formats.options import ReadOptions
from nerblend.formats.tags import from_tags, is_plain_tag, is_tag

MARKER = re.compile(
    r"###MEDLINE:\s*(\S*)|#\s*newdoc\b(?:[ _]id\s*=\s*(.*))?|#\s*doc_id\s*=\s*(.*)|-DOCSTART-"
)
BLANK_WORD = " "
NOT_IDS = ("-X-", "O", "_", "-DOCSTART-")  # what fills the other columns of -DOCSTART-

_TOKEN, _BLANK, _COMMENT, _DOCUMENT = range(4)
_KEY_AND_VALUE = re.compile(r"#+ +[^\s=][^\t=]*=")
_HEADER_LINES = 8
_BLOCK_CHARACTERS = 1 << 14  # small enough for its lines to stay in the cache


def parse_conll(
    text: str, path: Path, options: ReadOptions, is_gold: Callable[[Labelled], bool] | None = None
) -> Labelled:
    """`is_gold` tells whether labels equal the gold's, which a prediction's column should not."""
    table = _Table(text, path, options, labelled=True)
    corpus, has_documents = table.corpus()
    labelled = from_tags(corpus, table.labels(), path, table.lines + 1, options)
    if is_gold and (rivals := table.layout.rivals) and is_gold(labelled):
        lenient = replace(options, strict=False)
        others = (table.column(int(rival.key) - 1) for rival in rivals)
        if not any(is_gold(from_tags(corpus, tags, path, None, lenient)) for tags in others):
            last = replace(rivals[0], key=table.layout.tagged[-1] + 1, name="")
            why = ", and the last, which should be the prediction, equals the gold"
            raise ambiguous([*rivals, last], path, int(table.lines[0]) + 1, why)
    return replace(labelled, notes=table.notes, has_documents=has_documents)


def parse_tokens(text: str, path: Path, options: ReadOptions) -> Corpus:
    """The text of a column file, with or without labels."""
    return _Table(text, path, options, labelled=False).corpus()[0]


def parse_label_lines(text: str, path: Path, options: ReadOptions) -> Labelled:
    """A sentence's labels on each line, as in the predictions.txt of Hugging Face's examples."""
    rows = [line.split() for line in split_lines(text, path, MAX_TOKEN_LINE)]
    lengths = list(map(len, rows))
    tags = Column.of([tag for row in rows for tag in row])
    corpus = assemble(no_words(len(tags)), starts_of(lengths), {})
    lines = np.repeat(np.arange(1, len(rows) + 1), lengths)
    return replace(from_tags(corpus, tags, path, lines, options), has_documents=False)


def with_blank_words(words: Column, path: Path, lines: Integers) -> tuple[Column, list[Note]]:
    """A blank token keeps its place, since other files may have a label for it."""
    if all(map(str.strip, words.values)):
        return words, []
    words = words.map(lambda word: word if word.strip() else BLANK_WORD)
    where = lines[words.ids == words.values.index(BLANK_WORD)].tolist()
    return words, [Note("blank tokens, kept", "", path, line) for line in where]


def _blocks_of_lines(text: str) -> Iterator[list[str]]:
    """A block at a time, so that a string for every line never exists at once."""
    start = 0
    while (end := text.find("\n", start + _BLOCK_CHARACTERS)) >= 0:
        yield text[start:end].split("\n")
        start = end + 1
    yield text[start:].split("\n")


class _Table:
    """`rows` has the cells of each distinct line, and `row_of` each line's number among them."""

    def __init__(self, text: str, path: Path, options: ReadOptions, labelled: bool) -> None:
        self.path, self.options = path, options
        self.notes: list[Note] = []
        distinct = Column.of_blocks(_blocks_of_lines(checked_lines(text, path, MAX_TOKEN_LINE)))
        self.row_of, self.rows = distinct.ids, split_cells(distinct.values, is_csv(path, options))
        self.kind = self._kinds(distinct.values, labelled)
        header = self._take_header()
        self.lines = np.flatnonzero((self.kind == _TOKEN)[self.row_of])
        if not len(self.lines):
            raise InputError("there are no tokens in this file; is it the right one?", path, 1)
        used = np.flatnonzero(self.kind == _TOKEN)
        self.tokens = [self.rows[i] for i in used.tolist()]
        self.token_row = (np.cumsum(self.kind == _TOKEN) - 1)[self.row_of[self.lines]]
        if not header:
            self._align(distinct.values, used)
        sample = [self.tokens[i] for i in self.token_row[:SAMPLE_LINES].tolist()]
        columns = Columns(header, sample, self.tokens, path, int(self.lines[0]) + 1)
        self.layout = columns.layout(options, labelled)

    def _kinds(self, lines: Sequence[str], labelled: bool) -> Integers:
        kind = np.where(np.fromiter(map(bool, self.rows), bool), _TOKEN, _BLANK).astype(np.int8)
        marks = ("#", "-DOC", "sep=")
        marked = [i for i, row in enumerate(self.rows) if row and row[0].startswith(marks)]
        if not marked:
            return kind
        is_plain = kind == _TOKEN
        is_plain[marked] = False
        plain = [self.rows[i] for i in np.flatnonzero(is_plain)[: 100 * SAMPLE_LINES].tolist()]
        widths, last_cells = set(map(len, plain)), {row[-1] for row in plain if len(row) > 1}
        has_labels = labelled or any(map(is_plain_tag, last_cells))
        follows_token = np.zeros(len(kind), bool)
        follows_token[self.row_of[1:][is_plain[self.row_of[:-1]]]] = True
        for i in marked:
            row, is_tabbed = self.rows[i], "\t" in lines[i].strip()
            if MARKER.match(" ".join(row)) and not _is_hashtag(row):
                kind[i] = _DOCUMENT
            elif row[0].startswith("#"):
                fits = len(row) in widths or not widths
                if any(map(is_tag, row[1:])) or (len(row) > 1 and row[-1] in last_cells):
                    is_token = (fits or is_tabbed) and not _KEY_AND_VALUE.match(
                        lines[i].lstrip('"')
                    )
                else:  # a label that is wrong, or none
                    is_token = (
                        fits
                        and not row[0].startswith("# ")
                        and (not has_labels or (is_tabbed and follows_token[i]))
                    )
                kind[i] = _TOKEN if is_token else _COMMENT
            elif i == 0 and re.fullmatch(r"sep=.?", lines[i]):
                kind[i] = _COMMENT
        return kind

    def _align(self, lines: Sequence[str], used: Integers) -> None:
        """Tell an indented line, which has a cell too many, from one whose token is blank."""
        top = self.token_row[:SAMPLE_LINES].tolist()
        is_indented = 2 * sum(lines[used[i]][0] in " \t" for i in top) > len(top)
        widths = Counter(len(self.tokens[i]) - (is_indented and not self.tokens[i][0]) for i in top)
        width = widths.most_common(1)[0][0]
        for i in [i for i, row in enumerate(self.tokens) if len(row) != width or not row[0]]:
            row = self.tokens[i]
            if not row[0] and len(row) > max(width, 2):
                self.tokens[i] = row[1:]
            elif (
                len(row) == width - 1
                and lines[used[i]][0] == " "
                and not is_indented
                and is_tag(row[-1])
            ):
                self.tokens[i] = ("", *row)

    def _take_header(self) -> Cells:
        """Find a row of column names before the first label; skip it and any title above it."""
        top = np.flatnonzero(self.kind == _TOKEN)[:_HEADER_LINES].tolist()
        for place, i in enumerate(top):
            row = self.rows[i]
            if any(map(is_tag, row[1:] or row)) or is_plain_tag(row[0]):
                break
            named = names_in(row)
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

    def column(self, number: int) -> Column:
        cells = Column.of([row[number] if number < len(row) else "" for row in self.tokens])
        return Column(cells.values, cells.ids[self.token_row])

    def _refuse(self, wrong: Sequence[bool], cause: str) -> None:
        faults = (Note(f"{row} {cause}", "", self.path, line) for row, line in self._places(wrong))
        self.notes += refuse(faults, self.options)

    def _note(self, odd: Sequence[bool], kind: str) -> None:
        self.notes += (Note(kind, row, self.path, line) for row, line in self._places(odd))

    def _places(self, marked: Sequence[bool]) -> Iterator[tuple[str, int]]:
        """Each line that has one of the marked rows of `tokens`, quoted, and its number."""
        where = np.flatnonzero(np.array(marked)[self.token_row] if any(marked) else [])
        for row, line in zip(self.token_row[where], self.lines[where], strict=True):
            yield quoted(" ".join(self.tokens[row])), int(line) + 1

    def labels(self) -> Column:
        label, width = self.layout.label, self.layout.width
        needed = label + 1 if label >= 0 else min(width, 2)
        # Where two columns hold labels, a short row must not lend its first in place of its last.
        if label < 0 and width - 2 in self.layout.tagged:
            needed = width
        self._refuse(
            [len(row) < needed for row in self.tokens],
            f"lacks a token or its label; complete it to {max(width, needed)} columns.",
        )
        if label < 0 and self.layout.token == 0:
            self._note(
                [len(row) > width for row in self.tokens],
                "lines with more cells than the others, read by their first and last",
            )
        cells = Column.of([row[label] if len(row) >= needed else "O" for row in self.tokens])
        return Column(cells.values, cells.ids[self.token_row])

    def corpus(self) -> tuple[Corpus, bool]:
        """The tokens, and whether the file marks its documents."""
        size, layout = len(self.lines), self.layout
        if layout.token is None:
            words = no_words(size)
        else:
            words, notes = with_blank_words(self.column(layout.token), self.path, self.lines + 1)
            if words.values == (BLANK_WORD,):
                raise InputError("every token is blank; is it the right file?", self.path, 1)
            self.notes += notes

        kind = self.kind[self.row_of]
        markers = np.flatnonzero(kind == _DOCUMENT)
        names = _document_names([self.rows[i] for i in self.row_of[markers].tolist()])
        documents = dict(zip(np.searchsorted(self.lines, markers).tolist(), names, strict=True))
        documents.pop(size, None)
        if any("doc_id" in " ".join(self.rows[i][:2]) for i in self.row_of[markers[:1]].tolist()):
            before = [None, *documents.values()]  # some files repeat it for each sentence
            pairs = zip(documents.items(), before, strict=False)
            documents = {token: name for (token, name), last in pairs if name != last}
        if layout.document is not None:
            column = self.column(layout.document)
            changes = np.flatnonzero(changes_of(column)).tolist()
            documents = {token: column.values[column.ids[token]] for token in changes}
        starts = np.zeros(size + 1, bool)
        starts[[0, size, *documents]] = True
        if layout.sentence is None:
            starts[np.searchsorted(self.lines, np.flatnonzero(kind == _BLANK))] = True
        else:
            starts[:-1] |= changes_of(self.column(layout.sentence))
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
        match = MARKER.match(" ".join(row))
        if match and match[0] != "-DOCSTART-":
            names.append(match[1] or match[2] or match[3] or "")
        else:
            given = len(row) == 3 and row[2] == "O" and row[1] not in NOT_IDS
            names.append(row[1] if given else "")
    filler = len(names) > 1 and len(set(names)) == 1 and markers[0][0] == "-DOCSTART-"
    return [""] * len(names) if filler else names
