"""Tell a file's format from its first lines, where `--from` does not name it."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from nerblend.formats import biocreative
from nerblend.formats.cells import SAMPLE_LINES, Cells, is_csv, split_cells
from nerblend.formats.conll import MARKER
from nerblend.formats.layout import NAMES, label_columns
from nerblend.formats.options import InputFormat, ReadOptions
from nerblend.formats.pubtator import MENTION, PASSAGE
from nerblend.formats.tags import is_plain_tag, is_tag
from nerblend.formats.text_tables import UNSPACED_PROSE

_HEAD_CHARACTERS = 100_000
_COMMENTS = re.compile(r"(?:\s*#.*\n)*\s*")
_XML = re.compile(r"<(\?xml|!DOCTYPE|!--|collection\b|document>\s*<|html\b)", re.IGNORECASE)
_JSON = re.compile(
    r"""(\[\s*(\]\s*,?\s*)?)*\{\s*("[^"\n]*"|'[^'\n]*')\s*:"""  # an object, perhaps in arrays
    r"""|(\[\s*)+("([^"\\\n]|\\.)*"|'[OBI](-[^'\n]+)?')\s*(,\s*["'{]|\]\s*(\n|$|[],]))"""  # strings
    r"|(\[\s*)+[0-9]+\s*,[\s0-9,-]+\]\s*(\n|$|[],])"  # class numbers
)
_CONLLU = re.compile(r"1(-\d+)?(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}$", re.MULTILINE)
_JSON_NAMES = (".jsonl", ".ndjson", ".json")
_SPACED_LINE = re.compile(r"(?:^|\r)(?!#|-DOCSTART-)[^\S\r\n]*[^\s][^\r\n ]* +\S", re.MULTILINE)


def _start(text: str) -> str:
    head = text[:_HEAD_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n")
    comments = _COMMENTS.match(head)
    return head[comments.end() :] if comments else head


def _first_lines(start: str) -> list[str]:
    return start.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]


def recognised(text: str, path: Path, options: ReadOptions) -> InputFormat | None:
    """None for a table or plain text."""
    start = _start(text)
    lines = _first_lines(start)
    filled = [line for line in lines if line.strip()]
    if lines[0].count("\t") == 1 and is_plain_tag(lines[0].partition("\t")[2].strip()):
        return None  # a token and its label, whatever the token looks like
    if _XML.match(start):
        return "bioc"
    if _JSON.match(start) or path.name.lower().removesuffix(".gz").endswith(_JSON_NAMES):
        return "jsonl"
    if PASSAGE.match(start) or _are_mentions(filled):
        return "pubtator"
    if biocreative.MENTION.match(lines[0]) or biocreative.holds_sentences(filled, path):
        return "biocreative"
    if _CONLLU.match(start) and options.label_column is None:
        return "conllu"
    return "labels" if options.label_column is None and _are_sentences_of_labels(lines) else None


def _are_mentions(lines: Sequence[str]) -> bool:
    """PubTator's mention lines alone, unlike tokens with their offsets, have no labels."""
    rows = [line.split("\t") for line in lines if MENTION.match(line)]
    labelled = sum(any(map(is_plain_tag, row[3:])) for row in rows)
    labelled += sum(len(row) == 4 and (is_tag(row[3]) or row[3].isdecimal()) for row in rows)
    return 2 * len(rows) > len(lines) and 4 * labelled < len(rows)


def _are_sentences_of_labels(lines: Sequence[str]) -> bool:
    """Columns of labels alone have the same width throughout, and blank lines or just two."""
    rows = [line.split() for line in "\n".join(lines).strip().split("\n")]
    filled = [row for row in rows if row]
    cells = [cell for row in filled for cell in row]
    if not cells or not any(
        sum(map(test, cells)) >= 0.8 * len(cells)
        and 2 * sum(test(row[0]) for row in filled) > len(filled)
        for test in (is_plain_tag, str.isdecimal)
    ):
        return False
    width, count = Counter(map(len, filled)).most_common(1)[0]
    if len(filled) == 1:
        return width > 1 and "\t" not in lines[0]
    return count < 0.9 * len(filled) or (width > 2 and len(filled) == len(rows))


def are_unnamed_mentions(text: str) -> bool:
    """Whether the first rows have an id and two offsets, as mentions do, and no label."""
    rows = [re.split(r'"?[\t,;]"?', line) for line in _first_lines(_start(text)) if line.strip()]
    return bool(rows) and all(
        len(row) > 3
        and all(cell.removesuffix(".0").isdecimal() for cell in row[1:3])
        and not any(is_tag(cell.strip('"')) for cell in row[3:])
        and not row[3].isdecimal()
        for row in rows
    )


def is_prose(text: str) -> bool:
    """Whether the first lines have many words and no label."""
    lines = [line for line in _first_lines(_start(text)) if line.strip()]
    if 2 * sum(line.count(" ") > 2 and "\t" not in line for line in lines) <= len(lines):
        return False
    cells = (cell for line in lines for cell in re.split(r'[\s,;"]', line))
    has_last = any(is_tag(last) or last.isdecimal() for *_, last in map(str.split, lines))
    return not has_last and "O" not in cells


def holds_labelled_tokens(text: str, path: Path, options: ReadOptions) -> bool:
    """Whether a column plainly holds labels. A few lines that end in "E-cadherin" do not."""
    lines = [line[:1000] for line in _first_lines(_start(text)) if line.strip()]
    lines = [line for line in lines if not line.startswith("#") and not MARKER.match(line)]
    rows = [row for row in split_cells(lines, is_csv(path, options)) if row]
    if not rows:
        return False
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if width < 2 or count <= 0.5 * len(rows):
        return False
    is_delimited = is_csv(path, options) or not any(
        " " in line and "\t" not in line for line in lines
    )
    for number in label_columns(rows, width):
        labels = [row[number] for row in rows if len(row) == width]
        typed = {label[0] for label in labels if is_plain_tag(label) and label != "O"}
        outside = labels.count("O") + labels.count("o")
        if is_delimited:
            if 2 * sum(any(cell.count(" ") > 2 for cell in row) for row in rows) > len(rows):
                return False  # a table of texts
            is_sure = bool(typed or outside) or all(map(is_tag, labels))
        else:
            is_sure = (
                outside > 2
                or bool(outside and (typed or (width == 2 and len(rows) > 1)))
                or {"B", "I"} <= typed
            )
        if is_sure:
            return True
    return False


def holds_bare_tokens(text: str, path: Path, options: ReadOptions) -> bool:
    """Whether a header names a column of tokens, or there is never a space between two words."""
    lines = [line for line in _first_lines(_start(text)) if line.strip()]
    if _names_tokens(lines, is_csv(path, options)):
        return True
    if len(lines) < 2 or UNSPACED_PROSE.search(text):
        return False
    return _SPACED_LINE.search(text) is None


def _names_tokens(lines: Sequence[str], spreadsheet: bool) -> bool:
    rows: list[Cells] = split_cells(lines, spreadsheet)
    if len(rows) < 2 or not (spreadsheet or "\t" in lines[0]):
        return False
    numbers = [i for i, name in enumerate(rows[0]) if NAMES["token"].fullmatch(name)]
    cells = [
        cell for row in rows[1:] for number in numbers[:1] for cell in row[number : number + 1]
    ]
    return bool(cells) and sum(" " in cell for cell in cells) <= 0.1 * len(cells)
