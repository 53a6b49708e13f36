from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.bootstrap import OnlyType
from nerblend.settings import from_json


def command(
    texts: Annotated[list[Path], typer.Argument(help="The text. Its labels are not read.")],
    dictionary: Annotated[Path, typer.Option(help="The typed names.")],
    test: Annotated[Path, typer.Option(help="The gold corpus.")],
    taggers: Annotated[str, typer.Option(help="JSON: the HMM's and the CRF's settings, by name.")],
    model: Annotated[list[str], typer.Option(help="NAME=PATH of a bootstrap model; repeatable.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The study's folder.")],
    only_type: OnlyType = None,
) -> None:
    """Score matching, two taggers trained on the matches, and bootstrap models.

    \b
    Example:
      nerblend step dictionary-counts text.PubTator --dictionary names.tsv --test gold.PubTator \\
        --taggers "$(cat taggers.json)" --model bootstrap=names.model -o study
    """
    from nerblend.corpus import Corpus
    from nerblend.formats.read import read_corpus, read_quietly
    from nerblend.formats.source import named_paths
    from nerblend.noisy.dictionary_files import load_dictionary
    from nerblend.studies.dictionary.study import count_tables
    from nerblend.studies.stored import write_counts
    from nerblend.taggers import registry

    tables = count_tables(
        Corpus.concatenate([read_corpus(path) for path in texts]),
        load_dictionary(dictionary, only_type),
        read_corpus(test),
        read_quietly(test).mentions,
        from_json(taggers),
        {name: registry.load(path) for name, path in named_paths(model).items()},
    )
    write_counts(output, "dictionary", tables)
