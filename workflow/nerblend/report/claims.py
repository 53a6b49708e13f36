"""The rules that turn evidence into verdicts, and the tables of the papers' claims."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import pandas as pd

from nerblend.evaluation.significance import LEVEL
from nerblend.report.study import listed, plural, sentences
from nerblend.report.tables import files
from nerblend.report.tables.table import Table

RULE = (
    "A claim that one method beats another holds if the difference is positive with an adjusted p "
    f"of at most {LEVEL}, and does not hold if it is negative with such a p. A claim about a level "
    "holds if the whole 95% interval meets it, and does not hold if none of the interval does. "
    "Anything else is undecided. A claim with several measures holds if all do, and does not hold "
    "if any does not."
)


class Verdict(StrEnum):
    HOLDS = "holds"
    FAILS = "does not hold"
    UNDECIDED = "undecided"
    UNTESTED = "not tested"


_VERBS = {
    Verdict.HOLDS: ("holds", "hold"),
    Verdict.FAILS: ("does not hold", "do not hold"),
    Verdict.UNDECIDED: ("is undecided", "are undecided"),
    Verdict.UNTESTED: ("was not tested", "were not tested"),
}


@dataclass(frozen=True)
class Finding:
    """Our figure for one measure. `detail` says which method or system gave it, if that varies."""

    value: float
    low: float
    high: float
    verdict: Verdict
    p_adjusted: float = math.nan
    detail: str = ""


@dataclass(frozen=True)
class Measure:
    """A quantity that a claim rests on, and our finding on each data set that can measure it."""

    name: str
    published: float
    findings: dict[str, Finding | None]
    signed: bool = True


@dataclass(frozen=True)
class Claim:
    """`evidence` names the study's table that shows the measures."""

    statement: str
    evidence: str
    measures: list[Measure]
    note: str = ""

    def verdict(self, data: str) -> Verdict:
        findings = [measure.findings[data] for measure in self.measures]
        verdicts = {finding.verdict for finding in findings if finding}
        order = (Verdict.FAILS, Verdict.UNDECIDED, Verdict.HOLDS)
        return next((verdict for verdict in order if verdict in verdicts), Verdict.UNTESTED)


@dataclass(frozen=True)
class Paper:
    """For each of our data sets, `differences` says how it differs from the paper's, and `studies`
    names its study."""

    citation: str
    claims: list[Claim]
    differences: dict[str, str]
    studies: dict[str, str]
    elsewhere: str = ""  # how to read the claims on other corpora

    def tally(self, data: str) -> dict[Verdict, int]:
        verdicts = [claim.verdict(data) for claim in self.claims]
        return {verdict: verdicts.count(verdict) for verdict in Verdict if verdict in verdicts}

    def outcome(self) -> str:
        def counted(data: str) -> str:
            tally = self.tally(data).items()
            return listed(f"{count} {_VERBS[verdict][count > 1]}" for verdict, count in tally)

        parts = "; ".join(f"on {data}, {counted(data)}" for data in self.differences)
        return f"Of {plural(len(self.claims), 'claim')} by {self.citation}: {parts}."


def _verdict(holds: bool, fails: bool) -> Verdict:
    return Verdict.HOLDS if holds else Verdict.FAILS if fails else Verdict.UNDECIDED


def beats(comparison: pd.Series | None, detail: str = "") -> Finding | None:
    """Judge a row of comparisons.tsv as the claim that its method beats the other."""
    if comparison is None:
        return None
    value, low, high, p = comparison[["difference", "low", "high", "p_adjusted"]]
    verdict = _verdict(p <= LEVEL and value > 0, p <= LEVEL and value < 0)
    return Finding(value, low, high, verdict, p, detail)


def within(
    value: float,
    low: float,
    high: float,
    least: float = -math.inf,
    most: float = math.inf,
    detail: str = "",
) -> Finding:
    """Judge an interval as the claim that the value lies between `least` and `most`."""
    verdict = _verdict(least <= low and high <= most, high < least or most < low)
    return Finding(value, low, high, verdict, detail=detail)


def _overview(papers: Sequence[Paper], basis: str) -> list[Table]:
    """For each paper, a row a claim with its verdict on each data set."""
    return [
        Table(
            f"claims-{number}",
            f"Claims of {paper.citation}",
            sentences(
                [
                    *(f"{data}: {text}" for data, text in paper.differences.items()),
                    *(claim.note for claim in paper.claims),
                ]
            ),
            pd.DataFrame(
                {"Claim": claim.statement} | {d: str(claim.verdict(d)) for d in paper.differences}
                for claim in paper.claims
            ),
            basis,
        )
        for number, paper in enumerate(papers, 1)
    ]


def _details(papers: Sequence[Paper]) -> pd.DataFrame:
    """A row for each measure of each claim on each data set."""
    rows = [
        (
            paper.citation,
            claim.statement,
            data,
            str(claim.verdict(data)),
            measure.name + (f" ({finding.detail})" if finding.detail else ""),
            measure.published,
            finding.value,
            finding.low,
            finding.high,
            finding.p_adjusted,
            str(finding.verdict),
            sentences([paper.differences[data], claim.note]),
        )
        for paper in papers
        for claim in paper.claims
        for data in paper.differences
        for measure in claim.measures
        if (finding := measure.findings[data])
    ]
    about = ["Paper", "Claim", "Data", "Claim verdict", "Measure"]
    numbers = ["Published", "Ours", "Low", "High", "Adjusted p"]
    return pd.DataFrame(rows, columns=[*about, *numbers, "Verdict", "Where our data differs"])


_REPEATED = ["Paper", "Claim verdict", "Where our data differs"]


def across(paper: Paper, basis: str) -> list[Table]:
    """Which claims hold on which data, and the measures behind that."""
    rows = pd.DataFrame(
        {"Data": data} | {claim.statement: str(claim.verdict(data)) for claim in paper.claims}
        for data in paper.differences
    )
    held = [
        f"“{claim.statement}” holds on {(rows[claim.statement] == Verdict.HOLDS).sum()}"
        for claim in paper.claims
    ]
    counts = f"Of {plural(len(rows), 'data set')}, {listed(held)}. {paper.elsewhere}".strip()
    details = _details([paper]).drop(columns=[*_REPEATED, "Published"])
    return [
        Table("claims", f"Claims of {paper.citation}, corpus by corpus", counts, rows, basis),
        Table("claims-measures", "The measures behind those claims", RULE, details, basis, 2),
    ]


def save(papers: Sequence[Paper], folder: Path, basis: str) -> None:
    """Write claims.tsv, and claims.md and claims.tex, which open with the verdicts alone."""
    full = Table("claims", "The measures behind the claims", RULE, _details(papers), basis, 2)
    files.save_tsv(full, folder)
    short = replace(full, rows=full.rows.drop(columns=_REPEATED))
    files.save_for_print([*_overview(papers, basis), short], folder / "claims")
