from pathlib import Path
from typing import Annotated

import typer


def command(
    counts: Annotated[Path, typer.Argument(help="A folder with each study's count tables.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write in.")],
) -> None:
    """Make every table and figure, the claims and the report from stored counts alone.

    \b
    Example:
      nerblend step redraw results/reference -o results/redrawn
    """
    from nerblend.report import contents
    from nerblend.report.page.render import write_page

    studies = contents.load_all(counts)
    for study in studies:
        contents.draw(study, output / study.name / "tables", output / study.name / "figures")
    contents.write_claims(studies, output)
    manifest = counts / "manifest.json"
    figures = [output / study.name / "figures" for study in studies]
    write_page(studies, figures, manifest if manifest.exists() else None, output)
