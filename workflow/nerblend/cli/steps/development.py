from pathlib import Path
from typing import Annotated

import typer

from nerblend.alignment.align import read_aligned
from nerblend.combiners import registry
from nerblend.settings import from_json
from nerblend.studies.combination.config import DevelopmentSettings
from nerblend.studies.combination.inputs import development_pool, read_training
from nerblend.studies.combination.jobs import development_blocks, fit_on
from nerblend.studies.combination.parts import write_part
from nerblend.studies.combination.pool import load_pool


def command(
    pool: Annotated[Path, typer.Argument(help="The pool on the test set, from `step pool`.")],
    gold: Annotated[str, typer.Argument(help="The development corpus.")],
    systems: Annotated[list[str], typer.Argument(metavar="NAME=PATH...")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Its part of the count tables.")],
    model: Annotated[Path, typer.Option(help="Where to save the fitted `saved_combiner`.")],
    training: Annotated[list[str] | None, typer.Option(help="A training corpus.")] = None,
    settings: Annotated[str, typer.Option(metavar="JSON")] = "{}",
) -> None:
    """Fit the combiners on the systems' outputs for a development corpus, and score the test set.

    \b
    Example:
      nerblend step development pool.zip dev.iob2 a=a.dev b=b.dev --model span.model -o dev.json
    """
    chosen = DevelopmentSettings.parse(from_json(settings))
    test, _ = load_pool(pool)
    aligned, seen = read_aligned(gold, systems), read_training(training or ())
    development = development_pool(test, aligned, seen, chosen.tie_order)
    saved = fit_on(development, test, chosen.saved_combiner)
    blocks = list(development_blocks(test, development, chosen.combiners, saved))
    registry.save(model, saved)
    write_part(output, blocks)
