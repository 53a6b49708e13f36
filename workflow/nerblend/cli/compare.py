import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.options import Gold, Predictions, reading
from nerblend.errors import InputError
from nerblend.files import STANDARD, read_bytes, write_bytes, write_text
from nerblend.formats.labelled import ReadOptions

NAME = "Comparison"

log = logging.getLogger(__name__)


@reading
def command(
    options: ReadOptions,
    gold: Gold,
    predictions: Predictions,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="A new or empty folder, or that of an earlier comparison, which is replaced.",
        ),
    ],
    sizes: Annotated[
        list[int] | None,
        typer.Option(
            "--size",
            min=1,
            metavar="N",
            help="How many documents the combiners learn from; repeatable. [default: by the input]",
        ),
    ] = None,
    splits: Annotated[int, typer.Option(min=1, help="Random splits of each size.")] = 5,
    seed: Annotated[int, typer.Option(min=0, help="For the splits and the resampling.")] = 2005,
    training: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The systems' training corpus, for span.")
    ] = None,
    combiners: Annotated[
        list[str] | None,
        typer.Option(
            "--combiner", metavar="NAME", help="A combiner to fit; repeatable. [default: all]"
        ),
    ] = None,
) -> None:
    """Compare two or more systems and their combinations, with tests and a report.

    Prints the headline table, and writes DIR/report.html, tables/, figures/ and the counts.

    \b
    Examples:
      nerblend compare gold.iob2 a.iob2 b.iob2 c.iob2 -o study
      nerblend compare gold.iob2 old=run1/out.txt new=run2/out.txt --size 20 -o study
    """
    from nerblend import papers
    from nerblend.evaluation.splits import sizes_for
    from nerblend.formats.read import input_files
    from nerblend.formats.source import named_sources
    from nerblend.provenance.manifest import build_manifest
    from nerblend.report import contents
    from nerblend.report.folder import new_folder
    from nerblend.report.page.render import write_page
    from nerblend.studies.combination.config import COMBINERS, Protocol
    from nerblend.studies.combination.inputs import read_pool
    from nerblend.studies.combination.study import run_study
    from nerblend.studies.config import Resampling
    from nerblend.studies.statistics import write_statistics
    from nerblend.studies.stored import write_counts

    with new_folder(output) as folder:
        pool, seen = read_pool("systems", gold, predictions, training, (), options)
        if len(pool.outputs) < 2:
            raise InputError("a comparison needs the outputs of two or more systems.")
        sizes = sorted(set(sizes or sizes_for(pool.corpus)))
        protocol = Protocol(
            sizes=tuple(sizes),
            sizes_by_type=tuple({5, min(sizes, key=lambda size: abs(size - 10))}),
            splits=splits,
            seed=seed,
            combiners=tuple(dict.fromkeys(combiners or COMBINERS)),
        )
        counts = run_study(pool, protocol, seen)

        files = input_files([gold, *named_sources(predictions).values(), *filter(None, [training])])
        config = protocol.model_dump(mode="json", exclude={"parser"}) | {"reading": vars(options)}
        manifest = build_manifest(config, [(NAME, f) for f in files if f.is_file()], [], folder)
        write_text(folder / "manifest.json", json.dumps(manifest, indent=1) + "\n")
        write_counts(folder, protocol.kind, counts)

        log.info("Testing the differences")
        write_statistics(folder, protocol.describe(), counts["documents"], Resampling(seed=seed))

        log.info("Drawing the tables and figures")
        study = papers.load(NAME, folder)
        contents.draw(study, folder / "tables", folder / "figures")
        write_page([study], [], [folder / "figures"], folder / "manifest.json", folder)
    write_bytes(STANDARD, read_bytes(output / "tables/headline.md"))
    log.info("The report is %s", output / "report.html")
