from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.options import OutputFormat, reading
from nerblend.formats.labelled import ReadOptions


@reading
def command(
    predictions: Annotated[
        list[str],
        typer.Argument(metavar="PRED...", help="Two or more outputs, as PATH or NAME=PATH."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The combined entities, for all documents.")
    ] = Path("-"),
    gold: Annotated[
        Path | None, typer.Option(metavar="LABELLED", help="Right labels for some documents.")
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="span, majority, best-single, vote, vote-K, exp, exp-per-type, crf or crf-untied; "
            "add -iob2 to a vote, exp or crf to keep adjacent entities apart. [default: span]",
        ),
    ] = None,
    training: Annotated[
        Path | None,
        typer.Option(help="Other labelled text. span trains a tagger on it, as a second opinion."),
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="MODEL", help="Save the model.")] = None,
    model: Annotated[Path | None, typer.Option(help="Apply a saved model.")] = None,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Write a confidence for each entity.")
    ] = False,
    to: OutputFormat = None,
    *,
    options: ReadOptions,
) -> None:
    """Combine several systems' entities into one set, with or without labelled documents.

    \b
    Examples:
      nerblend combine a.iob2 b.iob2 c.iob2 --confidence -o combined.iob2
      nerblend combine a.iob2 b.iob2 c.iob2 --gold ten.iob2 --save blend.model -o combined.iob2
      nerblend combine new/a.iob2 new/b.iob2 new/c.iob2 --model blend.model -o new.iob2
    """
    from nerblend.api.combining import combine_files

    combine_files(
        predictions,
        output,
        gold=gold,
        method=method,
        training=training,
        save=save,
        model=model,
        confidence=confidence,
        form=to,
        options=options,
    )
