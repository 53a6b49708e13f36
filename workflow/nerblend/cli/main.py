"""The entry point. Each command is a module with a `command` function, imported when called."""

import atexit
import gc
import importlib
import logging
import os
import pkgutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from nerblend.errors import InputError

COMMANDS = (
    "score",
    "combine",
    "compare",
    "errors",
    "figures",
    "train",
    "tag",
    "annotate",
    "bootstrap",
    "convert",
    "validate",
    "run",
)
STEPS = Path(__file__).with_name("steps")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"nerblend {version('nerblend')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Score, combine and compare named-entity taggers, and rerun two biomedical studies.

    \b
    Examples:
      nerblend score gold.iob2 a.iob2
      nerblend combine a.iob2 b.iob2 c.iob2 -o combined.iob2
      nerblend compare gold.iob2 a.iob2 b.iob2 c.iob2 -o study
    """


def _group(package: str, names: list[str], called: list[str]) -> typer.Typer:
    group = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in called[:1] if name in names] or names:
        module = importlib.import_module(f"{package}.{name.replace('-', '_')}")
        group.command(name)(module.command)
    return group


def build(arguments: list[str]) -> typer.Typer:
    """The application, with only as many commands as these arguments need."""
    is_step = arguments[:1] == ["step"]
    app = _group("nerblend.cli", [] if is_step else list(COMMANDS), arguments)
    app.callback()(_options)
    if is_step:
        names = [module.name.replace("_", "-") for module in pkgutil.iter_modules([str(STEPS)])]
        steps = _group("nerblend.cli.steps", names, arguments[1:])
        app.add_typer(steps, name="step", help="One job of the workflow.")
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Threaded BLAS sums in an order that depends on the core count, and is slow to start.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(20_000)  # by default, searching for garbage takes a fifth of the imports' time
    atexit.register(gc.freeze)  # a last collection of every object would only delay the exit
    log = logging.getLogger("nerblend")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    try:
        build(arguments)(arguments, prog_name="nerblend")
    except InputError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}" if error.filename else str(error))
