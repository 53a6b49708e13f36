from pathlib import Path
from typing import Annotated

import typer

from nerblend.studies.combination.tables import join, read_part, write_tables


def command(
    parts: list[Path],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the tables.")],
) -> None:
    """Join the parts that the pool and split jobs wrote into the count tables.

    \b
    Example:
      nerblend step combination-tables whole.json 10-1.json 10-2.json -o results/mine
    """
    write_tables(output, join(block for part in parts for block in read_part(part)))
