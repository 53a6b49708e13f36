"""Scores of a combination study, derived once from its counts."""

from functools import cached_property

import numpy as np
import pandas as pd

from nerblend.evaluation.scores import rates
from nerblend.report.study import (
    RATES,
    Study,
    caution,
    distinct,
    f_of,
    one,
    plural,
    where,
    with_rates,
)
from nerblend.studies.combination.methods import SYSTEM, featured, votes

USUAL_SIZES = (10, 5)
BEST_VOTE = "vote (best in hindsight)"
KEY = ["pool", "train_docs", "type", "method"]


def _with_all_rates(counts: pd.DataFrame) -> pd.DataFrame:
    gold, found = counts["gold"], counts["found"]
    return with_rates(counts).assign(
        left_f=rates(gold, found, counts["left"])[2],
        right_f=rates(gold, found, counts["right"])[2],
        overlap_f=rates(gold, found, counts["overlap_found"], counts["overlap_gold"])[2],
        token_f=f_of(counts, "token"),
    )


def _with_gains(scores: pd.DataFrame) -> pd.DataFrame:
    """Add each rate's relative improvement over `best-single`, in percent."""
    key = KEY[:-1]
    best = scores[key].merge(where(scores, method="best-single"), how="left", on=key)
    base = best[list(RATES)].set_axis(scores.index).replace(0, np.nan)
    gains = (100 * (scores[list(RATES)] / base - 1)).mask(scores["method"] == "best-single")
    return scores.join(gains.add_suffix("_gain"))


class Combination(Study):
    @property
    def basis(self) -> str:
        documents = where(self.counts["corpus"], corpus="test")["documents"].iloc[0]
        return f"{super().basis} {caution(documents, 'documents')}".strip()

    @cached_property
    def pools(self) -> list[str]:
        """The pools that have systems to combine."""
        return distinct(self.counts["scores"]["pool"])

    @cached_property
    def sizes(self) -> list[int]:
        return sorted(set(self.counts["scores"]["train_docs"].tolist()) - {0})

    @cached_property
    def size(self) -> int:
        """The size that headline figures are given for: the nearest to ten."""
        return min(self.sizes, key=lambda size: abs(size - USUAL_SIZES[0]), default=0)

    @cached_property
    def main_sizes(self) -> list[int]:
        return distinct([self.size, *(size for size in USUAL_SIZES if size in self.sizes)])

    @property
    def protocol(self) -> str:
        splits = self.counts["scores"]["split"].max()
        return f"{plural(self.size, 'labelled document')}, mean of {plural(splits, 'split')}"

    @cached_property
    def types(self) -> list[str]:
        """The gold entity types, commonest first."""
        test = where(self.counts["corpus"], corpus="test")
        test = test[(test["type"] != "all") & (test["entities"] > 0)]
        return test.sort_values("entities", ascending=False, kind="stable")["type"].tolist()

    @cached_property
    def systems(self) -> pd.DataFrame:
        """Each system on the whole test set, best first within its pool."""
        intervals = self.counts["intervals"].drop(columns="f")
        systems = _with_all_rates(where(self.counts["systems"], type="all"))
        systems = systems.assign(method=SYSTEM + systems["system"], train_docs=0)
        systems = systems.merge(intervals, how="left", on=KEY)
        return systems.assign(rank=systems.groupby("pool").cumcount() + 1)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each method's rates over the splits: mean, deviation, gain and the interval of F."""
        counts = self.counts["scores"]
        odd = rates(*(counts[n] - counts[f"even_{n}"] for n in ("gold", "found", "exact")))[2]
        splits = _with_all_rates(counts).assign(even_f=f_of(counts, "even"), odd_f=odd)
        grouped = splits.groupby(KEY, sort=False)
        means = grouped[[*RATES, *(name for name in splits if str(name).endswith("_f"))]].mean()
        scores = means.join(grouped[list(RATES)].std().add_suffix("_std")).reset_index()
        intervals = self.counts["intervals"].drop(columns="f")
        return _with_gains(scores.merge(intervals, how="left", on=KEY))

    @cached_property
    def theirs(self) -> pd.DataFrame:
        """The published figures in the columns of `scores`."""
        if self.paper.scores.empty:
            return self.scores.iloc[:0]
        return _with_gains(self.paper.scores.assign(pool=self.paper.label, type="all"))

    def overall(self, **values: object) -> pd.DataFrame:
        """Scores over all types, at the headline size unless another is given."""
        return where(self.scores, **{"type": "all", "train_docs": self.size, **values})

    def methods(self, pool: str | None = None) -> list[str]:
        return distinct((self.overall(pool=pool) if pool else self.overall())["method"])

    def featured(self, pool: str) -> list[str]:
        return featured(self.about, self.methods(pool))

    def votes(self, pool: str) -> list[str]:
        return votes(self.methods(pool))

    def best_vote(self, pool: str, suffixes: tuple[str, ...] = ("", "-iob2")) -> pd.Series:
        """The vote with the highest F, picked with hindsight."""
        scores = self.overall(pool=pool)
        names = [vote + suffix for vote in self.votes(pool) for suffix in suffixes]
        candidates = scores[scores["method"].isin(names)]
        return candidates.iloc[int(candidates["f"].argmax())]

    def comparison(self, pool: str, method: str, other: str, **values: object) -> pd.Series | None:
        chosen = {"type": "all", "train_docs": self.size, **values}
        return one(self.counts["comparisons"], pool=pool, method=method, other=other, **chosen)

    def weights(self, pool: str, method: str) -> pd.DataFrame:
        """A method's weights at the headline size, a row for each split, system and category."""
        return where(self.counts["weights"], pool=pool, method=method, train_docs=self.size)

    def agreement(self, pool: str) -> pd.DataFrame:
        """The F of each system when another is taken for the gold, as a square in rank order."""
        rows = where(self.counts["agreement"], pool=pool)
        rows = rows.assign(f=rates(rows["other_found"], rows["found"], rows["shared"])[2])
        names = where(self.systems, pool=pool)["system"].tolist()
        square = rows.pivot(index="system", columns="other", values="f")
        square = square.reindex(index=names, columns=names)
        return square.fillna(square.T).mask(np.eye(len(names), dtype=bool))

    def headline(self, pool: str) -> pd.DataFrame:
        """The rows of the headline table and figure: method, f, low, high and published."""
        scores = self.overall(pool=pool).set_index("method")
        learners = [name for name in self.featured(pool) if name not in self.votes(pool)]
        names = ["best-single", *(name for name in self.featured(pool) if name not in learners)]
        rows = {name: scores.loc[name] for name in names}
        rows[BEST_VOTE] = self.best_vote(pool)
        for name in learners:
            for _, row in self.overall(pool=pool, method=name, train_docs=0).iterrows():
                if name in self.about.learners:
                    rows[f"{name} (no labels)"] = row
            rows[name] = scores.loc[name]
        rows["oracle-span (upper bound)"] = scores.loc["oracle-span"]
        frame = pd.DataFrame([row[["f", "low", "high"]] for row in rows.values()], dtype=float)
        theirs = where(self.theirs, train_docs=self.size).set_index("method")["f"]
        theirs[BEST_VOTE] = theirs.filter(like="vote").max()
        frame = frame.assign(method=list(rows)).reset_index(drop=True)
        return frame.assign(published=frame["method"].map(theirs).astype(float))
