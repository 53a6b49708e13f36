"""Read a dictionary, or a plain list of names, as typed or as a spreadsheet saves it."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from nerblend.errors import InputError
from nerblend.files import read_text
from nerblend.formats.limits import quoted
from nerblend.formats.tables import from_text
from nerblend.noisy.dictionary import Dictionary

Line = tuple[int, str]
Row = tuple[int, list[str]]

MAX_TYPES = 150
HEADER_WITHIN = 5  # lines, so that a title may come first
SPACES = "  "

_HEADINGS = {
    "type": re.compile(r"(entity|semantic)?(type|label|categor(y|ie)|class|tag)s?"),
    "name": re.compile(r"(entity)?(name|term|text|synonym|mention|string|phrase|pattern)s?|entity"),
}

log = logging.getLogger(__name__)


def load_dictionary(path: Path, only_type: str | None, others: Path | None = None) -> Dictionary:
    return Dictionary.of(read_dictionary(path, only_type), read_names(others) if others else ())


def read_dictionary(path: Path, only_type: str | None = None) -> list[tuple[str, str]]:
    """(type, name) pairs. With `only_type`, the file is a plain list of names."""
    if only_type is not None:
        if not only_type.strip():
            raise InputError("the type is empty; give one such as Disease.")
        return [(only_type.strip(), name) for name in read_names(path)]
    lines = _lines(path)
    separator = _separator(lines)
    if separator is None:
        raise InputError(
            "expected a type and a name on each line, with a tab between them. "
            "For a plain list of names, give their type with --type.",
            path,
            lines[0][0],
        )
    rows = [(number, _cells(line, separator)) for number, line in lines]
    header = _header(rows, ("type", "name"), path)
    (kind, name), rows = header or _without_header(rows, separator, path)
    entries = []
    for number, cells in rows:
        width = max(kind, name) + 1
        if len(cells) > width and not header:
            cut = 1 if kind == 0 else len(cells) - 1  # the name holds the separator
            cells = [separator.join(cells[:cut]), separator.join(cells[cut:])]
        if len(cells) < width or not (cells[kind].strip() and cells[name].strip()):
            raise InputError(
                f"expected a type and a name, but found {quoted(separator.join(cells))}. Complete "
                "the line, or move a name of unknown type to the file of --other-names.",
                path,
                number,
            )
        entries.append((number, cells[kind].strip(), from_text(cells[name].strip())))
    return checked(entries, path)


def read_names(path: Path) -> list[str]:
    """The names in a list with one on each line, or in a table's column `name`."""
    lines = _lines(path)
    separator = _separator(lines)
    rows = [(number, _cells(line, separator or "\t")) for number, line in lines]
    if header := _header(rows, ("name",), path):
        (column,), rows = header
        if len(lines[-len(rows) - 1][1].split(separator or "\t")) > 1:
            names = [cells[column] for _, cells in rows if len(cells) > column]
            return _some(names, path)
        lines = lines[len(lines) - len(rows) :]
    elif separator == "\t" or (separator and _type_column(rows) is not None):
        raise InputError(
            "expected one name on each line, but found several columns. If one holds types, give "
            'the file as --dictionary without --type; otherwise head the names\' column "name".',
            path,
            lines[0][0],
        )
    return _some([" ".join(_cells(line.rstrip(",;"), "\t")) for _, line in lines], path)


def _some(cells: Sequence[str], path: Path) -> list[str]:
    names = [from_text(cell.strip()) for cell in cells if cell.strip()]
    if not names:
        raise InputError("the file holds no names.", path)
    return names


def _lines(path: Path) -> list[Line]:
    """The lines that are neither empty rows nor comments."""
    lines = enumerate(re.split("\r\n?|\n", read_text(path).replace("\ufeff", "")), 1)
    kept = [
        (number, line.rstrip())
        for number, line in lines
        if line.strip(' \t,;"\xa0') and not line.startswith(("# ", "sep="))
    ]
    if not kept:
        raise InputError("the file holds no names.", path)
    return kept


def _separator(lines: Sequence[Line]) -> str | None:
    """The mark that divides most lines in two or more."""
    sample = [line for _, line in lines[:: 1 + len(lines) // 1000]]
    for mark in ("\t", ";", ",", "|", SPACES):
        if 2 * sum(sum(map(bool, _cells(line, mark))) > 1 for line in sample) > len(sample):
            return mark
    return None


def _cells(line: str, separator: str) -> list[str]:
    """A line's cells, without the empty ones at its end."""
    if separator == SPACES:
        return re.split(" {2,}", line.strip())
    cells = line.split(separator)
    if '"' in line:
        reader = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
        with suppress(csv.Error):  # then the quotation marks are part of a name
            cells = next(reader)
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _header(
    rows: list[Row], wanted: Sequence[str], path: Path
) -> tuple[list[int], list[Row]] | None:
    """Where a header row puts the `wanted` columns, and the rows below it."""
    for index, (number, cells) in enumerate(rows[:HEADER_WITHIN]):
        plain = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
        found = [
            [i for i, cell in enumerate(plain) if _HEADINGS[w].fullmatch(cell)] for w in wanted
        ]
        if all(found):
            if max(map(len, found)) > 1:
                raise InputError(
                    f"the headings {', '.join(map(quoted, cells))} do not say which columns to "
                    f"read. Keep one column for each of: {', '.join(wanted)}.",
                    path,
                    number,
                )
            return [columns[0] for columns in found], rows[index + 1 :]
    return None


def _without_header(rows: list[Row], separator: str, path: Path) -> tuple[list[int], list[Row]]:
    advice = 'Add a first line that heads the two columns "type" and "name".'
    wide = [(number, cells) for number, cells in rows if len(cells) > 2]
    if wide and (separator == "\t" or 2 * len(wide) > len(rows)):
        number, cells = wide[0]
        raise InputError(f"expected two columns, but found {len(cells)}. {advice}", path, number)
    kind = _type_column(rows)
    if kind is None:
        raise InputError(
            f"cannot tell the column of types from that of names. {advice} "
            "For a plain list of names, give their type with --type.",
            path,
            rows[0][0],
        )
    return [kind, 1 - kind], rows


def _type_column(rows: Sequence[Row]) -> int | None:
    """Of two columns, the one with at most half as many different values as the other."""
    pairs = [cells for _, cells in rows if len(cells) == 2]
    left, right = (len({cells[i].strip().lower() for cells in pairs}) for i in (0, 1))
    return None if not pairs else 0 if 2 * left <= right else 1 if 2 * right <= left else None


def checked(entries: Sequence[tuple[int, str, str]], path: Path) -> list[tuple[str, str]]:
    """Each name once, and each type in the way that it is most often written."""
    if not entries:
        raise InputError("the file holds no names.", path)
    uses = Counter(kind for _, kind, _ in entries)
    usual = {kind.lower(): kind for kind, _ in reversed(uses.most_common())}
    if len(usual) > MAX_TYPES:
        raise InputError(
            f"{len(usual):,} types, such as {quoted(entries[0][1])}, are over the limit of "
            f'{MAX_TYPES}. If that column holds ids, head the other "name" and give --type.',
            path,
        )
    type_of: dict[str, str] = {}
    clashes: dict[str, Line] = {}
    for number, kind, name in entries:
        kind = usual[kind.lower()]
        if type_of.setdefault(name, kind) != kind:
            clashes.setdefault(name, (number, kind))
    for name, (number, kind) in list(clashes.items())[:1]:
        log.warning(
            "%s:%d: names with more than one type keep their first: %s (%s is %s, not %s)",
            *(path, number, f"{len(clashes):,}", quoted(name), type_of[name], kind),
        )
    return [(kind, name) for name, kind in type_of.items()]
