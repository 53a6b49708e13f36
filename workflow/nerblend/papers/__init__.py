"""The papers that a study can reproduce: their figures, table numbers and claims."""

from collections.abc import Sequence
from pathlib import Path

from nerblend.errors import InputError
from nerblend.papers import si2005, vlachos2007
from nerblend.report import contents
from nerblend.report.claims import Paper
from nerblend.report.study import Publication, Study
from nerblend.studies.stored import read_counts, read_description, study_folders

PAPERS = {"si2005": si2005, "vlachos2007": vlachos2007}


def publication(paper: str, kind: str) -> Publication:
    known = [name for name, module in PAPERS.items() if kind == module.KIND]
    if paper not in known:
        choices = " or ".join([*known, "null"])
        raise InputError(f"a {kind} study cannot reproduce the paper {paper!r}. Write {choices}.")
    return PAPERS[paper].publication()


def load(name: str, folder: Path) -> Study:
    """A study's stored counts, with the figures of the paper that it reproduces, if any."""
    about = read_description(folder)
    paper = publication(about.paper, about.kind) if about.paper else Publication()
    return contents.KINDS[about.kind].study(name, read_counts(folder, about), about, paper)


def load_all(results: Path) -> list[Study]:
    """Every study in a run's folder: the papers' first, then by kind, the largest first."""
    studies = [load(folder.name, folder) for folder in study_folders(results)]
    if not studies:
        raise InputError("no study here: no subfolder has a scores.tsv.", results)
    return sorted(
        studies, key=lambda s: (not s.about.paper, s.about.kind, -s.counts["scores"]["gold"].max())
    )


def judge(studies: Sequence[Study]) -> list[Paper]:
    """The claims of each paper that one of the studies reproduces."""
    return [
        module.judge(chosen)
        for name, module in PAPERS.items()
        if (chosen := [study for study in studies if study.about.paper == name])
    ]
