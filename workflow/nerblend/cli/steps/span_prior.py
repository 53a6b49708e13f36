import json
from pathlib import Path
from typing import Annotated

import typer

from nerblend.files import write_text
from nerblend.studies.combination.pool import load_pool
from nerblend.studies.combination.tuning import tune


def command(
    pools: list[Path],
    output: Annotated[Path, typer.Option("--output", "-o", help="The weights, as JSON.")],
    tagger: Annotated[
        list[str] | None, typer.Option(help="A tagger for the pool of held-out documents.")
    ] = None,
) -> None:
    """Refit the span combiner's built-in weights, after a change to its evidence.

    \b
    Example:
      nerblend step span-prior public/pool.zip trained/pool.zip --tagger hmm --tagger svm -o p.json
    """
    prior = tune([load_pool(path)[0] for path in pools], tagger or [])
    write_text(output, json.dumps(prior._asdict(), indent=1) + "\n")
