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
    from nerblend import papers
    from nerblend.report import claims, contents
    from nerblend.report.page.render import write_page
    from nerblend.report.study import sample_note

    studies = papers.load_all(counts)
    for study in studies:
        contents.draw(study, output / study.name / "tables", output / study.name / "figures")
    judged = papers.judge(studies)
    claims.save(judged, output, sample_note(studies))
    manifest = counts / "manifest.json"
    figures = [output / study.name / "figures" for study in studies]
    write_page(studies, judged, figures, manifest if manifest.exists() else None, output)
