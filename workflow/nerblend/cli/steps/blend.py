from pathlib import Path
from typing import Annotated

import typer

from nerblend.files import refuse_overwrite
from nerblend.formats.source import named_paths
from nerblend.settings import from_json


def command(
    combiner: Annotated[Path, typer.Argument(help="A fitted combiner.")],
    models: Annotated[
        list[str], typer.Argument(metavar="NAME=MODEL...", help="The tagger of each system.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model to write.")],
    taggers: Annotated[str, typer.Option(metavar="JSON", help="Settings by name.")] = "{}",
) -> None:
    """Save a combiner with its trained taggers, as one model for `nerblend tag`."""
    from nerblend.api.blending import members
    from nerblend.api.tagging import load
    from nerblend.combiners import registry
    from nerblend.combiners.blend import Blend

    paths, config = named_paths(models, "models"), {"taggers": from_json(taggers)}
    refuse_overwrite(output, [combiner, *paths.values()])
    trained = members({name: load(path, config=config) for name, path in paths.items()})
    Blend(trained, registry.load(combiner)).save(output)
