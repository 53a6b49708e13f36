from pathlib import Path
from typing import Annotated

import typer

from nerblend.alignment.align import read_aligned
from nerblend.formats.read import read_ids
from nerblend.formats.source import named_paths
from nerblend.settings import from_json
from nerblend.studies.combination.config import PoolSettings
from nerblend.studies.combination.inputs import make_pool, read_training
from nerblend.studies.combination.jobs import pool_blocks
from nerblend.studies.combination.parts import write_part
from nerblend.studies.combination.pool import save_pool


def command(
    gold: str,
    systems: Annotated[list[str], typer.Argument(metavar="NAME=PATH...")],
    name: Annotated[str, typer.Option(help="The pool's name.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Its part of the count tables.")],
    prepared: Annotated[Path | None, typer.Option(help="Save the pool for its splits.")] = None,
    training: Annotated[list[str] | None, typer.Option(help="A training corpus.")] = None,
    alternatives: Annotated[str | None, typer.Option(help="Other accepted mentions.")] = None,
    subset: Annotated[
        list[str] | None, typer.Option(metavar="NAME=PATH", help="A list of document ids.")
    ] = None,
    settings: Annotated[str, typer.Option(metavar="JSON")] = "{}",
) -> None:
    """Score a pool's systems, and the combiners that need no labels.

    \b
    Example:
      nerblend step pool gold.iob2 a=a.iob2 b=b.iob2 --name mine --prepared pool.zip -o whole.json
    """
    tie_order = PoolSettings.parse(from_json(settings)).tie_order
    aligned = read_aligned(gold, systems, alternatives=alternatives)
    pool, seen = make_pool(name, aligned, read_training(training or ()), tie_order)
    subsets = {name: read_ids(path) for name, path in named_paths(subset or []).items()}
    blocks, fixed = pool_blocks(pool, subsets, seen)
    if prepared:
        save_pool(prepared, pool, fixed)
    write_part(output, blocks)
