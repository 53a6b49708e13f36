from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.steps.split import Json, Size
from nerblend.files import write_text
from nerblend.formats.tables import rows_to_tsv
from nerblend.settings import from_json
from nerblend.studies.combination.ablations import span_ablations
from nerblend.studies.combination.config import SplitSettings
from nerblend.studies.combination.pool import load_pool
from nerblend.studies.declaration import ABLATIONS


def command(
    pool: Path,
    size: Size,
    splits: Annotated[int, typer.Option(min=1, help="How many draws of that size.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The counts, as TSV.")],
    settings: Json = "{}",
) -> None:
    """Score the span combiner without each of its parts in turn.

    \b
    Example:
      nerblend step span-ablations pool.zip --size 10 --splits 5 -o ablations.tsv
    """
    chosen = SplitSettings.parse(from_json(settings))
    rows = span_ablations(load_pool(pool)[0], size, splits, chosen)
    write_text(output, rows_to_tsv(list(ABLATIONS.columns), rows))
