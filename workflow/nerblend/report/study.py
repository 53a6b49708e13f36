"""A study's count tables, as the tables, figures and claims look things up in them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from nerblend import glossary
from nerblend.evaluation.scores import rates
from nerblend.evaluation.significance import LEVEL
from nerblend.report.tables.table import select
from nerblend.studies.description import Description
from nerblend.studies.figures import FigureSettings

SAMPLE = "From the bundled sample, which only shows that the workflow runs: these are not results."
INTERVALS = "95% intervals from resampling documents"
FEW_DOCUMENTS = 20
RATES = {"recall": "Recall", "precision": "Precision", "f": "F"}
BOUNDS = {"low": "F low", "high": "F high", "outcome": "F test"}
RESULTS = ["group", "role", "name", "type", "f", "low", "high", "difference", "outcome"]


@dataclass(frozen=True)
class Publication:
    """What a paper printed, in the columns of the study that reproduces it. Empty for no paper."""

    authors: str = ""
    label: str = ""  # stands beside each of its figures
    caveat: str = ""
    scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    corpus: pd.DataFrame = field(default_factory=pd.DataFrame)
    numbers: Mapping[str, str] = field(default_factory=dict)  # such as {"systems": "Table 2"}
    notes: Mapping[str, str] = field(default_factory=dict)  # added to these tables' captions


@dataclass(frozen=True)
class Study(ABC):
    """`peers` has the F that others published on its corpus, with the columns of suite.tsv."""

    GROUP: ClassVar[str] = "Pool"  # the heading for the `group` of `results`
    SUBJECT: ClassVar[str] = "Systems"

    name: str
    counts: Mapping[str, pd.DataFrame]
    about: Description
    paper: Publication = field(default_factory=Publication)
    peers: pd.DataFrame = field(default_factory=pd.DataFrame)
    display: FigureSettings = field(default_factory=FigureSettings)

    @abstractmethod
    def all_results(self) -> pd.DataFrame:
        """The main scores, from which the summary and the tables across studies are made.

        The columns are `RESULTS`. Scores of one `group` and `type` can be compared. A `role` is
        system, combiner, baseline (picked with hindsight) or bound. `difference` and `outcome`
        are against the group's best system, and empty where that was not tested.
        """

    def system_names(self) -> set[str]:
        return set(self.counts["scores"]["method"].unique())

    def method_names(self) -> set[str]:
        return set(self.counts["scores"]["method"].unique())

    @cached_property
    def hidden(self) -> dict[str, set[str]]:
        """What the settings leave out. A list that names nothing of this study leaves it whole."""

        def others(names: set[str], chosen: Iterable[str]) -> set[str]:
            return names - set(chosen) if names & set(chosen) else set()

        systems, methods, chosen = self.system_names(), self.method_names(), self.display
        if systems == methods:
            return dict.fromkeys(
                ("system", "method"), others(systems, chosen.systems + chosen.methods)
            )
        return {
            "system": others(systems, chosen.systems),
            "method": others(methods, chosen.methods),
        }

    def shown(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Without the rows of hidden systems and methods."""
        for column, kind in (("system", "system"), ("method", "method"), ("other", "method")):
            if self.hidden[kind] and column in frame:
                frame = frame[~frame[column].isin(self.hidden[kind])]
        return frame

    def select(self, frame: pd.DataFrame, headings: Mapping[Any, str]) -> pd.DataFrame:
        return select(self.shown(frame), headings)

    @cached_property
    def results(self) -> pd.DataFrame:
        rows = self.all_results()
        is_hidden = np.where(
            rows["role"] == "system",
            rows["name"].isin(self.hidden["system"]),
            rows["name"].isin(self.hidden["method"]),
        )
        return rows[~is_hidden].reset_index(drop=True)

    def label(self, name: str) -> str:
        return self.display.names.get(name, name)

    @property
    def title(self) -> str:
        return self.label(self.name)

    @property
    def basis(self) -> str:
        """What every table and figure of the study must say about its data."""
        return sentences([sample_note([self]), self.note])

    @property
    def note(self) -> str:
        some = "Some systems are not shown; tests are against the best of all."
        return sentences([self.about.note, some * bool(self.hidden["system"])])

    @property
    def protocol(self) -> str:
        """What its combiners learn from."""
        return ""

    def caveats(self, methods: Iterable[str]) -> str:
        """What a reader must know before comparing these methods."""
        return sentences(glossary.CAVEATS.get((self.about.kind, name), "") for name in methods)

    def beside_paper(self, caption: str) -> str:
        return f"{caption} {self.paper.caveat}".strip()

    def with_crosses(self, caption: str) -> str:
        crosses = "Crosses, and any values in brackets, are published." * bool(self.paper.label)
        return sentences([caption, crosses, self.paper.caveat])

    def groups_explained(self) -> dict[str, str]:
        known = glossary.POOLS | self.about.about
        return {name: known[name] for name in distinct(self.results["group"]) if name in known}

    def names_explained(self) -> dict[str, str]:
        """What each system and method is."""
        methods = distinct(self.shown(self.counts["scores"])["method"])
        systems = distinct(where(self.results, role="system")["name"])
        trained = {
            name: glossary.TAGGERS.get(name, glossary.Entry()).about for name in self.about.taggers
        }
        said = {
            name: f"{trained[name]} Trained in this run." for name in systems if name in trained
        }
        return (
            said
            | {
                name: self.about.about[name]
                for name in (*systems, *methods)
                if name in self.about.about
            }
            | {
                name: text
                for name, text in glossary.explain(methods).items()
                if name not in self.about.about
            }
        )


def sample_note(studies: Iterable[Study]) -> str:
    return SAMPLE if any(study.about.sample for study in studies) else ""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def sentences(texts: Iterable[str]) -> str:
    return " ".join(distinct(filter(None, texts)))


def caution(documents: int, kind: str) -> str:
    """A warning for a test set too small for resampling to be trusted."""
    warning = f"On only {documents} {kind}, intervals are rough and tests weak."
    return warning if documents < FEW_DOCUMENTS else ""


def where(frame: pd.DataFrame, **values: Any) -> pd.DataFrame:
    """The rows that have these values."""
    rows = np.arange(len(frame))
    for name, value in values.items():
        rows = rows[np.asarray(frame[name].array)[rows] == value]
    return frame.take(rows)


def one(frame: pd.DataFrame, **values: Any) -> pd.Series | None:
    """The first row that has these values, if any does."""
    rows = where(frame, **values)
    return rows.iloc[0] if len(rows) else None


def best(frame: pd.DataFrame) -> pd.Series:
    """The first row with the highest F."""
    return frame.iloc[int(frame["f"].argmax())]


def distinct(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values.tolist() if isinstance(values, pd.Series) else values))


def with_rates(counts: pd.DataFrame) -> pd.DataFrame:
    precision, recall, f = rates(counts["gold"], counts["found"], counts["exact"])
    return counts.assign(recall=recall, precision=precision, f=f)


def f_of(counts: pd.DataFrame, prefix: str) -> pd.Series:
    """F from the columns PREFIX_gold, PREFIX_found and PREFIX_exact."""
    return rates(*(counts[f"{prefix}_{name}"] for name in ("gold", "found", "exact")))[2]


def with_outcomes(comparisons: pd.DataFrame) -> pd.DataFrame:
    direction = np.where(comparisons["difference"] > 0, "better", "worse")
    outcome = np.where(comparisons["p_adjusted"] <= LEVEL, direction, "undecided")
    return comparisons.assign(outcome=outcome)


def both_ways(comparisons: pd.DataFrame, training: str = "") -> pd.DataFrame:
    """Each comparison, and then each again with its two sides exchanged."""
    sides = {"method": "other", training: f"other_{training}", "low": "high"}
    mirrored = comparisons.rename(columns=sides | {b: a for a, b in sides.items()})
    mirrored[["difference", "low", "high"]] *= -1
    return pd.concat([comparisons, mirrored], ignore_index=True)


def against_best(scores: pd.DataFrame, comparisons: pd.DataFrame, group: list[str]) -> pd.DataFrame:
    """Add each method's `difference` and `outcome` against the best of its group.

    `comparisons` has each pair both ways round, and the columns of `group`.
    """
    ranked = scores.sort_values("f", ascending=False, kind="stable")
    leaders = ranked.drop_duplicates(group)[[*group, "method"]].rename(columns={"method": "other"})
    tests = with_outcomes(comparisons).astype(dict.fromkeys(("method", "other"), "str"))
    tests = tests.merge(leaders)[[*group, "method", "difference", "outcome"]]
    return scores.merge(tests.drop_duplicates([*group, "method"]), how="left")
