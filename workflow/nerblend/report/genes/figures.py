"""The figures of a gene-name study."""

from collections.abc import Iterator

from nerblend.report.common import BARS, points, ranking
from nerblend.report.genes.results import SUBSETS, Genes, corpus_title
from nerblend.report.plots.figure import Figure
from nerblend.report.plots.panels import Lines
from nerblend.report.study import distinct, where


def figures(study: Genes) -> Iterator[Figure]:
    theirs = study.paper.label
    yield Figure(
        "headline",
        "Gene-name taggers",
        study.with_crosses(f"Exact-match F by training and test corpus. {BARS}")
        + f" {study.caveats(study.methods)}".rstrip(),
        [
            ranking(title.capitalize(), where(scores, subset="all"), published=theirs)
            for title, scores in study.experiments.items()
        ],
        theirs,
    )
    yield Figure(
        "seen-unseen",
        "F on seen and unseen names",
        study.with_crosses(
            f"A name is seen if that exact string is a name in the training data. {BARS}"
        ),
        [
            ranking(
                f"{title.capitalize()}: {rows['gold'].max():,} {subset}", rows, published=theirs
            )
            for title, scores in study.experiments.items()
            for subset in SUBSETS[1:]
            if len(rows := where(scores, subset=subset))
        ],
        theirs,
    )
    curve = study.shown(study.curve)
    yield Figure(
        "corpus-size",
        "F by size of the noisy corpus",
        f"Taggers trained on parts of the noisy corpus, and on all of it. {BARS}",
        [
            Lines(
                title=f"Tested on {corpus_title(test)}",
                points=points(rows, x=rows["train_docs"], series=rows["method"]),
                across="Noisy abstracts",
            )
            for test in distinct(curve["test"])
            if len(rows := where(curve, test=test))
        ],
    )
