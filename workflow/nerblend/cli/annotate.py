import logging
from pathlib import Path
from typing import Annotated

import typer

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
    genes: Annotated[
        list[Path],
        typer.Option(help="Each article's genes: gene2pubmed, GAF, FlyBase or two columns."),
    ],
    names: Annotated[
        list[Path], typer.Option(help="Each gene's names: gene_info, GAF, FlyBase or two columns.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="CoNLL by default.")] = STANDARD,
    exclude: Annotated[
        list[Path] | None, typer.Option(help="A test corpus, whose articles are left out.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="A bootstrap tagger, to check the matches and add to them.")
    ] = None,
    to: OutputFormat = None,
) -> None:
    """Make training data: label each article with the names of the genes listed for it.

    Matching ignores case and punctuation. Articles with no list are left out, and any
    annotations in TEXTS are not read. --genes, --names and --exclude may be repeated.

    \b
    Examples:
      nerblend annotate abstracts.PubTator --genes gene2pubmed.gz \\
        --names Homo_sapiens.gene_info.gz --exclude gold.PubTator -o noisy.iob2
      nerblend annotate papers/*.txt --genes genes.tsv --names names.tsv \\
        --model bootstrap.model -o papers.iob2
    """
    from nerblend.formats.read import input_files, read_corpus
    from nerblend.formats.write import write
    from nerblend.noisy.databases.read import read_gene_tables
    from nerblend.noisy.exclusion import training_articles
    from nerblend.noisy.lists import GeneLists

    exclude = exclude or []
    refuse_overwrite(output, [*input_files([*texts, *exclude]), *genes, *names, model])
    lists = GeneLists(*read_gene_tables(genes, names))
    corpus = Corpus.concatenate([read_corpus(path) for path in texts])
    corpus = training_articles(corpus, lists, [read_corpus(path) for path in exclude])
    spans = lists.label(corpus)
    if model:
        spans = _joined_with(model, corpus, spans)
    if not len(spans):
        raise InputError(
            f"no name of a listed gene occurs in its article ({len(corpus.document_ids):,} have "
            "a list). Check that the list, the names and the texts belong together.",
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
