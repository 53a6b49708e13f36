import logging
from pathlib import Path
from typing import Annotated

import typer

log = logging.getLogger(__name__)


def command(
    run: Annotated[Path, typer.Argument(help="A finished run's folder.")],
    reference: Annotated[Path, typer.Argument(help="The folder to copy to.")],
) -> None:
    """Keep a run's manifest, count tables and headline figures, and no corpus text.

    \b
    Example:
      nerblend step keep-reference results results/reference
    """
    from nerblend.provenance.verify import keep_reference

    log.info("Copied %d files to %s.", len(keep_reference(run, reference)), reference)
