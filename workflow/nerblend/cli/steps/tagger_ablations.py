from pathlib import Path
from typing import Annotated

import typer

from nerblend.corpus import Corpus
from nerblend.files import write_text
from nerblend.formats.conllu import with_parse
from nerblend.formats.read import read
from nerblend.formats.tables import rows_to_tsv
from nerblend.settings import from_json
from nerblend.studies.declaration import ABLATIONS
from nerblend.studies.tagger_ablations import tagger_ablations
from nerblend.taggers import registry


def _parsed(corpus: Corpus, parse: list[Path] | None) -> Corpus:
    return with_parse(corpus, parse) if parse else corpus


def command(
    training: Path,
    test: Path,
    tagger: Annotated[str, typer.Option(help="Its name in the table.")],
    settings: Annotated[str, typer.Option(metavar="JSON", help="The tagger's settings.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The counts, as TSV.")],
    parse: Annotated[list[Path] | None, typer.Option(help="The training set's shards.")] = None,
    test_parse: Annotated[list[Path] | None, typer.Option(help="The test set's.")] = None,
) -> None:
    """Train and score a tagger without each of its parts in turn."""
    seen, gold = read(training), read(test)
    corpora = (
        (_parsed(seen.corpus, parse), seen.spans),
        (_parsed(gold.blind or gold.corpus, test_parse), gold.mentions),
    )
    rows = tagger_ablations(tagger, registry.create(from_json(settings)), *corpora)
    write_text(output, rows_to_tsv(list(ABLATIONS.columns), rows))
