"""Options of the commands that read a dictionary."""

from pathlib import Path
from typing import Annotated

import typer

DictionaryFile = Annotated[
    Path | None, typer.Option(help="A type and a name on each line, in either order.")
]
OnlyType = Annotated[
    str | None, typer.Option("--type", help="The type of a dictionary that is a plain list.")
]
