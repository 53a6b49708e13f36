from pathlib import Path
from typing import Annotated

import typer

from nerblend.settings import from_json


def command(
    noisy: Annotated[Path, typer.Argument(help="The noisy corpus.")],
    names: Annotated[Path, typer.Option(help="The table of gene and name.")],
    test: Annotated[list[str], typer.Option(help="NAME=PATH of a gold corpus; repeatable.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The table of counts.")],
    settings: Annotated[str, typer.Option(help="The bootstrap tagger's, as JSON.")] = "{}",
) -> None:
    """Train and score the bootstrap tagger without each of its parts in turn.

    \b
    Example:
      nerblend step gene-ablations noisy.iob2 --names gene_names.tsv \\
        --test abstracts=abstracts.jsonl -o ablations.tsv
    """
    from nerblend.formats.read import read, read_corpus, read_quietly
    from nerblend.formats.source import named_paths
    from nerblend.formats.tables import write_table
    from nerblend.noisy.databases.read import read_gene_names
    from nerblend.noisy.gazetteer import GeneNames
    from nerblend.studies.genes.ablations import ablations
    from nerblend.taggers.bootstrap import BootstrapSettings

    options = BootstrapSettings.parse(from_json(settings))
    training, gazetteer = read(noisy), GeneNames.of(read_gene_names(names).to_numpy())
    tests = {
        name: (read_corpus(p), read_quietly(p).mentions) for name, p in named_paths(test).items()
    }
    write_table(output, ablations(training.corpus, training.spans, gazetteer, tests, options))
