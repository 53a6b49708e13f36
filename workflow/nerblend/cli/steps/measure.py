from pathlib import Path
from typing import Annotated

import typer

from nerblend.launch.budgets import measure, read_budgets, write_budgets


def command(
    benchmarks: Annotated[Path, typer.Argument(help="The benchmark files of a finished run.")],
    table: Annotated[Path, typer.Argument(help="The table to update.")],
) -> None:
    """Update the figures from which jobs' threads, memory and run time are worked out.

    \b
    Example:
      nerblend step measure results/benchmarks workflow/budgets.tsv
    """
    budgets = read_budgets(table) | measure(benchmarks)
    write_budgets(table, (budgets[job] for job in sorted(budgets)))
