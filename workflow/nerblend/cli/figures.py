"""`nerblend figures`: redraw tables, figures and the report from stored counts."""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

from nerblend.errors import InputError

log = logging.getLogger(__name__)


def _only(kind: str) -> Any:
    return typer.Option(f"--{kind}", metavar="NAME", help=f"Show only this {kind}; repeatable.")


def command(
    results: Annotated[
        list[str],
        typer.Argument(metavar="RESULTS...", help="A run's folder, or one study's: [NAME=]FOLDER."),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="A new or empty folder, or one that this command wrote, which is replaced.",
        ),
    ],
    width: Annotated[
        float | None, typer.Option(metavar="INCHES", help="From 3.3, one column. [default: 7]")
    ] = None,
    style: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Matplotlib style, or its file.")
    ] = None,
    font: Annotated[str | None, typer.Option(metavar="NAME", help="A font, or serif.")] = None,
    font_size: Annotated[
        float | None, typer.Option(metavar="POINTS", help="From 7 to 12. [default: 8]")
    ] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option("--format", metavar="png|svg|pdf", help="Repeatable. [default: all]"),
    ] = None,
    studies: Annotated[list[str] | None, _only("study")] = None,
    systems: Annotated[list[str] | None, _only("system")] = None,
    methods: Annotated[list[str] | None, _only("method")] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--name", metavar="OLD=NEW", help="Show under another name; repeatable."),
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take the other settings from its `figures` section."),
    ] = None,
) -> None:
    """Redraw every table and figure, and the report, from stored counts.

    Two or more studies also get tables across them, in DIR/summary/.

    \b
    Examples:
      nerblend figures results -o paper --width 3.3 --font serif --format pdf
      nerblend figures study -o paper --method span --name span=Ours
      nerblend figures news=study1 patents=study2 -o both
    """
    from nerblend.api.figures import figures

    for pair in names or ():
        if not all(pair.partition("=")):
            raise InputError(f"expected OLD=NEW after --name, found {pair!r}.")
    given = {"width": width, "style": style, "font": font, "font_size": font_size}
    lists = {"formats": formats, "studies": studies, "systems": systems, "methods": methods}
    settings = _section(config) if config else {}
    settings |= {key: value for key, value in given.items() if value is not None}
    settings |= {
        key: [n for value in values for n in _split(key, value)]
        for key, values in lists.items()
        if values
    }
    if names:
        settings["names"] = settings.get("names", {}) | dict(pair.split("=", 1) for pair in names)
    log.info("The report is %s", figures(results, output, **settings))


def _split(key: str, value: str) -> list[str]:
    return value.lower().split(",") if key == "formats" else [value]


def _section(config: Path) -> dict[str, Any]:
    from nerblend.overlay import read_config
    from nerblend.studies.figures import FigureSettings

    content = read_config(config)
    if not isinstance(content.get("figures"), dict):
        raise InputError("there is no `figures` section, such as figures: {width: 3.3}.", config)
    return FigureSettings.parse(content["figures"]).model_dump()
