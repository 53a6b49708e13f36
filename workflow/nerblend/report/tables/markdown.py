"""A table as Markdown, with aligned columns so that it also reads well as plain text."""

import re
from functools import cache

from nerblend.report.tables.table import Cell, Table

_SPECIAL = re.compile(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])")


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


@cache
def _cell(cell: Cell) -> str:
    text = f"**{cell.text}**" if cell.bold else _escape(cell.text)
    return f"{text}{cell.mark}" + (f" {cell.interval}" if cell.interval else "")


def markdown(table: Table) -> str:
    columns = []
    for column in table.columns:
        heading, cells = _escape(column.heading), list(map(_cell, column.cells))
        width = max(3, len(heading), *map(len, cells))
        rule = "-" * (width - 1) + (":" if column.numeric else "-")
        pad = str.rjust if column.numeric else str.ljust
        columns.append([pad(cell, width) for cell in (heading, rule, *cells)])
    lines = (f"| {' | '.join(row)} |\n" for row in zip(*columns, strict=True))
    return f"**{_escape(table.title)}.** {_escape(table.legend)}\n\n{''.join(lines)}"
