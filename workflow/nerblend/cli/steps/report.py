from pathlib import Path
from typing import Annotated

import typer


def command(
    studies: Annotated[list[str], typer.Argument(help="NAME=FOLDER, with counts and figures/.")],
    manifest: Annotated[Path, typer.Option(help="The run's manifest.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write in.")],
    settings: Annotated[str, typer.Option(help="The config's `figures`, as JSON.")] = "{}",
    part: Annotated[bool, typer.Option("--part", help="The run leaves some studies out.")] = False,
) -> None:
    """Write the claims, the tables and figures across studies, and report.html.

    \b
    Example:
      nerblend step report jnlpba=results/jnlpba --manifest results/manifest.json -o results
    """
    from nerblend import papers
    from nerblend.api.figures import check_choices, chosen_studies, write_report
    from nerblend.formats.source import named_paths
    from nerblend.settings import from_json
    from nerblend.studies.figures import FigureSettings

    folders, display = named_paths(studies), FigureSettings.parse(from_json(settings))
    loaded = [papers.load(name, folder, display) for name, folder in folders.items()]
    if not part:
        check_choices(loaded, display)
    shown = chosen_studies(loaded, display)
    write_report(shown, [folders[study.name] for study in shown], {"": manifest}, output, False)
