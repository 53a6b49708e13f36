from pathlib import Path
from typing import Annotated

import typer

from nerblend.settings import from_json
from nerblend.studies.config import Resampling
from nerblend.studies.description import Description


def command(
    folder: Annotated[Path, typer.Argument(help="A study's folder, with documents.tsv.gz.")],
    description: Annotated[str, typer.Option(help="The study's description, as JSON.")],
    settings: Annotated[str, typer.Option(help="JSON with resamples, permutations, seed.")] = "{}",
) -> None:
    """Write a study's description, confidence intervals and significance tests.

    \b
    Example:
      nerblend step statistics results/mine --description "$(cat results/mine/study.json)"
    """
    from nerblend.studies.kinds import KINDS
    from nerblend.studies.statistics import write_statistics
    from nerblend.studies.stored import read_count_table

    study = Description.parse(from_json(description))
    table = KINDS[study.kind].tables["documents"]
    documents = read_count_table(folder / table.file, table)
    write_statistics(folder, study, documents, Resampling.parse(from_json(settings)))
