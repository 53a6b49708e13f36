"""A study's count tables, as the tables, figures and claims look things up in them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from nerblend.evaluation.scores import rates
from nerblend.studies.description import Description

SAMPLE = "From the bundled sample, which only shows that the workflow runs: these are not results."
INTERVALS = "95% intervals from resampling documents"
FEW_DOCUMENTS = 20
RATES = {"recall": "Recall", "precision": "Precision", "f": "F"}
BOUNDS = {"low": "F low", "high": "F high"}


@dataclass(frozen=True)
class Publication:
    """What a paper printed, in the columns of the study that reproduces it. Empty for no paper."""

    label: str = ""  # stands beside each of its figures
    caveat: str = ""
    scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    corpus: pd.DataFrame = field(default_factory=pd.DataFrame)
    numbers: Mapping[str, str] = field(default_factory=dict)  # such as {"systems": "Table 2"}
    notes: Mapping[str, str] = field(default_factory=dict)  # added to these tables' captions


@dataclass(frozen=True)
class Study:
    name: str
    counts: Mapping[str, pd.DataFrame]
    about: Description
    paper: Publication

    @property
    def basis(self) -> str:
        """What every table and figure of the study must say about its data."""
        return f"{sample_note([self])} {self.about.note}".strip()

    def beside_paper(self, caption: str) -> str:
        return f"{caption} {self.paper.caveat}".strip()


def sample_note(studies: Iterable[Study]) -> str:
    return SAMPLE if any(study.about.sample for study in studies) else ""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def caution(documents: int, kind: str) -> str:
    """A warning for a test set too small for resampling to be trusted."""
    warning = f"On only {documents} {kind}, intervals are rough and tests weak."
    return warning if documents < FEW_DOCUMENTS else ""


def where(frame: pd.DataFrame, **values: Any) -> pd.DataFrame:
    """The rows that have these values."""
    chosen = pd.Series(True, frame.index)
    for name, value in values.items():
        chosen &= frame[name] == value
    return frame[chosen]


def one(frame: pd.DataFrame, **values: Any) -> pd.Series | None:
    """The first row that has these values, if any does."""
    rows = where(frame, **values)
    return rows.iloc[0] if len(rows) else None


def distinct(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def with_rates(counts: pd.DataFrame) -> pd.DataFrame:
    precision, recall, f = rates(counts["gold"], counts["found"], counts["exact"])
    return counts.assign(recall=recall, precision=precision, f=f)


def f_of(counts: pd.DataFrame, prefix: str) -> pd.Series:
    """F from the columns PREFIX_gold, PREFIX_found and PREFIX_exact."""
    return rates(*(counts[f"{prefix}_{name}"] for name in ("gold", "found", "exact")))[2]


def both_ways(comparisons: pd.DataFrame, training: str) -> pd.DataFrame:
    """Each comparison, and then each again with its two sides exchanged."""
    sides = {"method": "other", training: f"other_{training}", "low": "high"}
    mirrored = comparisons.rename(columns=sides | {b: a for a, b in sides.items()})
    mirrored[["difference", "low", "high"]] *= -1
    return pd.concat([comparisons, mirrored], ignore_index=True)
