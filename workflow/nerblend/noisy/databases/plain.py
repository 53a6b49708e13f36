"""A user's own table of pairs, as typed or as a spreadsheet saves it."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from nerblend.errors import InputError
from nerblend.formats.tables import from_text
from nerblend.noisy.databases.layouts import Layout, rows

HEADER_WITHIN = 5
HEADINGS = {  # tried in this order, so that `gene_name` is a name
    "article": "article|pmid|pubmed|document|doc|paper",
    "name": "name|symbol|synonym|alias",
    "gene": "gene|fbgn|entrez",
}
ANY_HEADING = re.compile(rf"(?:{'|'.join(HEADINGS.values())}|ncbi|id|s|[\W_])+")
# How a spreadsheet or a citation writes a whole number.
FORMATTED_NUMBER = re.compile(
    r"(?:PMID:? ?)?(\d+|[1-9]\d{0,2}(?:[,.'\u2019\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:[.,]00?)?"
)
ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")


def read_pairs(path: Path, layout: Layout, columns: list[str]) -> Iterator[tuple[str, str]]:
    """The two columns. With a header row they may be in any order, and among others."""
    data = rows(path, layout)
    if layout.separator == " ":
        data = ((line, [cells[0], " ".join(cells[1:])]) for line, cells in data)
    top = list(islice(data, HEADER_WITHIN))
    left, right, headed = 0, 1, False
    for index, (line, cells) in enumerate(top):
        if positions := _header(cells, columns, path, line):
            (left, right), headed, top = positions, True, top[index + 1 :]
            break
    right_is_id = columns[1] != "name"
    for line, cells in chain(top, data):
        if len(cells) <= max(left, right):
            raise InputError(f"missing columns: found only {len(cells)}.", path, line)
        if not headed and any(map(str.strip, cells[2:])):
            raise InputError(
                f"expected two columns, but found {len(cells)}. Write one pair a line, "
                f'or add a header row that names "{columns[0]}" and "{columns[1]}".',
                path,
                line,
            )
        second = identifier(cells[right], path, line) if right_is_id else from_text(cells[right])
        yield identifier(cells[left], path, line), second


def _header(cells: list[str], columns: list[str], path: Path, line: int) -> list[int] | None:
    """Where the two columns are, if this row is a header."""
    headings = [
        next((name for name, words in HEADINGS.items() if re.search(words, cell)), None)
        if ANY_HEADING.fullmatch(cell)
        else None
        for cell in map(str.lower, cells)
    ]
    if sum(map(bool, headings)) < 2:
        return None
    if columns[1] == "gene" and "gene" not in headings:  # genes may be listed by their symbols
        headings = ["gene" if heading == "name" else heading for heading in headings]
    if any(headings.count(column) != 1 for column in columns):
        raise InputError(
            f'expected one column "{columns[0]}" and one "{columns[1]}", '
            f"but found {', '.join(cells)}.",
            path,
            line,
        )
    return [headings.index(column) for column in columns]


def identifier(cell: str, path: Path, line: int) -> str:
    """An id from a table, which a spreadsheet may have taken for a number."""
    if cell.isalnum():
        return cell
    cell = from_text(cell).strip()
    if ROUNDED_NUMBER.fullmatch(cell):
        raise InputError(f'a spreadsheet rounded the id "{cell}"; save ids as text.', path, line)
    return plain_id(cell)


def plain_id(text: str) -> str:
    """`7,157`, `7.157` and `7157.00` are all `7157`. Every id is compared in this form."""
    number = FORMATTED_NUMBER.fullmatch(text)
    return re.sub(r"\D", "", number[1]) if number else text
