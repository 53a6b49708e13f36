from pathlib import Path
from typing import Annotated

import typer

from nerblend.settings import from_json


def command(
    documents: Annotated[Path, typer.Argument(help="A study's counts for each document.")],
    intervals: Annotated[Path, typer.Option(help="Each F with its confidence interval.")],
    comparisons: Annotated[Path, typer.Option(help="Each planned difference with its test.")],
    settings: Annotated[str, typer.Option(help="JSON with resamples, permutations, seed.")] = "{}",
) -> None:
    """Compute a study's confidence intervals and significance tests.

    \b
    Example:
      nerblend step evidence documents.tsv.gz --intervals intervals.tsv \\
        --comparisons comparisons.tsv --settings '{"seed": 1}'
    """
    from nerblend.formats.tables import read_table
    from nerblend.studies.evidence import EvidenceSettings, write_evidence

    chosen = EvidenceSettings.parse(from_json(settings))
    write_evidence(read_table(documents), chosen, intervals, comparisons)
