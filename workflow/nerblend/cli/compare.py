import json
import logging
from pathlib import Path
from typing import Annotated

import typer

from nerblend.cli.options import Gold, Predictions, reading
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
) -> None:
    """Compare two or more systems and their combinations, with tests and a report.

    Prints the headline table, and writes DIR/report.html, tables/, figures/ and the counts.

    \b
    Examples:
      nerblend compare gold.iob2 a.iob2 b.iob2 c.iob2 -o study
      nerblend compare gold.iob2 old=run1/out.txt new=run2/out.txt --size 20 -o study
    """
    from nerblend.alignment.align import read_systems
    from nerblend.formats.read import input_files, read
    from nerblend.formats.source import named_sources
    from nerblend.provenance.manifest import build_manifest
    from nerblend.report import contents
    from nerblend.report.folder import new_folder
    from nerblend.report.page.render import write_page
    from nerblend.studies.combination.study import run_study
    from nerblend.studies.combination.tables import write_tables
    from nerblend.studies.evidence import EvidenceSettings, write_evidence

    with new_folder(output) as folder:
        reference = read(gold, options)
        corpus, outputs = read_systems(predictions, reference, options)
        sizes = sorted(set(sizes)) if sizes else None
        counts = run_study(corpus, reference.spans, outputs, sizes=sizes, splits=splits, seed=seed)

        files = input_files([gold, *named_sources(predictions).values()])
        config = {"sizes": sizes, "splits": splits, "seed": seed, "reading": vars(options)}
        manifest = build_manifest(config, [(NAME, f) for f in files if f.is_file()], [], folder)
        write_text(folder / "manifest.json", json.dumps(manifest, indent=1) + "\n")
        write_tables(folder, counts)

        log.info("Testing the differences")
        evidence = (folder / f"{stem}.tsv" for stem in contents.EVIDENCE)
        write_evidence(counts.pop("documents"), EvidenceSettings(seed=seed), *evidence)

        log.info("Drawing the tables and figures")
        study = contents.load(NAME, folder)
        contents.draw(study, folder / "tables", folder / "figures")
        write_page([study], [folder / "figures"], folder / "manifest.json", folder)
    write_bytes(STANDARD, read_bytes(output / "tables/headline.md"))
    log.info("The report is %s", output / "report.html")
