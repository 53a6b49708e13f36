"""The parts of the count tables that a combination study's jobs write.

A part is a list of blocks. A block names its table and has a list, or one value for all its rows,
for each of the table's columns. Jobs write parts as JSON, so only the last step loads pandas.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nerblend.errors import InputError
from nerblend.files import read_bytes, write_text
from nerblend.studies.combination.kind import TABLES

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

    tables: dict[str, dict[str, list[Any]]] = {
        table.name: {column: [] for column in table.columns} for table in TABLES
    }
    for block in blocks:
        rows = max((len(value) for value in block.values() if isinstance(value, list)), default=1)
        for name, column in tables[block["table"]].items():
            column += block[name] if isinstance(block[name], list) else [block[name]] * rows
    frames = {name: pd.DataFrame(columns) for name, columns in tables.items()}
    # Each pool's jobs report these again.
    return frames | {n: frames[n].drop_duplicates(ignore_index=True) for n in ("corpus", "splits")}
