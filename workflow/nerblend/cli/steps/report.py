from pathlib import Path
from typing import Annotated

import typer


def command(
    studies: Annotated[list[str], typer.Argument(help="NAME=FOLDER, with counts and figures/.")],
    manifest: Annotated[Path, typer.Option(help="The run's manifest.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write in.")],
) -> None:
    """Judge the papers' claims, and write claims.tsv, .md and .tex, and report.html.

    \b
    Example:
      nerblend step report jnlpba=results/jnlpba --manifest results/manifest.json -o results
    """
    from nerblend import papers
    from nerblend.formats.source import named_paths
    from nerblend.report import claims
    from nerblend.report.page.render import write_page
    from nerblend.report.study import sample_note

    folders = named_paths(studies)
    loaded = [papers.load(name, folder) for name, folder in folders.items()]
    judged = papers.judge(loaded)
    claims.save(judged, output, sample_note(loaded))
    write_page(loaded, judged, [path / "figures" for path in folders.values()], manifest, output)
