from pathlib import Path
from typing import Annotated

import typer

from nerblend.settings import from_json


def command(
    noisy: Annotated[Path, typer.Argument(help="The noisy corpus.")],
    test: Annotated[list[str], typer.Option(help="NAME=PATH of a gold corpus; repeatable.")],
    settings: Annotated[str, typer.Option(help="JSON with taggers, fractions and seed.")],
    taggers: Annotated[str, typer.Option(help="JSON with each tagger's settings.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Counts for each document.")],
    parse: Annotated[list[Path] | None, typer.Option(help="The noisy corpus's parse.")] = None,
    test_parse: Annotated[
        list[str] | None, typer.Option(help="NAME=PATH of a gold corpus's parse.")
    ] = None,
) -> None:
    """Train taggers on growing samples of the noisy corpus, and count what they find.

    \b
    Example:
      nerblend step gene-curve noisy.iob2 --test abstracts=abstracts.jsonl -o curve.tsv \\
        --settings '{"fractions": [0.5], "taggers": ["hmm"]}' --taggers '{"hmm": {"kind": "hmm"}}'
    """
    from nerblend.formats.conllu import with_parse
    from nerblend.formats.read import read, read_corpus, read_quietly
    from nerblend.formats.source import named_paths
    from nerblend.formats.tables import write_table
    from nerblend.studies.genes.config import Curve
    from nerblend.studies.genes.curve import learning_curve

    options = Curve.parse(from_json(settings))
    training, parses = read(noisy), named_paths(test_parse or [])
    corpus = with_parse(training.corpus, parse) if parse else training.corpus
    tests = {}
    for name, path in named_paths(test).items():
        text = read_corpus(path)
        tests[name] = (
            with_parse(text, [parses[name]]) if name in parses else text,
            read_quietly(path).mentions,
        )
    write_table(output, learning_curve(corpus, training.spans, tests, options, from_json(taggers)))
