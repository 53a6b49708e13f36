"""`nerblend tag`: label text with a saved model."""

from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.options import OutputFormat, reading
from nerblend.cli.tagger_options import Config, Parse, Parser, Threads
from nerblend.files import STANDARD, refuse_overwrite
from nerblend.formats.labelled import ReadOptions
from nerblend.formats.read import input_files, read_corpus
from nerblend.formats.write_mentions import write_mentions
from nerblend.settings import from_json


@reading
def command(
    options: ReadOptions,
    model: Annotated[
        Path, typer.Argument(help="A saved model, or the name of a tagger that needs no training.")
    ],
    text: Annotated[str, typer.Argument(help="Plain text, or any format; labels are ignored.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Its extension chooses the format.")
    ] = STANDARD,
    to: OutputFormat = None,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Write a confidence for each entity.")
    ] = False,
    config: Config = None,
    taggers: Annotated[
        str | None, typer.Option(metavar="JSON", help="Settings by name, in place of --config.")
    ] = None,
    parser: Parser = None,
    parse: Parse = None,
    threads: Threads = None,
) -> None:
    """Find entities in text. Input that is not yet tokens gets character offsets.

    \b
    Examples:
      nerblend tag crf.model test.iob2 -o predicted.iob2
      nerblend tag crf.model abstract.txt --confidence -o entities.jsonl
      nerblend tag mine.model abstract.txt --config mine.yaml -o entities.jsonl
      echo "IL-2 activates T cells." | nerblend tag crf.model -
    """
    from nerblend.api.tagging import load, parsing_of

    parsing = parsing_of(parse, parser)
    given = {"taggers": from_json(taggers)} if taggers else config
    loaded = load(model, config=given, threads=threads)
    scripts = [path for tagger in loaded.taggers() for path in tagger.files()]
    refuse_overwrite(output, [model, config, *input_files([text]), *parsing.files, *scripts])
    core = loaded.core
    tagged = core.tag(read_corpus(text, options, core.style), parsing, confidence)
    sure = tagged.confidence if confidence else None
    write_mentions(output, tagged.corpus, tagged.mentions, sure, to)
