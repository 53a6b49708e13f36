"""The tables and figures of a study that learns from a dictionary."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from nerblend.report import common
from nerblend.report.common import BARS, points, ranking
from nerblend.report.plots.figure import Figure
from nerblend.report.plots.panels import Lines
from nerblend.report.study import (
    BOUNDS,
    INTERVALS,
    RATES,
    RESULTS,
    Study,
    against_best,
    both_ways,
    distinct,
    sentences,
    where,
    with_rates,
)
from nerblend.report.tables.table import Table, in_order

TITLE = "Taggers from a dictionary"
RIVAL = "the best tagger, where the two were tested"
SEEN = "A name is seen if the dictionary matched that exact string in the training text."
KEY = ["method", "subset", "type"]


class Dictionary(Study):
    GROUP = "Experiment"
    SUBJECT = TITLE

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Intervals and tests are over all types."""
        bounds = self.counts["intervals"].assign(type="all")[[*KEY, "low", "high"]]
        scores = with_rates(self.counts["scores"]).merge(bounds, how="left")
        scores = against_best(
            scores, both_ways(self.counts["comparisons"].assign(type="all"), "train"), KEY[1:]
        )
        return in_order(scores, method=distinct([*self.about.featured, *scores["method"]]))

    def all_results(self) -> pd.DataFrame:
        rows = where(self.scores, subset="all")
        return rows.assign(group="no labels", role="system", name=rows["method"])[RESULTS]

    def worth(self, f: float) -> str:
        """How many gold documents give this F, interpolated in log size."""
        curve = with_rates(self.counts["supervised"]).sort_values("train_docs")
        sizes, reached = (
            curve["train_docs"].to_numpy(),
            np.maximum.accumulate(curve["f"].to_numpy()),
        )
        if f < reached[0]:
            return f"fewer than {sizes[0]:,}"
        if f > reached[-1]:
            return f"more than {sizes[-1]:,}"
        return f"about {float(f'{np.exp(np.interp(f, reached, np.log(sizes))):.2g}'):,.0f}"


def tables(study: Dictionary) -> Iterator[Table]:
    rates = {"method": "Method", **RATES, **BOUNDS}
    overall = where(study.scores, subset="all", type="all")
    caption = f"Exact-match scores with no gold labels, and {INTERVALS}."
    if len(study.counts["supervised"]):
        overall = overall.assign(worth=overall["f"].map(study.worth))
        caption += (
            " The last column says how many gold documents a supervised tagger needs for the same "
            "F, read off its learning curve."
        )
    yield Table(
        "headline",
        TITLE,
        caption,
        study.select(overall, {**rates, "worth": "Gold documents for this F"}),
        best=list(RATES.values()),
        rival=RIVAL,
    )
    for name, title, column, heading, note in (
        ("systems-by-type", "Each tagger, by entity type", "type", "Type", ""),
        ("seen-unseen", "Seen and unseen names", "subset", "Names", SEEN),
    ):
        rows = where(study.scores, **{"subset" if column == "type" else "type": "all"})
        rows = in_order(
            rows, **{column: [each for each in distinct(rows[column]) if each != "all"]}
        )
        yield Table(
            name,
            title,
            sentences([f"With {INTERVALS}." * bool(rows["low"].notna().any()), note]),
            study.select(rows, {column: heading, "method": "Method", "gold": "Gold", **rates}),
            best=list(RATES.values()),
            within=[heading],
            rival=RIVAL,
        )
    for name, title, column, heading in _CURVES:
        rows = with_rates(study.counts[name])
        about = {"method": "Method", column: heading, **RATES}
        yield Table(name, title, "On the test set.", study.select(rows, about))
    corpora = study.counts["corpora"]
    yield Table("corpora", "The corpora", "", corpora.rename(columns=_heading))
    yield common.errors(study, {"method": "Method"})
    tests = study.counts["comparisons"]
    about = {"subset": "Names", "family": "Family", "method": "Method"}
    yield common.significance(
        study, "significance", "Significance", tests, about | {"other": "Against"}
    )
    yield from filter(None, [common.ablations(study)])


_CURVES = (
    ("curve", "By size of the dictionary", "names", "Names in the dictionary"),
    ("supervised", "By gold documents instead", "train_docs", "Gold documents"),
)


def _heading(column: str) -> str:
    return column.replace("_", " ").capitalize()


def figures(study: Dictionary) -> Iterator[Figure]:
    scores = study.shown(study.scores)
    by_type, by_subset = where(scores, subset="all"), where(scores, type="all")
    types = distinct(["all", *by_type["type"]])
    yield Figure(
        "headline",
        TITLE,
        f"Exact-match F with no gold labels. {BARS}",
        [
            ranking("All types" if name == "all" else name, where(by_type, type=name))
            for name in (types if len(types) > 2 else types[:1])
        ],
    )
    yield Figure(
        "seen-unseen",
        "F on seen and unseen names",
        f"{SEEN} {BARS}",
        [
            ranking(f"{rows['gold'].max():,} {subset} names", rows)
            for subset in ("seen", "unseen")
            if len(rows := where(by_subset, subset=subset))
        ],
    )
    panels = []
    for name, title, column, heading in _CURVES:
        rows = with_rates(study.counts[name])
        rows = rows[rows[column] > 0]
        rows = study.shown(rows) if name == "curve" else rows
        if len(rows):
            marks = points(rows, x=rows[column], series=rows["method"])
            panels.append(Lines(title=title, points=marks, across=heading))
    caption = "F with random parts of the dictionary, beside a tagger trained on gold labels."
    yield Figure("learning-curve", "A dictionary against gold labels", caption, panels)
