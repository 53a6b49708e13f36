"""`nerblend train`: fit a configured tagger."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from nerblend.cli.options import reading
from nerblend.cli.tagger_options import Config, Parse, Parser, Threads
from nerblend.files import refuse_overwrite
from nerblend.formats.labelled import ReadOptions
from nerblend.formats.read import input_files, read_quietly
from nerblend.settings import from_json


@reading
def command(
    options: ReadOptions,
    corpora: Annotated[
        list[str] | None, typer.Argument(metavar="CORPUS...", help="Labelled text, in any format.")
    ] = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model to write.")],
    tagger: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A configured tagger. [default: crf-document]"),
    ] = None,
    engine: Annotated[
        Literal["native", "crfsuite"] | None, typer.Option(help="What trains a first-order CRF.")
    ] = None,
    config: Config = None,
    settings: Annotated[
        str | None, typer.Option(metavar="JSON", help="All settings, in place of a config.")
    ] = None,
    parser: Parser = None,
    parse: Parse = None,
    threads: Threads = None,
) -> None:
    """Train a tagger on labelled text.

    \b
    Examples:
      nerblend train train.iob2 -o genes.model
      nerblend train train.PubTator dev.PubTator --tagger crf-basic -o crf.model
      nerblend train train.iob2 --tagger mine --config mine.yaml -o mine.model
    """
    from nerblend.api import training
    from nerblend.taggers.registry import save_trained
    from nerblend.taggers.trained import Parsing

    corpora, parsing = corpora or [], Parsing(parse or (), parser)
    given = from_json(settings) if settings else None
    model = training.untrained(tagger, given, config, engine, threads)
    refuse_overwrite(output, [*input_files(corpora), config, *parsing.files, *model.tagger.files()])
    labelled = [read_quietly(corpus, options.as_role("gold")) for corpus in corpora]
    save_trained(output, training.fit(model, labelled, parsing))
