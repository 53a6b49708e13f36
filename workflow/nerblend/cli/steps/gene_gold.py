from pathlib import Path
from typing import Annotated

import typer

from nerblend.files import refuse_overwrite
from nerblend.settings import from_json


def command(
    files: Annotated[list[Path], typer.Argument(help="Labelled files in any format.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The text with its gene names.")],
    related: Annotated[Path, typer.Option(help="The text with its families and domains.")],
    settings: Annotated[str, typer.Option(help="JSON with types, related and documents.")] = "{}",
) -> None:
    """Gather one gold corpus of a gene study.

    \b
    Example:
      nerblend step gene-gold gold.PubTator -o abstracts.jsonl --related related.jsonl \\
        --settings '{"types": ["Gene"], "related": ["FamilyName"]}'
    """
    from nerblend.formats.documents import to_documents
    from nerblend.formats.read import input_files
    from nerblend.formats.write import write_documents
    from nerblend.studies.genes.config import GoldSettings
    from nerblend.studies.genes.gold import read_gold

    for path in (output, related):
        refuse_overwrite(path, input_files(files))
    gold = read_gold(files, GoldSettings.parse(from_json(settings)))
    for path, mentions in ((output, gold.names), (related, gold.related)):
        write_documents(path, to_documents(gold.corpus, mentions), "jsonl", gold.corpus)
