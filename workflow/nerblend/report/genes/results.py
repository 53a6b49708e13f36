"""Scores of a gene-name study, derived once from its counts."""

from functools import cached_property

import pandas as pd

from nerblend.evaluation.scores import rates
from nerblend.report.study import (
    RESULTS,
    Study,
    against_best,
    both_ways,
    caution,
    distinct,
    f_of,
    where,
    with_rates,
)
from nerblend.report.tables.table import in_order

KEY = ["train", "test", "method", "subset"]
SUBSETS = ["all", "seen", "unseen"]
CORPORA = {"noisy": "noisy abstracts", "abstracts": "gold abstracts", "papers": "full papers"}
EXPERIMENTS = {
    ("noisy", "abstracts"): "noisy to abstracts",
    ("noisy", "papers"): "noisy to full papers",
    ("gold", "papers"): "gold to full papers",
}


def corpus_title(name: str) -> str:
    return CORPORA.get(name, name)


def experiment_title(train: str, test: str) -> str:
    return EXPERIMENTS.get((train, test), f"{train} to {test}")


class Genes(Study):
    GROUP = "Experiment"
    SUBJECT = "Gene-name taggers"

    def all_results(self) -> pd.DataFrame:
        parts = [
            where(rows, subset="all").assign(group=title)
            for title, rows in self.experiments.items()
        ]
        rows = pd.concat(parts)
        return rows.assign(role="system", name=rows["method"], type="all")[RESULTS]

    @property
    def description(self) -> str:
        """How much text the study has, and where its gene lists and gold labels come from."""

        def unit(corpus: str) -> str:
            return CORPORA.get(corpus, f"documents of {corpus}")

        corpora = self.counts["corpora"]
        parts = []
        for corpus, documents, source in corpora[["corpus", "documents", "source"]].to_numpy():
            origin = f"lists: {source}" if corpus == "noisy" else source
            parts.append(f"{documents:,} {unit(corpus)}" + (f" ({origin})" if source else ""))
        smallest = corpora[corpora["corpus"] != "noisy"].sort_values("documents").iloc[0]
        warning = caution(smallest["documents"], unit(smallest["corpus"]))
        return f"Our figures rest on {', '.join(parts[:-1])} and {parts[-1]}. {warning}".strip()

    @property
    def basis(self) -> str:
        return f"{super().basis} {self.description}".strip()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Rates and intervals, with the published ones in columns that end in `_published`."""
        counts = self.counts["scores"]
        lenient = rates(counts["gold"], counts["lenient_found"], counts["exact"])
        scores = with_rates(counts).assign(
            lenient_precision=lenient[0], lenient_f=lenient[2], heldout_f=f_of(counts, "heldout")
        )
        scores = scores.merge(self.counts["intervals"].drop(columns="f"), how="left", on=KEY)
        tests = both_ways(self.counts["comparisons"], "train")
        tests = tests[tests["train"] == tests["other_train"]]
        scores = against_best(scores, tests, ["train", "test", "subset"])
        if self.paper.label:
            theirs = self.paper.scores.astype({"gold": "Int64"})
            scores = scores.merge(theirs, how="left", on=KEY, suffixes=("", "_published"))
        tested = distinct([*CORPORA, *scores["test"]])
        return in_order(scores, train=["noisy", "gold"], test=tested, method=self.methods)

    @cached_property
    def experiments(self) -> dict[str, pd.DataFrame]:
        """The scores of each experiment that was run, by its title."""
        runs = self.scores[["train", "test"]].drop_duplicates().to_numpy()
        return {experiment_title(a, b): where(self.scores, train=a, test=b) for a, b in runs}

    @cached_property
    def methods(self) -> list[str]:
        present = distinct(self.shown(self.counts["scores"])["method"])
        return [name for name in distinct([*self.about.featured, *present]) if name in present]

    @cached_property
    def curve(self) -> pd.DataFrame:
        """F by size of the noisy corpus, up to the whole of it."""
        curve = with_rates(self.counts["curve"])
        curve = curve.assign(train="noisy-" + curve["train_docs"].astype(str), subset="all")
        curve = curve.merge(self.counts["intervals"].drop(columns="f"), how="left", on=KEY)
        return curve.sort_values(["test", "method", "train_docs"])
