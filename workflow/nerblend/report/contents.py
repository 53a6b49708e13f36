"""What is shown of each kind of study, and of several together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from nerblend.report import across, common, dictionary, summary
from nerblend.report.combination import figures as combination_figures
from nerblend.report.combination import tables as combination_tables
from nerblend.report.combination.results import Combination
from nerblend.report.genes import figures as gene_figures
from nerblend.report.genes import tables as gene_tables
from nerblend.report.genes.results import Genes
from nerblend.report.plots import figure
from nerblend.report.plots.figure import Figure
from nerblend.report.study import Study
from nerblend.report.tables import files
from nerblend.report.tables.table import Table
from nerblend.studies.figures import FigureSettings

SUMMARY = "summary"  # the folder of what is shown across studies

Shown = TypeVar("Shown", Table, Figure)


class Kind(NamedTuple):
    """The first table is the headline. Tables with no rows and figures with no panels drop out."""

    study: type[Study]
    tables: Callable[[Any], Iterable[Table]]
    figures: Callable[[Any], Iterable[Figure]]


KINDS = {
    "combination": Kind(Combination, combination_tables.tables, combination_figures.figures),
    "genes": Kind(Genes, gene_tables.tables, gene_figures.figures),
    "dictionary": Kind(dictionary.Dictionary, dictionary.tables, dictionary.figures),
}


@dataclass(frozen=True)
class Contents:
    name: str
    tables: list[Table]
    figures: list[Figure]
    settings: FigureSettings

    def jobs(self, table_folder: Path, figure_folder: Path) -> list[Callable[[], None]]:
        """A call for each figure and table, which writes its files."""
        figure_folder.mkdir(parents=True, exist_ok=True)
        return [
            *(partial(figure.save, each, figure_folder, self.settings) for each in self.figures),
            *(partial(files.save, table, table_folder, self.name) for table in self.tables),
        ]


def _finished(study: Study, shown: Shown) -> Shown:
    """With the study's basis, and the number that it has in the paper."""
    shown = replace(shown, basis=study.basis)
    number = study.paper.numbers.get(shown.name, "")
    if not number.startswith(type(shown).__name__):
        return shown
    return replace(
        shown,
        name=f"{number.replace(' ', '').lower()}-{shown.name}",
        title=f"{shown.title} ({number} of {study.paper.authors})",
        caption=f"{shown.caption} {study.paper.notes.get(shown.name, '')}".strip(),
    )


def _contents(name: str, made: Iterable[Table | Figure], settings: FigureSettings) -> Contents:
    tables, figures = [], []
    for each in made:
        if isinstance(each, Figure):
            figures += [each] if each.panels else []
        elif len(each.rows):
            rows = each.rows.replace(settings.names) if settings.names else each.rows
            tables.append(replace(each, rows=rows))
    return Contents(name, tables, figures, settings)


def headline(study: Study) -> Table:
    return next(iter(KINDS[study.about.kind].tables(study)))


def of_study(study: Study) -> Contents:
    kind = KINDS[study.about.kind]
    tables = [*kind.tables(study), *filter(None, [common.published(study)])]
    made: list[Table | Figure] = [_finished(study, each) for each in tables]
    made += [_finished(study, each) for each in kind.figures(study)]
    return _contents(study.name, made, study.display)


def of_studies(studies: Sequence[Study], claims: Iterable[Table] = ()) -> Contents:
    made = [summary.overview(studies), *across.contents(studies), *claims]
    return _contents(SUMMARY, made, studies[0].display)
