import json
from pathlib import Path
from typing import Annotated

import typer

from nerblend.errors import InputError
from nerblend.files import STANDARD, read_text, write_text
from nerblend.provenance.earlier import with_earlier
from nerblend.provenance.manifest import build_manifest
from nerblend.settings import from_json
from nerblend.sources.origins import read_origins


def command(
    output: Annotated[Path, typer.Option("--output", "-o", help="The manifest, as JSON.")],
    config: Annotated[str, typer.Option(help="The resolved config, as JSON.")],
    benchmarks: Annotated[Path, typer.Option(help="The folder of Snakemake's benchmark files.")],
    inputs: Annotated[list[str], typer.Option("--input", help="STUDY=PATH; repeatable.")],
    origins: Annotated[
        list[Path] | None, typer.Option("--origin", help="A record of origins; repeatable.")
    ] = None,
) -> None:
    """Record a run's versions, config, inputs, seeds, times and memory.

    \b
    Example:
      nerblend step manifest --config '{"seed": 1}' --input jnlpba=inputs/jnlpba \\
        --origin inputs/origin.json --benchmarks benchmarks -o manifest.json
    """
    pairs = [named.partition("=") for named in inputs]
    for study, _, path in pairs:
        if not path:
            raise InputError(f'expected STUDY=PATH after --input, found "{study}".')
    manifest = build_manifest(
        from_json(config),
        [(study, Path(path)) for study, _, path in pairs],
        [origin for path in origins or () for origin in read_origins(path)],
        benchmarks,
    )
    copy = output.with_name(f".{output.name}")  # Snakemake deletes the output before each run
    if output != STANDARD and copy.exists():
        manifest = with_earlier(manifest, json.loads(read_text(copy)), output.parent)
    for target in [output] if output == STANDARD else [copy, output]:
        write_text(target, json.dumps(manifest, indent=1) + "\n")
