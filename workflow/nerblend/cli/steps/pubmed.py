import logging
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from nerblend.errors import InputError
from nerblend.files import refuse_overwrite, write_text
from nerblend.formats.tables import rows_to_tsv
from nerblend.settings import from_json
from nerblend.sources.fetch import DEMO, by_hand
from nerblend.sources.mirrors import from_mirror
from nerblend.sources.origins import Origin, checksum, write_origins
from nerblend.sources.pubmed import fetch_abstracts
from nerblend.sources.table import TABLE, PubmedSettings, SourceSettings, read_sources, select
from nerblend.sources.web import Failure, sentence

log = logging.getLogger(__name__)


def command(
    genes: Annotated[Path, typer.Argument(help="Gene lists; their articles are fetched.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The abstracts, as PubTator.")],
    missing: Annotated[Path, typer.Option(help="Where to list the ids that gave no abstract.")],
    origin: Annotated[Path, typer.Option(help="Where to record the abstracts' origin.")],
    settings: Annotated[str, typer.Option(help="Mirrors and download settings, as JSON.")] = "{}",
    pubmed: Annotated[str, typer.Option(help="What to ask PubMed for, as JSON.")] = "{}",
    table: Annotated[Path, typer.Option(help="The table of sources.", show_default=False)] = TABLE,
) -> None:
    """Get the abstracts of listed articles from a mirror, or else from PubMed.

    An API key, if you have one, is read from the environment variable NCBI_API_KEY.

    \b
    Example:
      nerblend step pubmed article_genes.tsv -o abstracts.PubTator \\
        --missing missing.tsv --origin origin.json --pubmed '{"articles": 500}'
    """
    options = SourceSettings.parse(from_json(settings))
    query = PubmedSettings.parse(from_json(pubmed))
    for path in (output, missing, origin):
        refuse_overwrite(path, [genes])
    record, reasons = None, dict[str, str]()
    if query.mirrored:
        source = select(read_sources(table, options), query.mirrored)[0]
        record = from_mirror(source, output, options)
    if record:
        log.info("Took %s from a mirror; nothing was requested.", record.name)
    else:
        reasons = _from_pubmed(genes, output, query, options)
        record = Origin("PubMed abstracts", checksum(output), query.url)
    for reason, count in Counter(reasons.values()).items():
        log.warning("%s: %d of the ids; see %s.", reason, count, missing)
    write_text(missing, rows_to_tsv(("article", "reason"), reasons.items()))
    write_origins(origin, [record])


def _from_pubmed(
    genes: Path, output: Path, query: PubmedSettings, options: SourceSettings
) -> dict[str, str]:
    from nerblend.formats.documents import Document
    from nerblend.formats.pubtator import format_pubtator
    from nerblend.noisy.databases.read import read_article_genes

    ids = read_article_genes(genes)["article"].unique()
    try:
        articles, reasons = fetch_abstracts(ids, query, options)
    except Failure as failure:
        lines = [sentence(str(failure)), "Run the same command again to go on from there."]
        if query.mirrored:
            lines.append(f"Or save the mirror's copy as {by_hand(query.mirrored, options)}")
        raise InputError("\n".join([*lines, DEMO]), query.url) from None
    if not articles:
        raise InputError(
            f'PubMed has an abstract for none of its articles (such as "{ids[0]}"). '
            "The first column must hold PubMed ids.",
            genes,
        )
    text, _ = format_pubtator(Document(one.id, f"{one.title}\n{one.abstract}") for one in articles)
    write_text(output, text)
    log.info("Got %d abstracts.", len(articles))
    return reasons
