"""Tables whose rows are not tokens: each holds a text, a mention or a labelled sentence."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, islice
from pathlib import Path

from nerblend.errors import InputError
from nerblend.formats.cells import SAMPLE_LINES, is_csv
from nerblend.formats.documents import Collection, Document, Mention
from nerblend.formats.json.records import whole
from nerblend.formats.label_sets import not_found
from nerblend.formats.labelled import Note, log, report
from nerblend.formats.limits import MAX_DOCUMENT_LINE, MAX_TOKEN_LINE, checked_lines, quoted
from nerblend.formats.options import ReadOptions, advice
from nerblend.formats.standoff import Row, Standoff
from nerblend.formats.tables import from_text
from nerblend.formats.tags import is_plain_tag

Rows = list[tuple[int, list[str]]]  # each with its line

_ID = re.compile(
    r"(doc(ument)?|text|article|abstract|note|sent(ence)?|pm|pmc)?[ _-]?id|doc(ument)?|doi"
)
_TEXT = re.compile(
    r"(.*[ _-])?(text|title|abstract|sentence|content|body|note|passage|paragraph)s?"
)
_TOKEN = re.compile(r"(token|word|form)s?")
_MENTION = {
    "document": _ID,
    "start": re.compile(r"(start|begin)([ _-]?(offset|char|pos))?|char[ _-]?start"),
    "end": re.compile(r"end([ _-]?(offset|char|pos))?|char[ _-]?end"),
    "type": re.compile(r"(entity[ _-]?)?(type|label|group|class)"),
}
_QUOTE = re.compile(r"text|mention|word|span|entity([ _-]?text)?")
_AN_ID = re.compile(r"\S*\d\S*")
_LIST = re.compile(r"""\[\s*([][({'"]|-?[0-9]+[], ])""")
_TITLE_LINES = 4

# A sentence in a script that has no spaces, such as Chinese, Japanese or Thai.
UNSPACED_PROSE = re.compile(
    r"\w[\u3001\u3002\uff01\uff0c\uff1f]|[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{12}"
)


def is_prose_cell(cell: str) -> bool:
    return " " in cell or UNSPACED_PROSE.search(cell) is not None


def _rows(text: str, path: Path, separator: str, sample: bool = False) -> Rows:
    """Cells may be quoted and hold line ends. Between tabs, a quotation mark may be just that."""
    csv.field_size_limit(MAX_DOCUMENT_LINE)
    rows: Rows = []
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, strict=not sample, skipinitialspace=True
    )
    line = 1
    try:
        for cells in islice(reader, SAMPLE_LINES if sample else None):
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if separator != "\t":
            cause = f'a quoted cell is not closed ({error}); write each " inside it twice.'
            raise InputError(cause, path, line) from error
        rows = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1)]
    cleaned = ((line, [cell.strip() for cell in cells]) for line, cells in rows)
    filled = (row for row in cleaned if any(row[1]))
    return list(dropwhile(lambda row: row[1][0].startswith(("sep=", "# ")), filled))


def _find(pattern: re.Pattern[str], header: Sequence[str]) -> list[int]:
    return [i for i, name in enumerate(header) if pattern.fullmatch(name.lower())]


def _samples(text: str, path: Path) -> Iterable[tuple[str, Rows]]:
    head = checked_lines(text[:MAX_TOKEN_LINE], path, MAX_DOCUMENT_LINE)
    marks = [mark for mark in "\t,;" if mark in head] or [","]
    return [(mark, rows) for mark in marks if (rows := _rows(head, path, mark, sample=True))]


def _full(rows: Rows, width: int, path: Path) -> Rows:
    for line, cells in rows:
        if any(cells[width:]):
            cause = f"{len(cells)} cells, but the table has {width} columns. "
            raise InputError(
                f"{cause}Put a cell that holds the separator in quotation marks.", path, line
            )
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def lists_mentions(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bool:
    """Whether rows are mentions. Tokens with offsets have labels such as O instead."""
    if not all(_find(pattern, header) for pattern in _MENTION.values()):
        return False
    kind = _find(_MENTION["type"], header)[0]
    labels = {cell for row in rows for cell in row[kind : kind + 1]}
    return not labels or ("O" not in labels and not all(map(is_plain_tag, labels)))


def parse_mention_table(text: str, path: Path) -> Standoff | None:
    """None unless a header names the columns of ids, offsets and types."""
    if "end" not in text[:1000].lower():
        return None
    for separator, sample in _samples(text, path):
        for place, (_, header) in enumerate(sample[:_TITLE_LINES]):
            if lists_mentions(header, (cells for _, cells in sample[place + 1 :])):
                rows = _rows(checked_lines(text, path, MAX_DOCUMENT_LINE), path, separator)
                return mentions_of(header, _full(rows[place + 1 :], len(header), path), path)
    return None


def mentions_of(header: Sequence[str], rows: Rows, path: Path) -> Standoff:
    numbers = [_find(pattern, header)[0] for pattern in _MENTION.values()]
    quotes = _find(_QUOTE, header)[:1]
    found = []
    for line, cells in rows:
        if cells == list(header):
            continue
        name, start, end, kind = (from_text(cells[number]) for number in numbers)
        try:
            mention = Mention.of([(whole(start), whole(end))], kind)
        except ValueError as error:
            cause = f"the offsets must be whole numbers, not {quoted(start)} and {quoted(end)}."
            raise InputError(cause, path, line) from error
        quote = "".join(from_text(cells[number]) for number in quotes)
        found.append(Row(name, mention, quote or None, line))
    return Standoff(path, found)


def holds_lists(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and all(_LIST.match(cell) for cell in filled)


def holds_labels(cells: Sequence[str]) -> bool:
    """Whether these cells hold the labels of a sentence each."""
    rows = [cell.split() for cell in cells]
    labels = [label for row in rows for label in row]
    return len(labels) > sum(map(bool, rows)) * 1.5 and sum(map(is_plain_tag, labels)) > 0.8 * len(
        labels
    )


def rows_of_lists(
    text: str, path: Path, need_tokens: bool = False
) -> tuple[list[str], Rows] | None:
    """The header and rows of a table in which a cell holds all the labels of a sentence or text.

    With `need_tokens`, only if its rows are cut into tokens.
    """
    for separator, ((_, header), *sample) in _samples(text, path):
        if len(header) < 2 or not (_find(_TEXT, header) or _find(_TOKEN, header)):
            continue
        columns = [[c[i] for _, c in sample if i < len(c)] for i in range(len(header))]
        lists = [columns[i] for i in _find(_TOKEN, header)] if need_tokens else columns
        if any(map(holds_lists, lists)) or any(map(holds_labels, columns)):
            rows = _rows(checked_lines(text, path, MAX_DOCUMENT_LINE), path, separator)
            return header, _full(rows[1:], len(header), path)
    return None


def parse_text_table(text: str, path: Path, options: ReadOptions) -> Collection | None:
    """None unless a header names a column of texts, or each row is an id and then running text."""
    for separator, sample in _samples(text, path):
        is_table = separator == "\t" or is_csv(path, options) or options.format == "table"
        place = _header_place(sample, is_table, options)
        if place is not None or (
            is_table and _starts_with_ids([cells for _, cells in sample], options)
        ):
            rows = _rows(checked_lines(text, path, MAX_DOCUMENT_LINE), path, separator)
            if place is None:
                return _without_header(rows, separator, path, options)
            header = rows[place][1]
            return _with_header(header, _full(rows[place + 1 :], len(header), path), path, options)
    return None


def _header_place(sample: Rows, is_table: bool, options: ReadOptions) -> int | None:
    for place, (_, cells) in enumerate(sample[: _TITLE_LINES if is_table else 1]):
        below = [row for _, row in sample[place + 1 :]]
        ids, texts = _find(_ID, cells), _find(_TEXT, cells)
        is_short = all(len(cell.split()) <= 3 for cell in cells)
        if not below or not is_short or _find(_TOKEN, cells) or any(map(is_plain_tag, cells)):
            continue
        if not any(cells[1:]) and any(
            any(row[1:])
            and (_find(_TEXT, row) or _find(_ID, row))
            and not any(cell.count(" ") > 2 for cell in row)
            for row in below[:_TITLE_LINES]
        ):
            continue  # a title above the header
        is_prose = 2 * sum(any(map(is_prose_cell, row)) for row in below) >= len(below)
        is_unique = bool(ids) and len({tuple(row[ids[0] :][:1]) for row in below}) == len(below)
        if str(options.token_column).lower() in map(str.lower, cells) and is_prose:
            return place
        if (ids and texts and (is_prose or is_unique)) or (
            is_table and is_prose and (texts or (ids and len(cells) > 1))
        ):
            return place
    return None


def _starts_with_ids(rows: list[list[str]], options: ReadOptions) -> bool:
    """Unless the file is said to be a table, an id needs a digit: "Methods" is a heading."""
    if options.format == "table":
        return 2 * sum(len(row) > 1 for row in rows) > len(rows)
    ids = [row[0] for row in rows]
    if not all(len(row) > 1 and _AN_ID.fullmatch(row[0]) for row in rows):
        return False
    is_prose = any(is_prose_cell(cell) for row in rows for cell in row[1:])
    return is_prose or (
        all(map(str.isdecimal, ids))
        and {len(row) for row in rows} == {2}
        and len(set(ids)) == len(ids)
    )


def _without_header(rows: Rows, separator: str, path: Path, options: ReadOptions) -> Collection:
    """Every cell after the id is text."""
    for line, cells in rows:
        if len(cells) < 2 and not _AN_ID.fullmatch(cells[0]):
            way_out = f"To read it all as plain text, give {advice(path, 'from', 'text')}."
            raise InputError(f"this row has no id, as those above it do. {way_out}", path, line)
    joint = "\n" if separator == "\t" else f"{separator} "
    return _collection([(c[0], joint.join(filter(None, c[1:])), line) for line, c in rows], path)


def _with_header(header: list[str], rows: Rows, path: Path, options: ReadOptions) -> Collection:
    ids = _find(_ID, header)[:1]
    prose = [
        i for i in range(len(header)) if i not in ids and any(is_prose_cell(c[i]) for _, c in rows)
    ]
    texts = [i for i in _find(_TEXT, header) if i not in ids] or prose
    if options.token_column is not None:
        keys = [(i + 1, name.lower()) for i, name in enumerate(header)]
        given = (
            options.token_column.lower()
            if isinstance(options.token_column, str)
            else options.token_column
        )
        if not (texts := [i for i, key in enumerate(keys) if given in key]):
            raise not_found(str(given), header, path, 1)
    elif unread := [quoted(header[i]) for i in prose if i not in texts]:
        log.warning(
            "%s: columns that are not read: %s. --token-column names the one with the text.",
            path,
            ", ".join(unread),
        )
    documents = [
        (
            "".join(cells[i] for i in ids) or str(number),
            "\n".join(from_text(cells[i]) for i in texts if cells[i]),
            line,
        )
        for number, (line, cells) in enumerate(rows, 1)
        if cells != header
    ]
    return _collection(documents, path)


def _collection(documents: list[tuple[str, str, int]], path: Path) -> Collection:
    if not any(text for _, text, _ in documents):
        raise InputError("there is no text in this table; is it the right one?", path, 1)
    report(
        Note("rows without a text", quoted(name), path, line)
        for name, text, line in documents
        if not text
    )
    return Collection([Document(name, text, line=line) for name, text, line in documents])
