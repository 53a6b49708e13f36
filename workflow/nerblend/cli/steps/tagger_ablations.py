from pathlib import Path
from typing import Annotated

import typer

from nerblend.corpus import Corpus, Spans
from nerblend.files import write_text
from nerblend.formats.conllu import with_parse
from nerblend.formats.read import read
from nerblend.formats.tables import rows_to_tsv
from nerblend.settings import from_json
from nerblend.studies.declaration import ABLATIONS
from nerblend.studies.tagger_ablations import tagger_ablations
from nerblend.taggers.ensemble import EnsembleSettings


def _parsed(path: Path, parse: list[Path] | None) -> tuple[Corpus, Spans]:
    labelled = read(path)
    return with_parse(labelled.corpus, parse) if parse else labelled.corpus, labelled.spans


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
    corpora = _parsed(training, parse), _parsed(test, test_parse)
    rows = tagger_ablations(tagger, EnsembleSettings.parse(values), *corpora)
    write_text(output, rows_to_tsv(list(ABLATIONS.columns), rows))
