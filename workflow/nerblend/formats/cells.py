"""Split the lines of a column file into cells, however it was saved."""

import csv
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from nerblend.formats.options import DEFAULTS, ReadOptions
from nerblend.formats.tables import from_text
from nerblend.formats.tags import is_tag

Cells = tuple[str, ...]  # unlike a list, nothing for the garbage collector to visit

SAMPLE_LINES = 100

_BLANKS = " \t\ufeff"
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def split_cells(lines: Sequence[str], spreadsheet: bool) -> list[Cells]:
    """Each line's cells, trimmed and without the empty ones at its end."""
    sample = lines[:SAMPLE_LINES]
    marks = [mark for mark in ",;" if any(mark in line for line in sample)]
    splitters: list[Callable[[str], list[str]]] = [partial(_by_separator, mark) for mark in marks]
    if spreadsheet:
        splitters = splitters or [partial(_by_separator, ",")]
    splitters.insert(len(splitters) if spreadsheet else 0, _by_blanks)
    split = max(splitters, key=lambda split: sum(any(map(is_tag, split(x))) for x in sample))
    rows = list(map(tuple, map(split, lines)))
    if split is _by_blanks and _is_quoted([c for row in rows for c in row if c[:1] == '"']):
        rows = [tuple(_trimmed(list(map(_unquoted, row)))) for row in rows]
    if split is not _by_blanks or spreadsheet:
        rows = [tuple(map(from_text, row)) for row in rows]
    return rows


def is_csv(path: Path, options: ReadOptions = DEFAULTS) -> bool:
    if options.format is not None:
        return options.format == "csv"
    return path.name.lower().endswith((".csv", ".csv.gz"))


def _by_blanks(line: str) -> list[str]:
    """Tabs if there are any, so that a token may hold a space; otherwise runs of spaces."""
    line = line.rstrip(_BLANKS)
    if "\t" in line:
        cells = line.split("\t")
        return [c.strip(_BLANKS) for c in cells] if " " in line or "\ufeff" in line else cells
    return [] if line.isspace() else [cell for cell in line.lstrip(_BLANKS).split(" ") if cell]


def _by_separator(separator: str, line: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    if cells[:2] == ["", ""] and len(cells) == 3 and cells[2]:  # the separator as a bare token
        cells = [separator, cells[2]]
    return _trimmed([cell.strip(_BLANKS) for cell in cells])


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_quoted(cells: list[str]) -> bool:
    """Whether these cells, which start with a quotation mark, were quoted by a spreadsheet."""
    return all(map(_QUOTED.fullmatch, cells)) and any(
        '"' in cell[1:-1] or "," in cell or is_tag(cell[1:-1]) for cell in cells
    )


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell
