"""The one dialect of tab-separated tables: plain to read, and safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nerblend.errors import InputError
from nerblend.files import read_text, write_text

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


def as_text(cell: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def rows_to_tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats have six significant digits, and at least two decimals; NaN and None are empty."""
    return "".join("\t".join(map(_cell, row)) + "\n" for row in (header, *rows))


def write_table(path: Path, frame: "pd.DataFrame") -> None:
    """Write the columns, without the index."""
    columns = []
    for _, column in frame.items():
        codes, values = column.factorize()
        cells = [*map(_cell, values.tolist()), ""]
        columns.append(map(cells.__getitem__, codes.tolist()))
    rows = map("\t".join, zip(*columns, strict=True))
    write_text(path, "\n".join(["\t".join(map(_cell, frame.columns)), *rows, ""]))


def read_table(path: Path, text: Iterable[str] = ()) -> "pd.DataFrame":
    """The columns in `text` stay strings. An empty cell is NaN only among numbers."""
    import pandas as pd

    content = read_text(path)
    header = next(csv.reader(io.StringIO(content.partition("\n")[0]), delimiter="\t"), [])
    names = set(text)
    try:
        frame = pd.read_csv(
            io.StringIO(content),
            sep="\t",
            dtype=dict.fromkeys(names, "str"),
            keep_default_na=False,
            na_values={name: [""] for name in header if name not in names},
            index_col=False,
            low_memory=False,
        )
    except (pd.errors.EmptyDataError, pd.errors.ParserError) as error:
        raise InputError(f"not a tab-separated table ({str(error).strip()}).", path) from error
    for name in map(str, frame.select_dtypes("str").columns):
        frame[name] = frame[name].fillna("")
        if "'" in content:
            frame[name] = frame[name].map(from_text).astype("str")
    return frame.rename(columns=from_text)


def _cell(value: object) -> str:
    if isinstance(value, str):
        cell = as_text(value)
        needs_quotes = any(character in cell for character in '\t\n\r"')
        return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell
    if isinstance(value, float):
        if math.isnan(value):
            return ""
        return repr(float(f"{value:.6g}" if abs(value) < 1e4 else f"{value:.2f}") + 0.0)
    return "" if value is None else str(value)
