from pathlib import Path
from typing import Annotated

import typer

from nerblend.settings import from_json
from nerblend.studies.combination.config import SplitSettings
from nerblend.studies.combination.jobs import split_blocks
from nerblend.studies.combination.parts import write_part
from nerblend.studies.combination.pool import load_pool

Size = Annotated[int, typer.Option(min=1, help="The number of labelled documents.")]
Json = Annotated[str, typer.Option(metavar="JSON")]


def command(
    pool: Path,
    size: Size,
    split: Annotated[int, typer.Option(min=1, help="Which draw of that size.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Its part of the count tables.")],
    errors: Annotated[list[str] | None, typer.Option(help="List this method's too.")] = None,
    settings: Json = "{}",
) -> None:
    """Fit every combiner on one split's labelled documents, and score the rest.

    \b
    Example:
      nerblend step split pool.zip --size 10 --split 1 -o 10-1.json
    """
    chosen = SplitSettings.parse(from_json(settings))
    write_part(output, list(split_blocks(*load_pool(pool), size, split, chosen, errors or ())))
