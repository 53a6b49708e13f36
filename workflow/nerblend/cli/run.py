import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nerblend.bundle import ROOT


class Preset(StrEnum):
    REAL = "real"
    SUITE = "suite"
    BIOBERT = "biobert"
    DEMO = "demo"
    PAPER_SCALE = "paper-scale"


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the workflow runs.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[-- SNAKEMAKE_ARGS]", show_default=False)
    ] = None,
    preset: Annotated[Preset, typer.Option(help="Which studies to run.")] = Preset.REAL,
) -> None:
    """Run the workflow in a folder, or carry on where it stopped.

    Relative paths in a config file are taken from DIR. Every core is used unless --cores or a
    profile says otherwise; `--profile slurm` names the bundled SLURM profile.

    \b
    Examples:
      nerblend run --preset demo trial
      nerblend run --preset suite benchmark
      nerblend run study -- --configfile mine.yaml --cores 4
      nerblend run study -- --profile slurm
    """
    from nerblend.launch.start import run_snakemake

    layers = {Preset.REAL: [], Preset.BIOBERT: [Preset.SUITE, preset]}.get(preset, [preset])
    configfiles = [ROOT / "config" / f"{name}.yaml" for name in layers]
    if not run_snakemake(folder, configfiles, arguments or []):
        sys.exit(1)
