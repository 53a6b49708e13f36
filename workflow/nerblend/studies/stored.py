"""A study's folder: its description and its count tables."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from nerblend.errors import InputError
from nerblend.files import read_text
from nerblend.formats.tables import read_table, write_table
from nerblend.studies.declaration import CountTable
from nerblend.studies.description import FILE, Description
from nerblend.studies.kinds import KINDS

_FITTED_ON_TEST = (
    "In version 0.1, span's built-in weights were fitted partly on the test documents with an odd "
    "id; the table “Scores with and without the development documents” has the others apart."
)


def study_folders(results: Path) -> list[Path]:
    return sorted(scores.parent for scores in results.glob("*/scores.tsv"))


def read_description(folder: Path) -> Description:
    if not (folder / FILE).exists():
        return _from_first_release(folder)
    try:
        description = Description.parse(json.loads(read_text(folder / FILE)))
    except ValueError as error:
        raise InputError(f"not a study's description: {error}", folder / FILE) from error
    if description.kind not in KINDS:
        raise InputError(f"no kind of study is called {description.kind!r}.", folder / FILE)
    return description


def read_count_table(path: Path, table: CountTable) -> pd.DataFrame:
    return read_table(path, table.having("text"))


def _checked(path: Path, table: CountTable) -> pd.DataFrame:
    frame, way_out = read_count_table(path, table), "Restore the file, or run the study again."
    if lacking := [name for name in table.columns if name not in frame]:
        raise InputError(f"the column {lacking[0]!r} is missing. {way_out}", path, 1)
    for name in table.having("index", "count"):
        if (bad := pd.to_numeric(frame[name], errors="coerce").isna()).any():
            line = int(bad.argmax()) + 2
            raise InputError(f"the column {name!r} needs a number. {way_out}", path, line)
    return frame


def read_counts(folder: Path, description: Description) -> dict[str, pd.DataFrame]:
    """The tables that a report draws from, by name."""
    return {
        name: _checked(folder / table.file, table)
        for name, table in KINDS[description.kind].tables.items()
        if name != "documents"
        and ((table.publishable and not table.optional) or (folder / table.file).exists())
    }


def write_counts(folder: Path, kind: str, frames: Mapping[str, pd.DataFrame]) -> None:
    """Write tables, given by name, with their declared columns."""
    for name, frame in frames.items():
        table = KINDS[kind].tables[name]
        write_table(folder / table.file, frame[list(table.columns)])


def _from_first_release(folder: Path) -> Description:
    """Version 0.1 stored no description. Its own studies are known by their names."""
    manifest = folder.parent / "manifest.json"
    sample = manifest.exists() and json.loads(read_text(manifest))["config"].get("sample", False)
    if (folder / "corpora.tsv").exists():
        present = dict.fromkeys(read_table(folder / "scores.tsv", ["method"])["method"])
        first = ("hmm", "crf1", "crf2", "crf2-no-syntax", "switch", "constrained")
        methods = [*(name for name in first if name in present), *present]
        return Description(
            kind="genes",
            paper="vlachos2007" if folder.name in ("genes-human", "genes-fly") else None,
            featured=tuple(sorted(dict.fromkeys(methods), key=lambda name: name == "bootstrap")),
            sample=sample,
        )
    is_jnlpba = folder.name == "jnlpba"
    return Description(
        kind="combination",
        paper="si2005" if is_jnlpba else None,
        corpus="JNLPBA" if is_jnlpba else "",
        featured=("vote-3", "vote-all", "exp", "crf", "span"),
        learners=("exp", "crf", "span"),
        development_documents="odd" if is_jnlpba and not sample else (),
        note=_FITTED_ON_TEST if is_jnlpba and not sample else "",
        sample=sample,
    )
