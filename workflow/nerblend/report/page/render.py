"""Fill the page's template. Everything is escaped, and the page loads nothing."""

import base64
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nerblend import glossary
from nerblend.files import read_bytes, read_text, write_text
from nerblend.provenance.manifest import flatten
from nerblend.report import claims, contents
from nerblend.report.study import Study, distinct, sample_note
from nerblend.report.table import Table, number, p_value, select

EXAMPLE_FIELDS = [
    "data", "system", "type", "kind", "document",
    "before", "text", "after", "gold_text", "gold_type", "found_type",
]  # fmt: skip


def write_page(
    studies: Sequence[Study],
    papers: Sequence[claims.Paper],
    figure_folders: Sequence[Path],
    manifest: Path | None,
    folder: Path,
) -> None:
    """Write report.html. `figure_folders` has, for each study, where its figures were drawn."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=number, p_value=p_value)
    environment.tests["known"] = math.isfinite
    page = environment.get_template("report.html.j2").render(
        sample=sample_note(studies),
        rule=claims.RULE,
        papers=papers,
        studies=[_section(*pair) for pair in zip(studies, figure_folders, strict=True)],
        examples=_examples(studies),
        manifest=_manifest(json.loads(read_text(manifest))) if manifest else [],
    )
    write_text(folder / "report.html", page + "\n")


def _section(study: Study, folder: Path) -> dict[str, Any]:
    figures = [
        (figure, base64.b64encode(read_bytes(folder / f"{figure.name}.svg")).decode())
        for figure in contents.figures(study)
    ]
    methods = distinct(map(glossary.base_of, study.counts["scores"]["method"]))
    return {
        "name": study.name,
        "basis": study.basis,
        "glossary": {
            name: glossary.entry(name).about for name in methods if glossary.entry(name).about
        },
        "figures": figures,
        "tables": contents.tables(study),
    }


def _examples(studies: Sequence[Study]) -> dict[str, Any] | None:
    frames = [
        rows.assign(data=f"{study.name}: " + rows["pool"])[EXAMPLE_FIELDS]
        for study in studies
        if (rows := study.counts.get("examples")) is not None and len(rows)
    ]
    if not frames:
        return None
    return {"fields": EXAMPLE_FIELDS, "rows": pd.concat(frames).to_numpy().tolist()}


def _manifest(manifest: Mapping[str, Any]) -> list[Table]:
    def pairs(title: str, values: Mapping[str, Any]) -> Table:
        rows = [
            (key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
            for key, value in flatten(values)
            if value is not None
        ]
        return Table("", title, "", pd.DataFrame(rows, columns=["Name", "Value"]))

    inputs = {
        "study": "Study",
        "name": "File",
        "bytes": "Bytes",
        "origin": "Origin",
        "sha256": "SHA-256",
    }
    rules = {
        "rule": "Rule",
        "jobs": "Jobs",
        "seconds": "Seconds",
        "cpu_seconds": "CPU seconds",
        "peak_mb": "Peak MB",
    }
    tables = [
        pairs("Version", {key: manifest[key] for key in ("nerblend", "python", "platform")}),
        Table("", "Inputs", "", select(pd.DataFrame(manifest["inputs"]), inputs)),
        Table("", "Time and memory", "", select(pd.DataFrame(manifest["rules"]), rules)),
        *(pairs(key.capitalize(), manifest[key]) for key in ("seeds", "config", "packages")),
    ]
    return [table for table in tables if len(table.rows)]
