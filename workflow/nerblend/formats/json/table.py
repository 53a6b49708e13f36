"""A table whose cells hold lists, as pandas and Label Studio write records to CSV."""

import ast
import json
import re
from pathlib import Path
from typing import Any

from nerblend.errors import InputError
from nerblend.formats.json.keys import TOKENS
from nerblend.formats.json.records import Record, plain_keys
from nerblend.formats.limits import quoted
from nerblend.formats.text_tables import Rows, holds_labels, holds_lists

_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?[0-9]+""")
_NESTED = re.compile(r"\[\s*[\[({]")


def table_records(header: list[str], rows: Rows, path: Path) -> list[Record]:
    """Labels may also stand in a cell with spaces between them; the tokens then do too."""
    columns = [[cells[number] for _, cells in rows] for number in range(len(header))]
    lists = {number for number, cells in enumerate(columns) if holds_lists(cells)}
    spaced = {number for number, cells in enumerate(columns) if holds_labels(cells)}
    names = [name.lower() for name in header]
    if spaced and (found := [names.index(n) for n in (*TOKENS, "sentence") if n in names]):
        spaced.add(found[0])
        names[found[0]] = "tokens"
    records = []
    for line, cells in rows:
        values = [
            _list(cell, path, line) if i in lists else cell.split() if i in spaced else cell
            for i, cell in enumerate(cells[: len(names)])
        ]
        records.append(Record(plain_keys(dict(zip(names, values, strict=True))), path, line))
    return records


def _list(cell: str, path: Path, line: int) -> Any:
    """From JSON, or from Python's or NumPy's way of printing a list."""
    try:
        if not _NESTED.match(cell):
            if _ITEM.sub("", cell).strip("[], \n"):
                raise ValueError(cell)
            return [ast.literal_eval(item) for item in _ITEM.findall(cell)]
        try:
            return json.loads(cell)
        except ValueError:
            return json.loads(json.dumps(ast.literal_eval(cell)))  # tuples become lists
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        cause = f"the list {quoted(cell)} cannot be read. Save the table with to_json instead."
        raise InputError(cause, path, line) from error
