"""Fill the page's template. Everything is escaped, and the page loads nothing."""

import base64
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from nerblend.files import read_bytes, write_text
from nerblend.provenance.verify import read_manifest
from nerblend.report import claims, summary
from nerblend.report.contents import Contents
from nerblend.report.page.examples import examples
from nerblend.report.page.manifest import manifest_tables
from nerblend.report.plots.figure import NARROW, Figure
from nerblend.report.study import Study, sample_note
from nerblend.report.tables.files import SUFFIXES
from nerblend.report.tables.table import Cell, Column, Table, number, p_value

_FORMATS = {"md": "Markdown", "tex": "LaTeX"}
_LONGEST_LINE = 28
_ROW_NAMES = ("System", "Method", "Name", "Claim")


@dataclass(frozen=True)
class Section:
    """`folder` holds its tables/ and figures/. The section across studies has no `study`."""

    contents: Contents
    folder: Path
    study: Study | None = None

    @property
    def title(self) -> str:
        return self.study.title if self.study else "Across studies"

    @property
    def anchor(self) -> str:
        return _anchor(self.contents.name)

    def anchor_of(self, shown: Table | Figure) -> str:
        return _anchor(self.contents.name, type(shown).__name__.lower(), shown.name)

    def files(self, shown: Table | Figure, page: Path) -> dict[str, str]:
        """The address of each of its files, by format."""
        is_table = isinstance(shown, Table)
        stem = os.path.relpath(
            self.folder / ("tables" if is_table else "figures") / shown.name, page
        )
        return {
            _FORMATS.get(suffix, suffix.upper()): quote(f"{Path(stem).as_posix()}.{suffix}")
            for suffix in (SUFFIXES if is_table else self.contents.settings.formats)
        }

    def image(self, figure: Figure, narrow: bool) -> str:
        """The figure as a data address; empty if it was not drawn as a wide SVG."""
        if not narrow and "svg" not in self.contents.settings.formats:
            return ""
        path = self.folder / "figures" / (NARROW if narrow else "") / f"{figure.name}.svg"
        return "data:image/svg+xml;base64," + base64.b64encode(read_bytes(path)).decode()


def _anchor(study: str, kind: str = "", name: str = "") -> str:
    """The same whether or not the table or figure has a paper's number."""
    name = re.sub(r"^(table|figure)\d+-", "", name)
    return "-".join(filter(None, ["study", quote(study, safe="").replace("%", "_"), kind, name]))


@cache
def _cell(cell: Cell, tag: str) -> str:
    text = Markup("<b>{}</b>" if cell.bold else "{}").format(cell.text)
    mark = f"<i>{cell.mark}</i>" if cell.mark else ""
    return f"<{tag}>{text}{mark}" + (f" <small>{cell.interval}</small>" if cell.interval else "")


def _classes(columns: Sequence[Column]) -> list[str]:
    """The column that names a row stays in view when the table scrolls."""
    headings = [column.heading for column in columns]
    named = next((headings.index(name) for name in _ROW_NAMES if name in headings), 0)
    classes = []
    for index, column in enumerate(columns):
        kinds = {
            "n": column.numeric,
            "s": column.numeric and column.stacked,
            "w": column.natural_width > max(column.limit, _LONGEST_LINE),
            "name": index == named,
        }
        classes.append(" ".join(kind for kind, applies in kinds.items() if applies))
    return classes


def _body(columns: Sequence[Column]) -> Markup:
    """Built here, as a template is slow for a hundred thousand cells."""
    tags = [f'td class="{names}"' if names else "td" for names in _classes(columns)]
    cells = [[_cell(cell, tag) for cell in c.cells] for c, tag in zip(columns, tags, strict=True)]
    return Markup("".join(f"<tr>{''.join(row)}\n" for row in zip(*cells, strict=True)))


def write_page(
    sections: Sequence[Section],
    papers: Sequence[claims.Paper],
    manifests: Mapping[str, Path],
    folder: Path,
) -> None:
    """Write report.html. The first table of the first section is on its first screen."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=number, p_value=p_value, classes=_classes, body=_body)
    environment.tests["known"] = math.isfinite
    studies = [section.study for section in sections if section.study]
    anchors = {s.anchor_of(table) for s in sections for table in s.contents.tables}

    def evidence(study: str, table: str) -> str:
        anchor = _anchor(study, "table", table)
        return anchor if anchor in anchors else _anchor(study)

    page = environment.get_template("report.html.j2").render(
        folder=folder,
        sample=sample_note(studies),
        answers=summary.of_studies(studies) if len(studies) > 1 else summary.of_study(studies[0]),
        groups=summary.groups_explained(studies),
        describe=summary.of_study,
        rule=claims.RULE,
        papers=papers,
        evidence=evidence,
        sections=sections,
        examples=examples(studies),
        manifest=[
            table
            for name, path in manifests.items()
            for table in manifest_tables(read_manifest(path.parent), name * (len(manifests) > 1))
        ],
    )
    write_text(folder / "report.html", page + "\n")
