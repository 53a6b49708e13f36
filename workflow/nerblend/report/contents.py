"""Read a study of either kind from its folder, and list what is shown of it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nerblend.errors import InputError
from nerblend.report import claims, figure, table
from nerblend.report.combination import claims as combination_claims
from nerblend.report.combination import figures as combination_figures
from nerblend.report.combination import results as combination
from nerblend.report.combination import tables as combination_tables
from nerblend.report.genes import claims as gene_claims
from nerblend.report.genes import figures as gene_figures
from nerblend.report.genes import results as genes
from nerblend.report.genes import tables as gene_tables
from nerblend.report.study import sample_note
from nerblend.studies.stored import read_counts, read_description

AnyStudy = combination.Combination | genes.Genes


def load(name: str, folder: Path, sample: bool = False) -> AnyStudy:
    description = read_description(folder)
    kind = genes.Genes if description.kind == "genes" else combination.Combination
    return kind(name, read_counts(folder, description), sample or description.sample)


def load_all(folder: Path) -> list[AnyStudy]:
    """Every study in a run's folder: combinations first, then gene studies, largest gold first."""

    def gold_names(study: AnyStudy) -> float:
        return study.scores["gold"].max() if isinstance(study, genes.Genes) else math.inf

    folders = sorted(scores.parent for scores in folder.glob("*/scores.tsv"))
    if not folders:
        raise InputError("no study here: no subfolder has a scores.tsv.", folder)
    return sorted((load(each.name, each) for each in folders), key=gold_names, reverse=True)


def tables(study: AnyStudy) -> list[table.Table]:
    made = (
        gene_tables.tables(study)
        if isinstance(study, genes.Genes)
        else combination_tables.tables(study)
    )
    return [replace(each, basis=study.basis) for each in made if len(each.rows)]


def figures(study: AnyStudy) -> list[figure.Figure]:
    if isinstance(study, genes.Genes):
        made = gene_figures.figures(study)
    else:
        made = combination_figures.figures(study)
    return [replace(each, basis=f"{study.basis} {each.basis}".strip()) for each in made]


def papers(studies: Sequence[AnyStudy]) -> list[claims.Paper]:
    """The claims of each paper that one of the studies reruns."""
    found = [
        combination_claims.paper(study)
        for study in studies
        if isinstance(study, combination.Combination) and study.replicates
    ]
    gene_studies = [study for study in studies if isinstance(study, genes.Genes)]
    return [*found, gene_claims.paper(gene_studies)] if gene_studies else found


def draw(study: AnyStudy, table_folder: Path, figure_folder: Path) -> None:
    for each in tables(study):
        table.save_tsv(each, table_folder)
        table.save_for_print([each], table_folder)
    for picture in figures(study):
        figure.save(picture, figure_folder)


def write_claims(studies: Sequence[AnyStudy], folder: Path) -> None:
    claims.save(papers(studies), folder, sample_note(studies))
