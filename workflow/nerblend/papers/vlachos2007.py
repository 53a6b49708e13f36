"""Vlachos (2007): his figures, and his claims measured in every study that reproduces them."""

import math
from collections.abc import Sequence
from typing import Any

from nerblend.papers.published import published
from nerblend.report.claims import Claim, Finding, Measure, Paper, beats
from nerblend.report.genes.results import EXPERIMENTS, KEY, Genes
from nerblend.report.study import Publication, Study, both_ways, one

CITATION = "Vlachos (2007)"
KIND = "genes"
ABSTRACTS, PAPERS, GOLD = EXPERIMENTS


def publication() -> Publication:
    experiments = [f"{train}-{test}" for train, test in EXPERIMENTS]
    return Publication(
        "Vlachos",
        "published (other corpora)",
        "Published figures come from other corpora, of fruit-fly text.",
        published("vlachos2007"),
        published("vlachos2007_corpora"),
        {name: f"Table {n}" for n, name in enumerate(["corpora", *experiments], 1)},
        dict.fromkeys(experiments, "crf2 is the paper's CRF+RASP."),
    )


def judge(studies: Sequence[Any]) -> Paper:
    theirs = published("vlachos2007").set_index(KEY)["f"].to_dict()

    def measure(name: str, first: tuple[str, ...], second: tuple[str, ...]) -> Measure:
        gap = theirs.get(first, math.nan) - theirs.get(second, math.nan)
        return Measure(name, gap, {study.title: _find(study, first, second) for study in studies})

    def versus(
        method: str, other: str, experiment: tuple[str, str], subset: str = "all"
    ) -> Measure:
        names = "" if subset == "all" else f", {subset} names"
        name = f"F of {method} − {other}, {EXPERIMENTS[experiment]}{names}"
        return measure(name, (*experiment, method, subset), (*experiment, other, subset))

    def noisy_versus_gold(method: str) -> Measure:
        name = f"F of {method} on full papers, trained on noisy − on gold"
        return measure(name, (*PAPERS, method, "all"), (*GOLD, method, "all"))

    claims = [
        Claim("The HMM wins on abstracts", "significance", [versus("hmm", "crf2", ABSTRACTS)]),
        Claim("The CRF wins on full papers", "significance", [versus("crf2", "hmm", PAPERS)]),
        Claim(
            "The HMM wins on seen names",
            "significance",
            [versus("hmm", "crf2", e, "seen") for e in EXPERIMENTS],
        ),
        Claim(
            "The CRF wins on unseen names",
            "significance",
            [versus("crf2", "hmm", e, "unseen") for e in EXPERIMENTS],
        ),
        Claim(
            "Syntax helps",
            "significance",
            [versus("crf2", "crf2-no-syntax", e) for e in (ABSTRACTS, PAPERS)],
            "The paper gives no figure for syntax, and its parser is RASP.",
        ),
        Claim(
            "First order resists noise",
            "significance",
            [
                versus("crf1", "crf2", ABSTRACTS),
                *(versus("crf1", "crf2", e, "seen") for e in (ABSTRACTS, PAPERS)),
            ],
        ),
        Claim(
            "Noisy data beats a little gold",
            "significance",
            [noisy_versus_gold(m) for m in ("hmm", "crf2")],
        ),
        Claim(
            "The switch helps on full papers",
            "significance",
            [versus("switch", other, PAPERS) for other in ("hmm", "crf2")],
        ),
    ]
    noisy, abstracts, papers = published("vlachos2007_corpora")["documents"]
    their_data = (
        f"The paper has {noisy:,} noisy abstracts (lists: FlyBase's curated genes), {abstracts} "
        f"gold abstracts and {papers} full papers, all on the fruit fly."
    )
    differences = {study.title: f"{study.description} {their_data}" for study in studies}
    return Paper(CITATION, claims, differences, {s.title: s.name for s in studies})


def judge_beyond_genes(studies: Sequence[Study]) -> Paper:
    """The claims that a study with any dictionary can test. It has no parser."""

    def versus(method: str, other: str, subset: str = "all") -> Measure:
        def find(study: Study) -> Finding | None:
            comparisons = both_ways(study.counts["comparisons"], "train")
            return beats(one(comparisons, subset=subset, method=method, other=other))

        name = f"F of {method} − {other}, {subset} names"
        return Measure(name, math.nan, {study.title: find(study) for study in studies})

    crf = "crf2-no-syntax"
    measures = {
        "The HMM wins on seen names": [versus("hmm", crf, "seen")],
        "The CRF wins on unseen names": [versus(crf, "hmm", "unseen")],
        "The switch beats both": [versus("switch", other) for other in ("hmm", crf)],
    }
    claims = [Claim(statement, "significance", own) for statement, own in measures.items()]
    names = {study.title: study.name for study in studies}
    difference = (
        "One dictionary labels all of the text, and the CRF has no parser. The paper used each "
        "article's own list of genes."
    )
    return Paper(f"{CITATION} beyond genes", claims, dict.fromkeys(names, difference), names)


def _find(study: Genes, first: tuple[str, ...], second: tuple[str, ...]) -> Finding | None:
    """Whether `first` beats `second`, whichever way round they were compared."""
    comparisons = both_ways(study.counts["comparisons"], "train")
    key = dict(zip(KEY, first, strict=True))
    return beats(one(comparisons, **key, other_train=second[0], other=second[2]))


JUDGES = {KIND: judge, "dictionary": judge_beyond_genes}  # by kind of study
