"""`nerblend bootstrap`: train the gene tagger that needs no gold labels."""

from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.options import reading
from nerblend.files import refuse_overwrite
from nerblend.formats.labelled import ReadOptions
from nerblend.settings import from_json


@reading
def command(
    options: ReadOptions,
    noisy: Annotated[Path, typer.Argument(help="A corpus from `nerblend annotate`.")],
    names: Annotated[Path, typer.Option(help="The names of all of the organism's genes.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model, for `nerblend tag`.")],
    settings: Annotated[str, typer.Option(help="JSON; see docs/genes.md.")] = "{}",
) -> None:
    """Train the bootstrap gene tagger, which needs no gold labels and no parser.

    \b
    Example:
      nerblend bootstrap noisy.iob2 --names Homo_sapiens.gene_info.gz -o genes.model
    """
    from nerblend.corpus.tokenise import style_of
    from nerblend.formats.read import read
    from nerblend.noisy.databases.read import read_gene_names
    from nerblend.noisy.gazetteer import Gazetteer
    from nerblend.taggers import registry
    from nerblend.taggers.bootstrap import Bootstrap, BootstrapSettings

    refuse_overwrite(output, [noisy, names])
    tagger = Bootstrap(BootstrapSettings.parse(from_json(settings)))
    training = read(noisy, options)
    tagger.fit(training.corpus, training.spans, Gazetteer.of(read_gene_names(names).to_numpy()))
    registry.save(output, tagger, style_of(training.corpus.words))
