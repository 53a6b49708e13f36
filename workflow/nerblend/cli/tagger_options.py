"""Options that `train` and `tag` share."""

from pathlib import Path
from typing import Annotated

import typer

Config = Annotated[
    Path | None, typer.Option(help="A YAML file whose `taggers` add to the built-in ones.")
]
Parser = Annotated[
    str | None,
    typer.Option(
        metavar="MODEL",
        help="The spaCy package or folder for a tagger that needs a parse. "
        "[default: en_core_web_sm]",
    ),
]
Parse = Annotated[
    list[Path] | None, typer.Option(help="The text's parse in CoNLL-U; repeat for shards.")
]
Threads = Annotated[
    int | None,
    typer.Option(min=1, help="A CRF is the same for any number. [default: the tagger's, or all]"),
]
