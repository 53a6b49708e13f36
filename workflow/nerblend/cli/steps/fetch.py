from pathlib import Path
from typing import Annotated

import typer

from nerblend.settings import from_json
from nerblend.sources.fetch import fetch
from nerblend.sources.origins import write_origins
from nerblend.sources.table import TABLE, SourceSettings, read_sources, select


def command(
    names: Annotated[list[str], typer.Argument(help="Sources, or folders of sources.")],
    into: Annotated[Path, typer.Option(help="The folder to copy them to, under their names.")],
    origin: Annotated[Path, typer.Option(help="Where to record their origins.")],
    settings: Annotated[str, typer.Option(help="Mirrors and download settings, as JSON.")] = "{}",
    table: Annotated[Path, typer.Option(help="The table of sources.", show_default=False)] = TABLE,
) -> None:
    """Copy inputs from a mirror or download them, and check their checksums either way.

    \b
    Example:
      nerblend step fetch jnlpba cellfinder --into inputs --origin inputs/origin.json
    """
    options = SourceSettings.parse(from_json(settings))
    sources = read_sources(table, options)
    chosen = [source for name in names for source in select(sources, name)]
    write_origins(origin, [fetch(source, into / source.name, options) for source in chosen])
