"""The count tables of the combination study, and the parts that its jobs write.

A part is a list of blocks. A block names its table and has a list, or one value for all its rows,
for each of the table's columns. Jobs write parts as JSON, so only the last step loads pandas.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nerblend.errors import InputError
from nerblend.evaluation.mistakes import EXAMPLE_COLUMNS
from nerblend.evaluation.scores import ENTITY_COUNTS, RELAXED_COUNTS
from nerblend.files import read_bytes, write_text
from nerblend.formats.tables import write_table

if TYPE_CHECKING:
    import pandas as pd

Block = dict[str, Any]

COUNTS = (*ENTITY_COUNTS, *RELAXED_COUNTS)
EXACT = COUNTS[:3]
_RUN = ("pool", "method", "train_docs", "split")
COLUMNS = {
    "systems": ("pool", "system", "type", *COUNTS),
    "scores": (*_RUN, "type", *COUNTS, *(f"even_{name}" for name in EXACT)),
    "subsets": ("pool", "system", "subset", *ENTITY_COUNTS),
    "corpus": ("corpus", "documents", "sentences", "tokens", "type", "entities", "entity_tokens"),
    "weights": (*_RUN, "system", "category", "weight"),
    "agreement": ("pool", "system", "other", "found", "other_found", "shared"),
    "mistakes": ("pool", "system", "type", "kind", "count"),
    "splits": ("train_docs", "split", "document"),
    "examples": ("pool", "system", *EXAMPLE_COLUMNS),
    "documents": (*_RUN, "document", "type", *EXACT),
}
FILES = {name: f"{name}.tsv" for name in COLUMNS} | {"documents": "documents.tsv.gz"}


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
        name: {column: [] for column in columns} for name, columns in COLUMNS.items()
    }
    for block in blocks:
        rows = max((len(value) for value in block.values() if isinstance(value, list)), default=1)
        for name, column in tables[block["table"]].items():
            column += block[name] if isinstance(block[name], list) else [block[name]] * rows
    frames = {name: pd.DataFrame(columns) for name, columns in tables.items()}
    # Each pool's jobs report these again.
    return frames | {n: frames[n].drop_duplicates(ignore_index=True) for n in ("corpus", "splits")}


def write_tables(folder: Path, frames: dict[str, "pd.DataFrame"]) -> None:
    for name, frame in frames.items():
        write_table(folder / FILES[name], frame)
