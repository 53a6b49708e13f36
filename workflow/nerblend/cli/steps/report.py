from pathlib import Path
from typing import Annotated

import typer


def command(
    studies: Annotated[list[str], typer.Argument(help="NAME=FOLDER, with counts and figures/.")],
    manifest: Annotated[Path, typer.Option(help="The run's manifest.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write in.")],
    sample: Annotated[bool, typer.Option("--sample", help="Mark all as from the sample.")] = False,
) -> None:
    """Judge the papers' claims, and write claims.tsv, .md and .tex, and report.html.

    \b
    Example:
      nerblend step report jnlpba=results/jnlpba --manifest results/manifest.json -o results
    """
    from nerblend.formats.source import named_paths
    from nerblend.report import contents
    from nerblend.report.page.render import write_page

    folders = named_paths(studies)
    loaded = [contents.load(name, folder, sample) for name, folder in folders.items()]
    contents.write_claims(loaded, output)
    write_page(loaded, [folder / "figures" for folder in folders.values()], manifest, output)
