"""What is shown of each kind of study."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from nerblend.report import figure, table
from nerblend.report.combination import figures as combination_figures
from nerblend.report.combination import tables as combination_tables
from nerblend.report.combination.results import Combination
from nerblend.report.genes import figures as gene_figures
from nerblend.report.genes import tables as gene_tables
from nerblend.report.genes.results import Genes
from nerblend.report.study import Study

Shown = TypeVar("Shown", table.Table, figure.Figure)


class Kind(NamedTuple):
    study: type[Study]
    tables: Callable[[Any], Iterable[table.Table]]
    figures: Callable[[Any], Iterable[figure.Figure]]


KINDS = {
    "combination": Kind(Combination, combination_tables.tables, combination_figures.figures),
    "genes": Kind(Genes, gene_tables.tables, gene_figures.figures),
}


def _finished(study: Study, shown: Shown) -> Shown:
    """With the study's basis, and the number that it has in the paper."""
    shown = replace(shown, basis=study.basis)
    number = study.paper.numbers.get(shown.name, "")
    if not number.startswith(type(shown).__name__):
        return shown
    return replace(
        shown,
        name=f"{number.replace(' ', '').lower()}-{shown.name}",
        title=f"{number}. {shown.title}",
        caption=f"{shown.caption} {study.paper.notes.get(shown.name, '')}".strip(),
    )


def tables(study: Study) -> list[table.Table]:
    made = KINDS[study.about.kind].tables(study)
    return [_finished(study, each) for each in made if len(each.rows)]


def figures(study: Study) -> list[figure.Figure]:
    return [_finished(study, each) for each in KINDS[study.about.kind].figures(study)]


def draw(study: Study, table_folder: Path, figure_folder: Path) -> None:
    for each in tables(study):
        table.save_tsv(each, table_folder)
        table.save_for_print([each], table_folder)
    for picture in figures(study):
        figure.save(picture, figure_folder)
