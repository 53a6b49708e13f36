"""Tables and panels that every kind of study can use."""

import pandas as pd

from nerblend.evaluation.mistakes import KINDS
from nerblend.evaluation.significance import LEVEL
from nerblend.report.plots.panels import Dots
from nerblend.report.study import (
    INTERVALS,
    RATES,
    Study,
    best,
    distinct,
    sentences,
    where,
    with_outcomes,
    with_rates,
)
from nerblend.report.tables.table import Table

BARS = f"Bars are {INTERVALS}."


def points(scores: pd.DataFrame, value: str = "f", **columns: object) -> pd.DataFrame:
    """A panel's points. Only F has an interval."""
    bounds = (
        scores.reindex(columns=["low", "high"]) if value == "f" else {"low": None, "high": None}
    )
    return pd.DataFrame({**columns, "value": scores[value], **bounds}, index=scores.index)


def ranking(title: str, scores: pd.DataFrame, name: str = "method", published: str = "") -> Dots:
    """A row for each name, with its F, and a cross for its `f_published` if it has one."""
    parts = [points(scores, row=scores[name], series=scores[name] if name == "method" else "")]
    if published and "f_published" in scores:
        theirs = scores.dropna(subset="f_published")
        parts.append(points(theirs, "f_published", row=theirs[name], series=published))
    return Dots(title=title, rows=distinct(scores[name]), points=pd.concat(parts))


def significance(
    study: Study, name: str, title: str, rows: pd.DataFrame, headings: dict[str, str]
) -> Table:
    """Rows of comparisons.tsv, identified by the columns in `headings`."""
    numbers = {"difference": "Difference in F", "low": "Low", "high": "High", "p": "p"}
    verdict = {"p_adjusted": "Adjusted p", "outcome": "Outcome"}
    return Table(
        name,
        title,
        f"Differences in F, with {INTERVALS}. p is from a two-sided paired permutation test that "
        "swaps documents, and is adjusted by Holm's method within each family of comparisons, "
        f"which the TSV names. The outcome is decided where the adjusted p is at most {LEVEL}.",
        study.select(with_outcomes(rows), headings | numbers | verdict),
        digits=2,
        only_in_tsv=["Family", "p"],
    )


def errors(study: Study, headings: dict[str, str], note: str = "") -> Table:
    """Rows of mistakes.tsv, identified by the columns in `headings`."""
    counts = study.counts["mistakes"]
    key = list(headings)
    wide = counts.pivot(index=key, columns="kind", values="count").add_suffix(" errors")
    rows = counts[key].drop_duplicates().join(wide, on=key)
    kinds = {f"{kind} errors": f"{kind.capitalize()} errors" for kind in KINDS}
    return Table(
        "errors",
        "Errors by kind",
        "A wrong entity is a boundary error if it overlaps a gold entity of its type, a type error "
        "if it overlaps only others, and otherwise spurious. A gold entity that nothing overlaps "
        f"is missed. {note}".strip(),
        study.select(rows, headings | kinds),
    )


def ablations(study: Study) -> Table | None:
    if "ablations" not in study.counts:
        return None
    rows = with_rates(study.counts["ablations"])
    rows["change"] = rows["f"] - rows.groupby(["method", "test"])["f"].transform("first")
    about = {"method": "Method", "test": "Test", "variant": "Variant"}
    return Table(
        "ablations",
        "Ablations",
        "Each method with one part changed. The change in F is from the first variant listed.",
        study.select(
            rows.sort_values("test", kind="stable"), {**about, **RATES, "change": "Change in F"}
        ),
    )


def published(study: Study) -> Table | None:
    """Others' figures on the study's corpus, each beside our best of the same role."""
    rows = []
    for peer in study.peers.to_dict("records"):
        ours = where(study.results, role=peer["role"], type=peer["type"])
        top = best(ours) if len(ours) else {"name": "", "f": float("nan")}
        rows.append({**peer, "ours": top["name"], "our_f": top["f"]})
    if not rows:
        return None
    theirs = {"type": "Scored on", "setting": "Setting", "system": "System", "f": "Published F"}
    return Table(
        "published",
        "Published figures on this corpus",
        sentences(study.peers["caveat"]),
        study.select(
            pd.DataFrame(rows), {**theirs, "source": "Source", "ours": "Our best", "our_f": "F"}
        ),
        digits=2,
    )
