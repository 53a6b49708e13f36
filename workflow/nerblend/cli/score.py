"""`nerblend score`: precision, recall and F of one or more systems."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from nerblend.alignment.align import read_aligned
from nerblend.cli.options import Gold, reading
from nerblend.evaluation.scoreboard import Match, Row, scoreboard
from nerblend.files import STANDARD, write_text
from nerblend.formats.labelled import ReadOptions
from nerblend.formats.limits import printable
from nerblend.formats.read import read_ids
from nerblend.formats.source import named_paths
from nerblend.formats.tables import rows_to_tsv


@reading
def command(
    options: ReadOptions,
    gold: Gold,
    predictions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PRED]...",
            help="Each system's output: [NAME=]PATH[::OPTION=VALUE]. "
            "With none, GOLD holds both the gold and the predicted labels.",
        ),
    ] = None,
    form: Annotated[
        Literal["table", "tsv", "json"], typer.Option("--format", help="How to print the scores.")
    ] = "table",
    match: Annotated[
        Match, typer.Option(help="Which boundaries must agree, for precision, recall and F.")
    ] = "exact",
    subset: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]PATH", help="Also score the document ids listed in a file."),
    ] = None,
    alternatives: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Other right boundaries, as in BC2GM's ALTGENE.eval."),
    ] = None,
) -> None:
    """Score systems against gold labels, by type and overall.

    An entity is right when its type, first character and last character agree; `left` and `right`
    need only that boundary. Rates are micro-averaged percentages. Files may be in any format that
    `convert` reads, in any mix, and - is standard input.

    \b
    Examples:
      nerblend score gold.iob2 a.iob2 b.iob2
      nerblend score gold-and-predicted.tsv
      nerblend score gold.iob2 bert=runs/1/out.txt --repair drop --format tsv
      nerblend score gold.PubTator found.jsonl --types Gene
      nerblend score GENE.eval found.eval --alternatives ALTGENE.eval
      nerblend score gold.iob2 a.iob2 --subset 1990-1999.lst --subset 2000-2001.lst
    """
    subsets = {name: read_ids(path) for name, path in named_paths(subset or [], "subsets").items()}
    aligned = read_aligned(gold, predictions or [], options, alternatives)
    header, rows = scoreboard(aligned, match, subsets)
    write_text(STANDARD, {"table": _table, "tsv": rows_to_tsv, "json": _json}[form](header, rows))


def _table(header: Sequence[str], rows: list[Row]) -> str:
    columns = []
    for name, *values in zip(header, *rows, strict=True):
        cells = [name, *(f"{v:.2f}" if isinstance(v, float) else printable(str(v)) for v in values)]
        justify = str.ljust if isinstance(values[0], str) else str.rjust
        width = max(map(len, cells))
        columns.append([justify(cell, width) for cell in cells])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def _json(header: Sequence[str], rows: list[Row]) -> str:
    records = [dict(zip(header, row, strict=True)) for row in rows]
    return json.dumps(records, ensure_ascii=False, indent=1) + "\n"
