"""`nerblend tag`: label text with a saved model."""

from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.options import OutputFormat, reading
from nerblend.files import STANDARD, refuse_overwrite
from nerblend.formats.conllu import with_parse
from nerblend.formats.labelled import ReadOptions
from nerblend.formats.read import input_files, read_corpus
from nerblend.formats.write import write


@reading
def command(
    options: ReadOptions,
    model: Annotated[Path, typer.Argument(help="A model from `nerblend train`.")],
    text: Annotated[Path, typer.Argument(help="Plain text, or any format; labels are ignored.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Its extension chooses the format.")
    ] = STANDARD,
    to: OutputFormat = None,
    parse: Annotated[
        list[Path] | None, typer.Option(help="The text's parse in CoNLL-U; repeat for shards.")
    ] = None,
) -> None:
    """Find entities in text. Input that is not yet tokens gets character offsets.

    \b
    Examples:
      nerblend tag crf.model test.iob2 -o predicted.iob2
      nerblend tag crf.model abstract.txt -o entities.jsonl
      echo "IL-2 activates T cells." | nerblend tag crf.model -
    """
    from nerblend.taggers import registry

    refuse_overwrite(output, [model, *input_files([text]), *(parse or ())])
    tagger, style = registry.load_with_style(model)
    corpus = read_corpus(text, options, style)
    spans = tagger.predict(with_parse(corpus, parse) if parse else corpus)
    write(output, corpus, spans, form=to, offsets=True)
