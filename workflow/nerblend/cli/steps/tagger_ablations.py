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
from nerblend.taggers.ensemble import EnsembleSettings


def _parsed(corpus: Corpus, parse: list[Path] | None) -> Corpus:
    return with_parse(corpus, parse) if parse else corpus


def command(
    training: Path,
    test: Path,
    tagger: Annotated[str, typer.Option(help="Its name in the table.")],
    settings: Annotated[str, typer.Option(metavar="JSON", help="Those of an ensemble.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The counts, as TSV.")],
    parse: Annotated[list[Path] | None, typer.Option(help="The training set's shards.")] = None,
    test_parse: Annotated[list[Path] | None, typer.Option(help="The test set's.")] = None,
) -> None:
    """Train and score an ensemble tagger without each of its parts in turn."""
    values = {key: value for key, value in from_json(settings).items() if key != "kind"}
    seen, gold = read(training), read(test)
    corpora = (
        (_parsed(seen.corpus, parse), seen.spans),
        (_parsed(gold.blind or gold.corpus, test_parse), gold.mentions),
    )
    rows = tagger_ablations(tagger, EnsembleSettings.parse(values), *corpora)
    write_text(output, rows_to_tsv(list(ABLATIONS.columns), rows))
