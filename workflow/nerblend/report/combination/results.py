"""Scores of a combination study, derived once from its counts."""

from functools import cached_property

import numpy as np
import pandas as pd

from nerblend.evaluation.scores import rates
from nerblend.report.study import (
    RATES,
    RESULTS,
    Study,
    against_best,
    best,
    both_ways,
    caution,
    distinct,
    f_of,
    one,
    plural,
    where,
    with_outcomes,
    with_rates,
)
from nerblend.report.tables.table import in_order
from nerblend.studies.combination.methods import DEVELOPMENT, NO_LABELS, SYSTEM, featured, votes

USUAL_SIZES = (10, 5)
BEST_SINGLE, BEST_PER_TYPE = "best-single", "best-per-type"
BEST_VOTE = "vote (best in hindsight)"
ORACLES = ("oracle-token", "oracle-span")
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
    """Add each rate's relative improvement over the best system, in percent."""
    key = KEY[:-1]
    single = scores[key].merge(where(scores, method=BEST_SINGLE), how="left", on=key)
    base = single[list(RATES)].set_axis(scores.index).replace(0, np.nan)
    gains = (100 * (scores[list(RATES)] / base - 1)).mask(scores["method"] == BEST_SINGLE)
    return scores.join(gains.add_suffix("_gain"))


class Combination(Study):
    @cached_property
    def basis(self) -> str:
        documents = where(self.counts["corpus"], corpus="test")["documents"].iloc[0]
        return f"{super().basis} {caution(documents, 'documents')}".strip()

    @property
    def development_note(self) -> str:
        """What a headline must say if it includes documents that settings were chosen on."""
        if self.about.development_documents != "odd" or not self.pools:
            return ""
        return (
            "These scores include the development documents, which have odd ids; the table "
            "even-ids has the others apart."
        )

    def system_names(self) -> set[str]:
        return set(self.counts["systems"]["system"])

    def method_names(self) -> set[str]:
        return super().method_names() - {BEST_SINGLE, BEST_PER_TYPE}

    @cached_property
    def pools(self) -> list[str]:
        """The pools that have systems to combine."""
        return distinct(self.counts["scores"]["pool"])

    @cached_property
    def all_pools(self) -> list[str]:
        return distinct([*self.pools, *self.counts["systems"]["pool"]])

    def pool_title(self, pool: str, about: str = "") -> str:
        if len(self.all_pools) == 1:
            return about
        return f"{about}, {self.label(pool)} pool".removeprefix(", ")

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

    @cached_property
    def protocol(self) -> str:
        if not self.size:
            return "no labelled test documents"
        splits = self.counts["scores"]["split"].max()
        mean = f"mean of {splits} splits" if splits > 1 else "one split"
        return f"{plural(self.size, 'labelled document')}, {mean}"

    @cached_property
    def types(self) -> list[str]:
        """The gold entity types, commonest first."""
        test = where(self.counts["corpus"], corpus="test")
        test = test[(test["type"] != "all") & (test["entities"] > 0)]
        return test.sort_values("entities", ascending=False, kind="stable")["type"].tolist()

    @cached_property
    def systems_by_type(self) -> pd.DataFrame:
        """Each system on the whole test set, best first within its pool."""
        systems = _with_all_rates(self.counts["systems"])
        systems = systems.assign(method=SYSTEM + systems["system"], train_docs=0)
        systems = systems.merge(self.counts["intervals"].drop(columns="f"), how="left", on=KEY)
        tests = both_ways(where(self.counts["comparisons"], train_docs=0), "train_docs")
        systems = against_best(systems, tests, ["pool", "type"])
        return systems.assign(rank=systems.groupby(["pool", "type"]).cumcount() + 1)

    @cached_property
    def systems(self) -> pd.DataFrame:
        return in_order(where(self.systems_by_type, type="all"), pool=self.all_pools)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each method's mean rates over the splits, with deviation, gain, interval and test."""
        counts = self.counts["scores"]
        odd = rates(*(counts[n] - counts[f"even_{n}"] for n in ("gold", "found", "exact")))[2]
        splits = _with_all_rates(counts).assign(even_f=f_of(counts, "even"), odd_f=odd)
        grouped = splits.groupby(KEY, sort=False)
        means = grouped[[*RATES, *(name for name in splits if str(name).endswith("_f"))]].mean()
        scores = means.join(grouped[list(RATES)].std().add_suffix("_std")).reset_index()
        scores = scores.merge(self.counts["intervals"].drop(columns="f"), how="left", on=KEY)
        tests = with_outcomes(self.counts["comparisons"])
        rival = np.where(tests["type"] == "all", BEST_SINGLE, BEST_PER_TYPE)
        tests = tests[tests["other"] == rival].drop_duplicates(KEY)
        return _with_gains(scores.merge(tests[[*KEY, "difference", "outcome"]], how="left", on=KEY))

    @cached_property
    def theirs(self) -> pd.DataFrame:
        """The published figures in the columns of `scores`."""
        if self.paper.scores.empty:
            return self.scores.iloc[:0]
        return _with_gains(self.paper.scores.assign(pool=self.paper.label, type="all", apart=True))

    def overall(self, **values: object) -> pd.DataFrame:
        """Scores over all types, at the headline size unless another is given."""
        return where(self.scores, **{"type": "all", "train_docs": self.size, **values})

    def methods(self, pool: str, size: int | None = None) -> list[str]:
        return distinct(
            self.overall(pool=pool, train_docs=self.size if size is None else size)["method"]
        )

    def featured(self, pool: str, size: int | None = None) -> list[str]:
        """The methods that the settings choose, or else those that the study features."""
        methods = self.methods(pool, size)
        methods = [name for name in methods if name not in (BEST_SINGLE, BEST_PER_TYPE)]
        chosen = [name for name in self.display.methods if name in methods]
        return chosen if self.hidden["method"] else featured(self.about, methods)

    def votes(self, pool: str) -> list[str]:
        return votes(self.methods(pool))

    def best_vote(self, pool: str) -> str:
        """The vote with the highest F, on categories or on IOB2 labels, picked with hindsight."""
        names = [vote + suffix for suffix in ("", "-iob2") for vote in self.votes(pool)]
        return best(in_order(self.overall(pool=pool), method=names))["method"]

    def comparison(self, pool: str, method: str, other: str, **values: object) -> pd.Series | None:
        chosen = {"train_docs": self.size, "type": "all", **values}
        return one(self.counts["comparisons"], pool=pool, method=method, other=other, **chosen)

    def weights(self, pool: str, method: str) -> pd.DataFrame:
        """A method's weights at the headline size, a row for each split, system and category."""
        return where(self.counts["weights"], train_docs=self.size, pool=pool, method=method)

    def agreement(self, pool: str) -> pd.DataFrame:
        """The F of each system when another is taken for the gold, as a square in rank order."""
        rows = where(self.counts["agreement"], pool=pool)
        rows = rows.assign(f=rates(rows["other_found"], rows["found"], rows["shared"])[2])
        names = self.shown(where(self.systems, pool=pool))["system"].tolist()
        square = rows.pivot(index="system", columns="other", values="f")
        square = square.reindex(index=names, columns=names)
        return square.fillna(square.T).mask(np.eye(len(names), dtype=bool))

    def all_results(self) -> pd.DataFrame:
        """With `method`, the name in the count tables, and `f_published`."""
        systems = in_order(self.systems_by_type, pool=self.all_pools)
        parts = [
            *map(self._headline, self.pools),
            systems.assign(role="system", name=systems["system"]),
        ]
        rows = pd.concat(parts, ignore_index=True).rename(columns={"pool": "group"})
        return in_order(rows, group=self.all_pools).reindex(
            columns=[*RESULTS, "method", "f_published"]
        )

    def _headline(self, pool: str) -> pd.DataFrame:
        theirs = where(self.theirs, train_docs=self.size).set_index("method")["f"]
        theirs[BEST_VOTE] = theirs.reindex(votes(theirs.index)).max()
        rows = [("baseline", BEST_SINGLE, BEST_SINGLE, self.size)]
        if len(self.types) > 1:
            rows.append(("baseline", BEST_PER_TYPE, BEST_PER_TYPE, self.size))
        if not self.hidden["method"]:
            rows.append(("baseline", BEST_VOTE, self.best_vote(pool), self.size))
        unlabelled, labelled = self.featured(pool, 0), self.featured(pool)
        for method in distinct([*labelled, *unlabelled]):
            role, learns = (
                "bound" if method in ORACLES else "combiner",
                method in self.about.learners,
            )
            if method in unlabelled and (learns or method not in labelled):
                needs_none = learns and not method.endswith(DEVELOPMENT)
                rows.append((role, f"{method} {NO_LABELS}" if needs_none else method, method, 0))
            if method in labelled and (self.size or not learns):
                rows.append((role, method, method, self.size))
        if not self.hidden["method"]:
            rows.append(("bound", f"{ORACLES[1]} (upper bound)", ORACLES[1], self.size))
        chosen = pd.DataFrame(rows, columns=["role", "name", "method", "train_docs"])
        chosen["f_published"] = chosen["name"].map(theirs).astype(float)
        return chosen.merge(where(self.scores, pool=pool))
