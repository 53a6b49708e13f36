"""From a comparison's counts to its folder and its headline table."""

import json
import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from nerblend import papers
from nerblend.api.figures import MANIFEST, write_report
from nerblend.files import write_text
from nerblend.forked import results_of
from nerblend.formats.labelled import Labelled
from nerblend.formats.read import input_files
from nerblend.formats.source import Source
from nerblend.provenance.manifest import build_manifest
from nerblend.report import contents
from nerblend.report.study import Study
from nerblend.report.tables.table import APART
from nerblend.studies.config import Resampling
from nerblend.studies.description import Description
from nerblend.studies.statistics import write_statistics
from nerblend.studies.stored import write_counts

NAME = "Comparison"

log = logging.getLogger(__name__)


def store(
    folder: Path, about: Description, counts: Mapping[str, pd.DataFrame], seed: int, processes: int
) -> Study:
    """Write the counts, the intervals and the tests."""
    log.info("Testing the differences")
    jobs = [
        partial(write_statistics, folder, about, counts["documents"], Resampling(seed=seed)),
        partial(write_counts, folder, about.kind, counts),
    ]
    with results_of(jobs, processes) as results:
        list(results)
    return papers.load(NAME, folder)


def draw(
    folder: Path, study: Study, config: dict[str, Any], read: Sequence[Labelled], processes: int
) -> None:
    """Write the manifest, the tables, the figures and the page."""
    log.info("Drawing the tables and figures")
    paths = input_files([Source(each.path) for each in read if each.path and each.path.exists()])
    manifest = build_manifest(config, [(NAME, p) for p in paths if p.is_file()], [], folder)
    write_text(folder / MANIFEST, json.dumps(manifest, indent=1) + "\n")
    write_report([study], [folder], {"": folder / MANIFEST}, folder, True, processes)


def headline(study: Study) -> pd.DataFrame:
    return contents.headline(study).rows.drop(columns=APART)
