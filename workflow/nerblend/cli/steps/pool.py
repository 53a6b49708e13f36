from pathlib import Path
from typing import Annotated

import typer

from nerblend.alignment.align import read_systems, typed_like
from nerblend.formats.read import read, read_ids
from nerblend.formats.source import named_paths
from nerblend.settings import from_json
from nerblend.studies.combination.pool import Pool, save_pool
from nerblend.studies.combination.study import PoolSettings, system_blocks, unlabelled_blocks
from nerblend.studies.combination.tables import write_part


def command(
    gold: Path,
    systems: Annotated[list[str], typer.Argument(metavar="NAME=PATH...")],
    name: Annotated[str, typer.Option(help="The pool's name.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Its part of the count tables.")],
    prepared: Annotated[Path | None, typer.Option(help="Save the pool for its splits.")] = None,
    training: Annotated[Path | None, typer.Option(help="The systems' training corpus.")] = None,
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
    reference = read(gold)
    corpus, outputs = read_systems(systems, reference)
    seen = None
    if training:
        labelled = read(training)
        seen = labelled.corpus, typed_like(labelled.spans, reference.spans)
    subsets = {name: read_ids(path) for name, path in named_paths(subset or []).items()}
    pool = Pool.of(name, corpus, reference.spans, outputs, tie_order, seen)
    blocks = list(system_blocks(pool, subsets, seen))
    if prepared or len(outputs) > 1:
        fixed = pool.fixed_counts()
        blocks += unlabelled_blocks(pool, fixed)
        if prepared:
            save_pool(prepared, pool, fixed)
    write_part(output, blocks)
