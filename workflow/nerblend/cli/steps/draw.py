from pathlib import Path
from typing import Annotated

import typer


def command(
    study: Annotated[str, typer.Argument(help="NAME=FOLDER, the folder of its count tables.")],
    tables: Annotated[Path, typer.Option(help="The folder for TSV, Markdown and LaTeX.")],
    figures: Annotated[Path, typer.Option(help="The folder for PNG, SVG and PDF.")],
    settings: Annotated[str, typer.Option(help="The config's `figures`, as JSON.")] = "{}",
) -> None:
    """Make one study's tables and figures from its counts.

    \b
    Example:
      nerblend step draw jnlpba=results/jnlpba --tables tables --figures figures
    """
    from nerblend import papers
    from nerblend.formats.source import named_paths
    from nerblend.report import contents
    from nerblend.settings import from_json
    from nerblend.studies.figures import FigureSettings

    [(name, folder)] = named_paths([study]).items()
    display = FigureSettings.parse(from_json(settings))
    for job in contents.of_study(papers.load(name, folder, display)).jobs(tables, figures):
        job()
