"""`nerblend bootstrap`: train a tagger with no gold labels."""

from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.dictionary_options import DictionaryFile, OnlyType
from nerblend.cli.options import reading
from nerblend.cores import cores
from nerblend.corpus import Corpus, Spans
from nerblend.errors import InputError
from nerblend.files import refuse_overwrite
from nerblend.formats.options import ReadOptions
from nerblend.settings import from_json


@reading
def command(
    options: ReadOptions,
    texts: Annotated[
        list[Path],
        typer.Argument(help="Text in any format; with --names, the output of `nerblend annotate`."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model, for `nerblend tag`.")],
    dictionary: DictionaryFile = None,
    other_names: Annotated[
        Path | None, typer.Option(help="More names, one on each line, whose types are unknown.")
    ] = None,
    only_type: OnlyType = None,
    names: Annotated[
        Path | None, typer.Option(help="For gene lists: the names of all of the organism's genes.")
    ] = None,
    settings: Annotated[str, typer.Option(help="JSON; see docs/dictionaries.md.")] = "{}",
    threads: Annotated[
        int | None, typer.Option(min=1, help="The model is the same for any number. [default: all]")
    ] = None,
) -> None:
    """Train a tagger from a dictionary, gene lists or both, with no gold labels and no parser.

    Without --names, labels in TEXTS are not read.

    \b
    Examples:
      nerblend bootstrap abstracts/*.txt --dictionary names.tsv -o names.model
      nerblend bootstrap abstracts.PubTator --dictionary drugs.txt --type Drug -o drugs.model
      nerblend bootstrap noisy.iob2 --names Homo_sapiens.gene_info.gz -o genes.model
      nerblend bootstrap noisy.iob2 --names gene_info.gz --dictionary diseases.tsv -o both.model
    """
    from nerblend.corpus.tokenise import style_of
    from nerblend.formats.read import input_files, read, read_corpus
    from nerblend.noisy.dictionary_files import load_dictionary
    from nerblend.taggers import registry
    from nerblend.taggers.bootstrap import Bootstrap, BootstrapSettings

    refuse_overwrite(output, [*input_files(texts), dictionary, other_names, names])
    tagger = Bootstrap(BootstrapSettings.parse(from_json(settings)), threads or cores())
    if not dictionary and (not names or other_names or only_type):
        raise InputError(
            "give either --dictionary, or --names for a corpus that `nerblend annotate` labelled "
            "from gene lists, or both. --other-names and --type go with --dictionary."
        )
    known = load_dictionary(dictionary, only_type, other_names) if dictionary else None
    if names:
        from nerblend.noisy.databases.read import read_gene_names
        from nerblend.noisy.gazetteer import GeneNames

        parts = [read(path, options) for path in texts]
        corpus = Corpus.concatenate([part.corpus for part in parts])
        listed = Spans.concatenate([p.spans for p in parts], [len(p.corpus) for p in parts])
        tagger.fit(corpus, listed, GeneNames.of(read_gene_names(names).to_numpy()), known)
    elif known:
        corpus = Corpus.concatenate([read_corpus(path, options) for path in texts])
        tagger.fit_dictionary(corpus, known)
    registry.save(output, tagger, style_of(corpus.words))
