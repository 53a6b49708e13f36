"""`nerblend errors`: every error, with the systems that make it."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.options import Gold, Predictions, reading
from nerblend.files import STANDARD, refuse_overwrite
from nerblend.formats.labelled import ReadOptions

log = logging.getLogger(__name__)


@reading
def command(
    options: ReadOptions,
    gold: Gold,
    predictions: Predictions,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A tab-separated table.")
    ] = STANDARD,
    alternatives: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Other boundaries that the gold accepts.")
    ] = None,
) -> None:
    """List each wrong or missed mention, with its context and the systems that make the error.

    Errors that every system makes come first, since they are often errors in the gold.

    \b
    Example:
      nerblend errors gold.iob2 a.iob2 b.iob2 -o errors.tsv
    """
    from nerblend.alignment.align import read_aligned
    from nerblend.evaluation.error_list import list_errors
    from nerblend.formats.read import input_files
    from nerblend.formats.source import Given, named_sources
    from nerblend.formats.tables import write_table

    given: list[Given] = [gold, *named_sources(predictions).values(), *filter(None, [alternatives])]
    refuse_overwrite(output, input_files(given))
    rows = list_errors(read_aligned(gold, predictions, options, alternatives))
    write_table(output, rows)
    shared = int((rows["count"] == len(predictions)).sum())
    everyone = f"; every system makes the first {shared:,}" * (len(predictions) > 1 and shared > 0)
    log.info("Errors: %s%s.", f"{len(rows):,}", everyone)
