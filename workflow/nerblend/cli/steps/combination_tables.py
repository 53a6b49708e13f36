from pathlib import Path
from typing import Annotated

import typer

from nerblend.studies.combination.parts import join, read_part
from nerblend.studies.stored import write_counts


def command(
    parts: list[Path],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the tables.")],
) -> None:
    """Join the parts that the pool and split jobs wrote into the count tables.

    \b
    Example:
      nerblend step combination-tables whole.json 10-1.json 10-2.json -o results/mine
    """
    write_counts(output, "combination", join(block for part in parts for block in read_part(part)))
