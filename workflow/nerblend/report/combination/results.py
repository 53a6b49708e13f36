"""Scores of a combination study, derived once from its counts."""

from functools import cached_property
from typing import ClassVar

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
    published,
    where,
    with_rates,
)
from nerblend.studies.combination.config import Protocol
from nerblend.studies.combination.methods import SYSTEM, featured, votes

COUNTS = ("systems", "scores", "subsets", "corpus", "weights", "agreement", "mistakes")
PAPER_STUDY = "jnlpba"
PAPER_SIZES = (10, 5)
PAPER_POOL = "published (2004 systems)"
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
    GLOSSARY: ClassVar[dict[str, str]] = {
        "best-single": "The system with the highest F on the whole test set.",
        "best-per-type": "For each entity type, the system with the highest F on it.",
        "vote-k": "Each token gets the category that most of the top k systems give it.",
        "exp": "A vote with a learned weight for each system; exp-per-type also for each category.",
        "crf": "Learned weights for each system, and for pairs of neighbouring labels.",
        "crf-untied": "An ordinary CRF whose features are the systems' labels.",
        "-iob2": "The same method on IOB2 labels, which can keep adjacent entities apart.",
        "span": "Scores whole candidate entities and keeps the best set that does not overlap.",
        "oracle-token, oracle-span": "Upper bounds that consult the gold; they are not methods.",
    }

    @property
    def replicates(self) -> bool:
        """Whether this is the paper's study, so that its figures and claims apply."""
        return self.name == PAPER_STUDY

    @property
    def development(self) -> str:
        """What a reader must know about span's scores on the real JNLPBA test set."""
        if self.sample or not self.replicates:
            return ""
        return (
            "span's built-in weights were fitted partly on the test documents with an odd id; "
            "the table even-ids scores the others apart."
        )

    @property
    def basis(self) -> str:
        documents = where(self.counts["corpus"], corpus="test")["documents"].iloc[0]
        return f"{super().basis} {caution(documents, 'documents')}".strip()

    @cached_property
    def pools(self) -> list[str]:
        return distinct(self.counts["scores"]["pool"])

    @cached_property
    def sizes(self) -> list[int]:
        return sorted(set(self.counts["scores"]["train_docs"].tolist()) - {0})

    @cached_property
    def size(self) -> int:
        """The size that headline figures are given for: the nearest to the paper's."""
        return min(self.sizes, key=lambda size: abs(size - PAPER_SIZES[0]))

    @cached_property
    def main_sizes(self) -> list[int]:
        return distinct([self.size, *(size for size in PAPER_SIZES if size in self.sizes)])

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
    def paper(self) -> pd.DataFrame:
        """The published figures in the columns of `scores`; none where they do not apply."""
        rows = published("si2005").drop(columns="table")
        rows = rows.drop_duplicates(["method", "train_docs"], keep="last")
        percent = [*RATES, *(f"{rate}_std" for rate in RATES)]
        rows[percent] *= 100
        rows = _with_gains(rows.assign(pool=PAPER_POOL, type="all"))
        return rows if self.replicates else rows.iloc[:0]

    def overall(self, **values: object) -> pd.DataFrame:
        """Scores over all types, at the headline size unless another is given."""
        return where(self.scores, **{"type": "all", "train_docs": self.size, **values})

    def methods(self, pool: str | None = None) -> list[str]:
        return distinct((self.overall(pool=pool) if pool else self.overall())["method"])

    def featured(self, pool: str) -> list[str]:
        return featured(Protocol().describe(), self.methods(pool))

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
            if name == "span":
                rows["span (no labels)"] = self.overall(pool=pool, method=name, train_docs=0).iloc[
                    0
                ]
            rows[name] = scores.loc[name]
        rows["oracle-span (upper bound)"] = scores.loc["oracle-span"]
        frame = pd.DataFrame([row[["f", "low", "high"]] for row in rows.values()], dtype=float)
        theirs = where(self.paper, train_docs=self.size).set_index("method")["f"]
        theirs[BEST_VOTE] = theirs.filter(like="vote").max()
        frame = frame.assign(method=list(rows)).reset_index(drop=True)
        return frame.assign(published=frame["method"].map(theirs).astype(float))
