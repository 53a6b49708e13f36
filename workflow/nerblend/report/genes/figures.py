"""The figures of a gene-name study."""

from collections.abc import Iterator
from functools import partial

from matplotlib.figure import Figure as Canvas

from nerblend.report import figure
from nerblend.report.figure import Figure
from nerblend.report.genes.results import CORPORA, SUBSETS, Genes
from nerblend.report.study import INTERVALS, distinct, where


def figures(study: Genes) -> Iterator[Figure]:
    bars = f"Bars are {INTERVALS}."
    yield Figure(
        "headline",
        "Gene-name taggers",
        study.beside_paper(f"Exact-match F by training and test corpus. {bars}"),
        partial(_headline, study),
        1.0 + 0.34 * len(study.methods),
    )
    yield Figure(
        "seen-unseen",
        "F on seen and unseen names",
        f"A name is seen if that exact string is a name in the training data. {bars}",
        partial(_seen_unseen, study),
        2.9,
    )
    if len(study.curve):
        yield Figure(
            "corpus-size",
            "F by size of the noisy corpus",
            f"Taggers trained on parts of the noisy corpus, and on all of it. {bars}",
            partial(_corpus_size, study),
            2.8,
        )


def _headline(study: Genes, canvas: Canvas) -> None:
    panels = canvas.subplots(1, len(study.experiments), squeeze=False, sharex=True, sharey=True)[0]
    for (title, scores), axes in zip(study.experiments.items(), panels, strict=True):
        rows = where(scores, subset="all").set_index("method").reindex(study.methods).reset_index()
        figure.ranking(axes, rows.assign(published=rows.get("f_published")), study.paper.label)
        axes.set_title(title.capitalize())


def _seen_unseen(study: Genes, canvas: Canvas) -> None:
    panels = canvas.subplots(1, len(study.experiments), squeeze=False, sharey=True)[0]
    for (title, scores), axes in zip(study.experiments.items(), panels, strict=True):
        rows = scores.set_index("subset")
        series = {method: where(rows, method=method) for method in study.methods}
        figure.groups(axes, SUBSETS[1:], series)
        gold = rows.groupby(level=0)["gold"].max()
        figure.name_columns(axes, [f"{name} ({gold[name]:,})" for name in SUBSETS[1:]])
        axes.set(title=title.capitalize(), xlabel="Gold names", ylim=(-3, 103))
    panels[0].set_ylabel("F (%)")


def _corpus_size(study: Genes, canvas: Canvas) -> None:
    tests = distinct(study.curve["test"])
    panels = canvas.subplots(1, len(tests), squeeze=False, sharey=True)[0]
    for test, axes in zip(tests, panels, strict=True):
        scores = where(study.curve, test=test)
        series = {method: where(scores, method=method) for method in distinct(scores["method"])}
        figure.curves(axes, series, "Noisy abstracts")
        axes.set_title(f"Tested on {CORPORA[test]}")
    panels[0].set_ylabel("F (%)")
