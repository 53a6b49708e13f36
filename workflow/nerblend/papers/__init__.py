"""The papers that a study can reproduce: their figures, table numbers and claims."""

from collections.abc import Sequence
from pathlib import Path

from nerblend.errors import InputError
from nerblend.papers import si2005, vlachos2007
from nerblend.papers.published import peers
from nerblend.report import contents
from nerblend.report.claims import Paper
from nerblend.report.study import Publication, Study
from nerblend.studies.figures import FigureSettings
from nerblend.studies.stored import read_counts, read_description

PAPERS = {"si2005": si2005, "vlachos2007": vlachos2007}


def publication(paper: str, kind: str) -> Publication:
    known = [name for name, module in PAPERS.items() if kind in module.JUDGES]
    if paper not in known:
        choices = " or ".join([*known, "null"])
        raise InputError(f"a {kind} study cannot reproduce the paper {paper!r}. Write {choices}.")
    return PAPERS[paper].publication() if kind == PAPERS[paper].KIND else Publication()


def load(name: str, folder: Path, display: FigureSettings | None = None) -> Study:
    """A study's stored counts, with the figures of the paper that it reproduces, if any."""
    about = read_description(folder)
    paper = publication(about.paper, about.kind) if about.paper else Publication()
    counts, others = read_counts(folder, about), peers("" if about.sample else about.corpus)
    kind = contents.KINDS[about.kind].study
    return kind(name, counts, about, paper, others, display or FigureSettings())


def in_order(studies: Sequence[Study]) -> list[Study]:
    """By kind; within a kind, the papers' studies first, and then the largest."""
    kinds = list(contents.KINDS)

    def place(study: Study) -> tuple[int, bool, int]:
        gold = max(study.counts["scores"]["gold"], default=0)
        return kinds.index(study.about.kind), not study.about.paper, -gold

    return sorted(studies, key=place)


def judge(studies: Sequence[Study]) -> list[Paper]:
    """The claims of each paper that one of the studies reproduces."""
    return [
        claims(chosen)
        for name, module in PAPERS.items()
        for kind, claims in module.JUDGES.items()
        if (chosen := [s for s in studies if (s.about.paper, s.about.kind) == (name, kind)])
    ]


def judge_everywhere(studies: Sequence[Study]) -> list[Paper]:
    """Claims about methods that can be run on any corpus, if two or more studies ran them."""
    chosen = [s for s in studies if s.about.kind == si2005.KIND and len(s.counts["scores"])]
    return [si2005.judge(chosen)] if len(chosen) > 1 else []
