import logging
from pathlib import Path
from typing import Annotated

import typer

from nerblend.files import refuse_overwrite

log = logging.getLogger(__name__)


def command(
    lists: Annotated[list[Path], typer.Option(help="A file of articles' genes; repeatable.")],
    names: Annotated[list[Path], typer.Option(help="A file of genes' names; repeatable.")],
    out_lists: Annotated[Path, typer.Option(help="The table of article and gene.")],
    out_names: Annotated[Path, typer.Option(help="The table of gene and name.")],
) -> None:
    """Bring gene databases' files to two plain tables with the same gene ids.

    \b
    Example:
      nerblend step gene-tables --lists gene2pubmed.gz --names Homo_sapiens.gene_info.gz \\
        --out-lists article_genes.tsv --out-names gene_names.tsv
    """
    from nerblend.formats.tables import write_table
    from nerblend.noisy.databases.read import read_gene_tables

    for output in (out_lists, out_names):
        refuse_overwrite(output, [*lists, *names])
    article_genes, gene_names = read_gene_tables(lists, names)
    write_table(out_lists, article_genes)
    write_table(out_names, gene_names)
    log.info(
        "%d articles list %d genes; %d genes have %d names.",
        article_genes["article"].nunique(),
        article_genes["gene"].nunique(),
        gene_names["gene"].nunique(),
        len(gene_names),
    )
