"""Tables and captions that both kinds of study share."""

import pandas as pd

from nerblend.evaluation.mistakes import KINDS
from nerblend.evaluation.significance import LEVEL
from nerblend.report.claims import outcomes
from nerblend.report.study import INTERVALS, RATES, Study, with_rates
from nerblend.report.table import Table, select


def significance(name: str, title: str, rows: pd.DataFrame, headings: dict[str, str]) -> Table:
    """Rows of comparisons.tsv, identified by the columns in `headings`."""
    rows = rows.reset_index(drop=True)
    return Table(
        name,
        title,
        f"Differences in F, with {INTERVALS}. p is from a two-sided paired permutation test that "
        "swaps documents, and is adjusted by Holm's method within each family of comparisons. "
        f"The outcome is decided where the adjusted p is at most {LEVEL}.",
        select(rows, headings).join(outcomes(rows)),
        digits=2,
    )


def errors(study: Study, headings: dict[str, str]) -> Table:
    """Rows of mistakes.tsv, identified by the columns in `headings`."""
    counts = study.counts["mistakes"]
    key = list(headings)
    wide = counts.pivot(index=key, columns="kind", values="count").add_suffix(" errors")
    rows = counts[key].drop_duplicates().join(wide, on=key)
    kinds = {f"{kind} errors": f"{kind.capitalize()} errors" for kind in KINDS}
    return Table(
        "errors",
        "Errors by kind",
        "On the whole test set. A wrong entity is a boundary error if it overlaps a gold entity of "
        "its type, a type error if it overlaps only others, and otherwise spurious. A gold entity "
        "that nothing overlaps is missed.",
        select(rows, headings | kinds),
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
        select(
            rows.sort_values("test", kind="stable"), {**about, **RATES, "change": "Change in F"}
        ),
    )
