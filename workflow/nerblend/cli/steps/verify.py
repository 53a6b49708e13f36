import textwrap
from pathlib import Path
from typing import Annotated

import typer


def command(
    run: Annotated[Path, typer.Argument(help="A finished run's folder.")],
    reference: Annotated[Path, typer.Argument(help="The reference, or another run's folder.")],
    exact: Annotated[
        bool, typer.Option("--exact", help="Demand the same inputs and byte-identical tables.")
    ] = False,
) -> None:
    """Compare a run's count tables with a reference; fail if they differ beyond the tolerance.

    A study whose inputs are not the reference's is reported as not comparable, and does not fail.

    \b
    Examples:
      nerblend step verify results results/reference
      nerblend step verify --exact one-core/results two-cores/results
    """
    from nerblend.provenance.verify import TOLERANCE, Verdict, compare_studies, other_differences

    outcomes = compare_studies(run, reference, exact)
    for outcome in outcomes:
        typer.echo("\n  ".join([f"{outcome.study}: {outcome.verdict!s}", *outcome.details]))
    verdicts = {outcome.verdict for outcome in outcomes}
    if verdicts != {Verdict.IDENTICAL}:
        causes = other_differences(run, reference) or ["none"]
        typer.echo("\n  ".join(["\nVersions and settings that differ:", *causes]))
    if not exact:
        typer.echo("\n" + textwrap.fill(TOLERANCE, 100))
    if Verdict.DIFFERENT in verdicts or (exact and verdicts != {Verdict.IDENTICAL}):
        raise typer.Exit(1)
