"""The tables of a gene-name study."""

from collections.abc import Iterator

import pandas as pd

from nerblend.report import common
from nerblend.report.genes.results import SUBSETS, Genes, corpus_title
from nerblend.report.study import (
    BOUNDS,
    INTERVALS,
    RATES,
    best,
    distinct,
    sentences,
    where,
    with_rates,
)
from nerblend.report.tables.table import Table, in_order

EXPERIMENT = {"train": "Training", "test": "Test", "method": "Method"}


def tables(study: Genes) -> Iterator[Table]:
    yield from (_headline(study), _corpora(study), *_experiments(study))
    yield common.errors(study, EXPERIMENT)
    makers = (_in_text, _held_out, _lenient, _labelling, _corpus_size, _significance)
    yield from filter(None, (make(study) for make in (*makers, common.ablations)))


def _headline(study: Genes) -> Table:
    columns: dict[str, pd.Series] = {}
    for title, scores in study.experiments.items():
        rows = where(scores, subset="all").set_index("method")
        parts = {"f": "", "low": " low", "high": " high", "outcome": " test"}
        columns |= {f"F, {title}{suffix}": rows[part] for part, suffix in parts.items()}
        if "f_published" in rows and rows["f_published"].notna().any():
            columns[f"Published, {title}"] = rows["f_published"]
    said = [study.beside_paper(f"Exact-match F by training and test corpus, with {INTERVALS}.")]
    partly = where(_partly_held_out(study), train="noisy")
    for test in distinct(partly["test"]):
        top = best(where(partly, test=test))
        said.append(
            f"Without the {corpus_title(test)} that settings may be chosen on, "
            f"{study.label(top['method'])} has {top['heldout_f']:.1f}."
        )
    return Table(
        "headline",
        "Gene-name taggers",
        sentences([*said, study.caveats(study.methods)]),
        pd.DataFrame(columns, index=study.methods).rename_axis("Method").reset_index(),
        best=[f"F, {title}" for title in study.experiments],
        rival="the best tagger, where the two were tested",
    )


def _corpora(study: Genes) -> Table:
    ours = study.counts["corpora"].assign(data="ours")
    rows = pd.concat([study.paper.corpus.assign(data=study.paper.label), ours])
    rows = in_order(rows if study.paper.label else ours, corpus=ours["corpus"])
    columns = ["corpus", "data", "documents", "sentences", "tokens", "names", "unique_names"]
    headings = {name: name.replace("_", " ").capitalize() for name in columns}
    headings["unique_other_tokens"] = "Unique other tokens"
    rows = study.select(rows.assign(corpus=rows["corpus"].map(corpus_title)), headings)
    return Table("corpora", "The corpora", study.paper.caveat, rows)


def _experiments(study: Genes) -> Iterator[Table]:
    theirs = {f"{rate}_published": f"Published {name[0]}" for rate, name in RATES.items()}
    about = {"subset": "Names", "method": "Method", "gold": "Gold"}
    headings = {**about, **RATES, **BOUNDS, "gold_published": "Published gold", **theirs}
    for scores in study.experiments.values():
        train, test = scores["train"].iloc[0], scores["test"].iloc[0]
        rows = in_order(scores, subset=SUBSETS, method=study.methods)
        yield Table(
            f"{train}-{test}",
            f"Trained on {train} abstracts, tested on {corpus_title(test)}",
            "A name is seen if that exact string is a name in the training data. "
            f"F has {INTERVALS}. {study.paper.caveat}",
            study.select(rows, headings),
            digits=2,
            best=list(RATES.values()),
            within=["Names"],
            rival="the best tagger, where the two were tested",
        )


def _in_text(study: Genes) -> Table | None:
    if "table" not in study.scores:
        return None
    headings = {**EXPERIMENT, "subset": "Names", "f": "F", **BOUNDS, "f_published": "Published F"}
    return Table(
        "in-text",
        "The figures in the paper's text",
        f"With {INTERVALS}. {study.paper.caveat}",
        study.select(where(study.scores, table="text").drop(columns="outcome"), headings),
        digits=2,
    )


def _partly_held_out(study: Genes) -> pd.DataFrame:
    rows = where(study.scores, subset="all")
    return rows[rows["heldout_gold"] < rows["gold"]]


def _held_out(study: Genes) -> Table:
    scores = {"gold": "Gold, all", "f": "F, all", "heldout_gold": "Gold, held out"}
    return Table(
        "held-out",
        "Scores without the development documents",
        "Settings may be chosen on the development documents of a test corpus. "
        "The held-out columns leave those out.",
        study.select(_partly_held_out(study), {**EXPERIMENT, **scores, "heldout_f": "F, held out"}),
        best=["F, all", "F, held out"],
        within=["Training", "Test"],
    )


def _lenient(study: Genes) -> Table:
    lenient = {"lenient_precision": "Lenient precision", "lenient_f": "Lenient F"}
    return Table(
        "lenient",
        "Lenient scoring",
        "Predictions that match a gene family or a domain are ignored, where the gold marks those.",
        study.select(where(study.scores, subset="all"), {**EXPERIMENT, **RATES, **lenient}),
        best=["F", "Lenient F"],
        within=["Training", "Test"],
    )


def _labelling(study: Genes) -> Table:
    counts = {name: name.capitalize() for name in ("documents", "gold", "found", "exact")}
    return Table(
        "labelling",
        "Quality of the noisy labels",
        "The matching that makes the noisy corpus, run on the gold abstracts that have a list.",
        study.select(with_rates(study.counts["labelling"]), {**counts, **RATES}),
    )


def _corpus_size(study: Genes) -> Table:
    about = {"test": "Test", "method": "Method", "train_docs": "Noisy abstracts"}
    return Table(
        "corpus-size",
        "Scores by size of the noisy corpus",
        f"With {INTERVALS}.",
        study.select(study.curve, {**about, **RATES, **BOUNDS}),
    )


def _significance(study: Genes) -> Table:
    about = {"test": "Test", "subset": "Names", "family": "Family", "method": "Method"}
    headings = {**about, "train": "Training", "other": "Against", "other_train": "Its training"}
    return common.significance(
        study, "significance", "Significance", study.counts["comparisons"], headings
    )
