"""The parts of the count tables that a combination study's jobs write.

A part is a list of blocks. A block names its table and has a list, or one value for all its rows,
for each of the table's columns. Jobs write parts as JSON, so only the last step loads pandas.
"""

import json
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nerblend.errors import InputError
from nerblend.files import read_bytes, write_text
from nerblend.studies.combination.kind import TABLES
from nerblend.studies.declaration import Role

if TYPE_CHECKING:
    import pandas as pd

Block = dict[str, Any]


def write_part(path: Path, blocks: list[Block]) -> None:
    write_text(path, json.dumps(blocks, separators=(",", ":")))


def read_part(path: Path) -> list[Block]:
    try:
        return json.loads(read_bytes(path))
    except ValueError as error:
        raise InputError(f"not a part of the count tables ({error}).", path) from error


def join(blocks: Iterable[Block]) -> dict[str, "pd.DataFrame"]:
    """Every table, with its rows in the order of the blocks."""
    import pandas as pd

    by_table: dict[str, list[Block]] = {table.name: [] for table in TABLES}
    for block in blocks:
        by_table[block["table"]].append(block)
    frames = {}
    for table in TABLES:
        parts = by_table[table.name]
        rows = [max((len(v) for v in b.values() if isinstance(v, list)), default=1) for b in parts]
        columns = {n: _column([b[n] for b in parts], rows, r) for n, r in table.columns.items()}
        frames[table.name] = pd.DataFrame(columns)
    # Each pool's jobs report these again.
    return frames | {n: frames[n].drop_duplicates(ignore_index=True) for n in ("corpus", "splits")}


def _column(values: list[Any], rows: list[int], role: Role) -> "pd.Series":
    """From each block's list or single value."""
    import numpy as np
    import pandas as pd

    lists = [value if isinstance(value, list) else [value] for value in values]
    sizes = np.array([len(each) for each in lists], int)
    kind = {"text": object, "estimate": float}.get(role, int)
    column = np.fromiter(chain.from_iterable(lists), kind, sizes.sum())
    if len(column) < sum(rows) or 0 in rows:
        column = column.repeat(np.repeat(np.where(sizes == 1, rows, 1), sizes))
    return pd.Series(column, dtype="str" if role == "text" else None)
