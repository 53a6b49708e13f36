import logging
from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.dictionary_options import DictionaryFile, OnlyType
from nerblend.cli.options import OutputFormat
from nerblend.corpus import Corpus, Spans
from nerblend.errors import InputError
from nerblend.files import STANDARD, refuse_overwrite

log = logging.getLogger(__name__)


def command(
    texts: Annotated[
        list[Path],
        typer.Argument(help="Articles in any format. A text file's name is its article's id."),
    ],
    dictionary: DictionaryFile = None,
    only_type: OnlyType = None,
    genes: Annotated[
        list[Path] | None,
        typer.Option(help="Each article's genes: gene2pubmed, GAF, FlyBase or two columns."),
    ] = None,
    names: Annotated[
        list[Path] | None,
        typer.Option(help="Each gene's names: gene_info, GAF, FlyBase or two columns."),
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="CoNLL by default.")] = STANDARD,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="A test corpus, whose articles are left out.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="A bootstrap tagger, to check the matches and add to them.")
    ] = None,
    to: OutputFormat = None,
) -> None:
    """Make training data: label text with a dictionary's names, or with each article's genes.

    Annotations in TEXTS are not read. With gene lists, articles that have no list are left out.
    --genes, --names and --exclude may be repeated.

    \b
    Examples:
      nerblend annotate abstracts/*.txt --dictionary names.tsv -o matches.iob2
      nerblend annotate abstracts.PubTator --genes gene2pubmed.gz \\
        --names Homo_sapiens.gene_info.gz --exclude gold.PubTator -o noisy.iob2
      nerblend annotate papers/*.txt --genes genes.tsv --names names.tsv \\
        --model bootstrap.model -o papers.iob2
    """
    from nerblend.formats.read import input_files, read_corpus
    from nerblend.formats.write import write
    from nerblend.noisy.dictionary_files import load_dictionary
    from nerblend.noisy.exclusion import outside_tests, training_articles

    exclude, genes, names = exclude or [], genes or [], names or []
    refuse_overwrite(output, [*input_files([*texts, *exclude]), dictionary, *genes, *names, model])
    if (genes or names or model) if dictionary else (only_type or not (genes and names)):
        raise InputError(
            "give either --dictionary, or both --genes and --names. --type goes with the first and "
            "--model with the second; `nerblend tag` applies a model that has its own dictionary."
        )
    corpus = Corpus.concatenate([read_corpus(path) for path in texts])
    tests = [read_corpus(path) for path in exclude]
    if dictionary:
        known, corpus = load_dictionary(dictionary, only_type), outside_tests(corpus, tests)
        spans = known.label(corpus)
        known.check(spans, corpus)
    else:
        from nerblend.noisy.databases.read import read_gene_tables
        from nerblend.noisy.lists import GeneLists

        lists = GeneLists(*read_gene_tables(genes, names))
        corpus = training_articles(corpus, lists, tests)
        spans = lists.label(corpus)
        if model:
            spans = _joined_with(model, corpus, spans)
        if not len(spans):
            raise InputError(
                f"no name of a listed gene occurs in its article ({len(corpus.document_ids):,} "
                "have a list). Check that the list, the names and the texts belong together.",
                genes[0],
            )
    write(output, corpus, spans, form=to)
    log.info("Labelled %d names in %d articles.", len(spans), len(corpus.document_ids))


def _joined_with(model: Path, corpus: Corpus, listed: Spans) -> Spans:
    from nerblend.taggers import registry
    from nerblend.taggers.bootstrap import Bootstrap

    tagger = registry.load(model)
    if not isinstance(tagger, Bootstrap):
        raise InputError("not a bootstrap model; train one with `nerblend bootstrap`.", model)
    return tagger.predict(corpus, listed)
