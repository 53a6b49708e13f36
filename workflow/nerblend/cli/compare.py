import logging
from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.options import Gold, Predictions, reading
from nerblend.files import STANDARD, read_bytes, write_bytes
from nerblend.formats.labelled import ReadOptions

log = logging.getLogger(__name__)


@reading
def command(
    options: ReadOptions,
    gold: Gold,
    predictions: Predictions,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="A new or empty folder, or that of an earlier comparison, which is replaced.",
        ),
    ],
    sizes: Annotated[
        list[int] | None,
        typer.Option(
            "--size",
            min=1,
            metavar="N",
            help="Test documents that combiners learn from; repeatable. [default: by the input]",
        ),
    ] = None,
    splits: Annotated[int, typer.Option(min=1, help="Random splits of each size.")] = 5,
    seed: Annotated[int, typer.Option(min=0, help="For the splits and the resampling.")] = 2005,
    training: Annotated[
        str | None, typer.Option(metavar="FILE", help="The systems' training corpus, for span.")
    ] = None,
    development: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A labelled corpus for the combiners to learn from."),
    ] = None,
    development_outputs: Annotated[
        list[str] | None,
        typer.Option(
            "--development-output",
            metavar="[NAME=]FILE",
            help="A system's output for that corpus; give one for each system.",
        ),
    ] = None,
    alternatives: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Other accepted mentions, as in BC2GM's ALTGENE.eval."),
    ] = None,
    combiners: Annotated[
        list[str] | None,
        typer.Option(
            "--combiner", metavar="NAME", help="A combiner to fit; repeatable. [default: all]"
        ),
    ] = None,
    threads: Annotated[
        int | None, typer.Option(min=1, help="The results are the same. [default: every core]")
    ] = None,
) -> None:
    """Compare systems and their combinations, with tests and a report.

    Prints the headline table, and writes DIR/report.html, tables/, figures/ and the counts.

    \b
    Examples:
      nerblend compare gold.iob2 a.iob2 b.iob2 c.iob2 -o study
      nerblend compare gold.iob2 old=run1/out.txt new=run2/out.txt --size 20 -o study
      nerblend compare test.iob2 a.iob2 b.iob2 --development dev.iob2 \\
        --development-output a=a.dev.iob2 --development-output b=b.dev.iob2 -o study
    """
    from nerblend.api.comparing import compare
    from nerblend.formats.options import PARSERS
    from nerblend.formats.source import named_sources

    compare(
        gold,
        named_sources(predictions),
        output,
        training=training,
        development=development,
        development_predictions=named_sources(development_outputs) if development_outputs else None,
        alternatives=alternatives,
        combiners=combiners,
        sizes=sizes or None,
        splits=splits,
        seed=seed,
        threads=threads,
        **{name: getattr(options, name) for name in PARSERS},
    )
    write_bytes(STANDARD, read_bytes(output / "tables/headline.md"))
    log.info("The report is %s", output / "report.html")
