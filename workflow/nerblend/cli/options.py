"""Options that every command which reads labels shares."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from nerblend.formats.options import Format, InputFormat, ReadOptions, Repair, TagScheme

Gold = Annotated[Path, typer.Argument(metavar="GOLD", help="The right labels.")]
Predictions = Annotated[
    list[str],
    typer.Argument(metavar="PRED...", help="Each system's output: [NAME=]PATH[::OPTION=VALUE]."),
]
OutputFormat = Annotated[
    Format | None,
    typer.Option("--to", help="The output's format, where its name does not show it."),
]


def _read_options(
    input_format: Annotated[
        InputFormat | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help=f"The input's format: {', '.join(get_args(InputFormat))}. Like each option "
            "below, it can be set for one file alone: PATH::from=jsonl. [default: recognised]",
        ),
    ] = None,
    repair: Annotated[
        Repair, typer.Option(help="Whether a stray I- label begins an entity or is dropped.")
    ] = "begin",
    scheme: Annotated[
        TagScheme | None, typer.Option(help="The label scheme. [default: recognised]")
    ] = None,
    label_column: Annotated[
        str | None,
        typer.Option(metavar="N", help="The column of labels, from 1, or its name or JSON key."),
    ] = None,
    token_column: Annotated[
        str | None,
        typer.Option(metavar="N", help="The column of tokens or texts, from 1, or its name."),
    ] = None,
    label_names: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="The names of classes 0, 1 and so on, or a file of them."),
    ] = None,
    type_map: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="FROM=TO", help="Rename a type, before --types; repeatable."),
    ] = None,
    types: Annotated[
        str | None, typer.Option(metavar="A,B", help="Read only entities of these types.")
    ] = None,
) -> ReadOptions:
    return ReadOptions.of(
        format=input_format,
        repair=repair,
        scheme=scheme,
        label_column=label_column,
        token_column=token_column,
        label_names=label_names,
        map=type_map,
        types=types,
    )


def reading(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's `options: ReadOptions` parameter as --repair, --scheme and the rest."""
    shared = inspect.signature(_read_options).parameters
    own = inspect.signature(command).parameters

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        options = _read_options(**{name: arguments.pop(name) for name in shared})
        command(**arguments, options=options)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in (*own.values(), *shared.values())
        if parameter.name != "options"
    ]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
