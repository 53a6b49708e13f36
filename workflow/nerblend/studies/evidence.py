"""From each document's counts to the intervals and the planned comparisons of a study."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from nerblend.corpus import Integers
from nerblend.evaluation import significance
from nerblend.formats.tables import write_table
from nerblend.settings import Settings

Key = tuple[Any, ...]
Pair = tuple[Key, Key]

SYSTEM = "system:"
LEARNERS = ("exp", "crf", "span")
GENE_RIVALS = {
    "paper": [
        ("hmm", "crf2"),
        ("crf1", "crf2"),
        ("crf2", "crf2-no-syntax"),
        ("switch", "hmm"),
        ("switch", "crf2"),
    ],
    "new": [
        ("constrained", "crf2"),
        *(("bootstrap", other) for other in ("hmm", "crf1", "crf2", "switch", "constrained")),
    ],
}


class EvidenceSettings(Settings):
    resamples: int = Field(default=2000, ge=99)
    permutations: int = Field(default=9999, ge=99)
    seed: int = Field(default=0, ge=0)


@dataclass(frozen=True)
class Family:
    """Scores that get an interval, and comparisons among them that are corrected together."""

    name: str
    members: list[Key]
    wanted: Iterable[Pair] = ()

    def pairs(self) -> list[Pair]:
        """The wanted comparisons that this run has both sides of, each once."""
        present = set(self.members)
        return [(a, b) for a, b in dict.fromkeys(self.wanted) if a != b and {a, b} <= present]


def votes(methods: Iterable[str]) -> list[str]:
    """The votes on categories, by number of voters."""
    sizes = (method.removeprefix("vote-") for method in methods if method.startswith("vote-"))
    return [f"vote-{k}" for k in sorted({int(size) for size in sizes if size.isdigit()})]


def featured(methods: Sequence[str]) -> list[str]:
    """The combiners of the paper's Table 4, and `span`, as far as `methods` has them."""
    wanted = ["vote-3", *votes(methods)[-1:], "exp", "crf", "span"]
    return [method for method in dict.fromkeys(wanted) if method in methods]


def _combination_families(keys: list[Key]) -> Iterator[Family]:
    """Plan one pool's comparisons. A key is (train_docs, type, method)."""
    systems = [key for key in keys if key[1] == "all" and key[2].startswith(SYSTEM)]
    yield Family("systems", systems, combinations(systems, 2))
    keys = [key for key in keys if not key[2].startswith(SYSTEM)]
    sizes = sorted({key[0] for key in keys})
    for size in sizes:
        members = [key for key in keys if key[:2] == (size, "all")]
        methods = [key[2] for key in members]
        rivals = [name for name in methods if not name.startswith(("oracle", "best-per-type"))]
        everyone = votes(methods)[-1:]
        wanted = [
            *((method, "best-single") for method in rivals if method != "best-single"),
            *((method, vote) for method in ("vote-3", "exp") for vote in everyone),
            ("exp", "vote-3"),
            ("crf", "exp"),
            *(("span", method) for method in rivals),
        ]
        yield Family("methods", members, [((size, "all", a), (size, "all", b)) for a, b in wanted])
        shown = {"best-per-type", *featured(methods)}
        typed = [key for key in keys if key[0] == size and key[1] != "all" and key[2] in shown]
        yield Family("types", typed, [(key, (*key[:2], "best-per-type")) for key in typed])
    learners = [key for key in keys if key[0] and key[1] == "all" and key[2] in LEARNERS]
    yield Family("sizes", learners, [((sizes[-1], *key[1:]), key) for key in learners])


def _gene_families(keys: list[Key]) -> Iterator[Family]:
    """Plan the comparisons on one test corpus. A key is (train, subset, method)."""
    for subset in dict.fromkeys(key[1] for key in keys):
        members = [key for key in keys if key[1] == subset]
        for name, rivals in GENE_RIVALS.items():
            wanted = [(("noisy", subset, a), ("noisy", subset, b)) for a, b in rivals]
            if name == "paper" and subset == "all":
                wanted += [(("noisy", "all", m), ("gold", "all", m)) for m in ("hmm", "crf2")]
            elif name == "paper":
                wanted += [(("gold", subset, "hmm"), ("gold", subset, "crf2"))]
            yield Family(name, members, wanted)


class _Documents:
    """One pool's or test corpus's rows, from which any scores' count arrays can be built."""

    def __init__(self, rows: pd.DataFrame, columns: list[str]) -> None:
        self.document, ids = pd.factorize(rows["document"].astype(str), sort=True)
        self.size = len(ids)
        self.split = rows["split"].to_numpy() if "split" in rows else np.zeros(len(rows), int)
        self.counts = rows[["gold", "found", "exact"]].to_numpy()
        groups: dict[Any, Any] = rows.groupby(columns, observed=True).indices
        self.rows = dict(sorted(groups.items()))

    def stack(self, keys: list[Key]) -> Integers:
        chosen = [self.rows[key] for key in keys]
        rows = np.concatenate(chosen)
        member = np.repeat(np.arange(len(keys)), [len(part) for part in chosen])
        split, splits = pd.factorize(self.split[rows], sort=True)
        counts = np.zeros((self.size, len(keys), len(splits), 3), np.int32)
        counts[self.document[rows], member, split] = self.counts[rows]
        return counts


def _assess(
    counts: Integers, family: Family, settings: EvidenceSettings
) -> tuple[list[Key], list[Key]]:
    """The family's rows of intervals and of comparisons."""
    f = significance.mean_f(counts.sum(axis=0))
    samples = significance.bootstrap(counts, settings.resamples, settings.seed)
    scores = np.column_stack([f, *significance.interval(samples)]).round(3)
    intervals = [(*key, *row) for key, row in zip(family.members, scores, strict=True)]
    pairs = family.pairs()
    if not pairs:
        return intervals, []
    position = {key: index for index, key in enumerate(family.members)}
    indices = np.array([[position[a], position[b]] for a, b in pairs])
    first, second = indices.T
    bounds = significance.interval(samples[:, first] - samples[:, second])
    differences = np.column_stack([f[first] - f[second], *bounds]).round(3) + 0.0  # no -0.0
    # With fewer permutations, no p-value in a large family could survive the correction.
    permutations = max(settings.permutations, math.ceil(2 * len(pairs) / significance.LEVEL))
    p = significance.permutation_test(counts, indices, permutations, settings.seed)
    numbers = np.column_stack([differences, p.round(6), significance.holm(p).round(6)])
    rows = zip(pairs, numbers, strict=True)
    return intervals, [(family.name, *a, b[0], b[2], *row) for (a, b), row in rows]


def gather(
    documents: pd.DataFrame, settings: EvidenceSettings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of intervals and of comparisons, for either kind of study."""
    plan: Callable[[list[Key]], Iterator[Family]]
    if "pool" in documents:
        group, columns, plan = "pool", ["train_docs", "type", "method"], _combination_families
    else:
        group, columns, plan = "test", ["train", "subset", "method"], _gene_families
    intervals: list[Key] = []
    comparisons: list[Key] = []
    for name, rows in documents.groupby(group, observed=True):
        source = _Documents(rows, columns)
        for family in plan(list(source.rows)):
            if family.members:
                scores, differences = _assess(source.stack(family.members), family, settings)
                intervals += [(name, *row) for row in scores]
                comparisons += [(name, *row) for row in differences]
    compared = [f"other_{columns[0]}", "other", "difference", "low", "high", "p", "p_adjusted"]
    return (
        pd.DataFrame(intervals, columns=[group, *columns, "f", "low", "high"]).drop_duplicates(),
        pd.DataFrame(comparisons, columns=[group, "family", *columns, *compared]),
    )


def write_evidence(
    documents: pd.DataFrame, settings: EvidenceSettings, intervals: Path, comparisons: Path
) -> None:
    for path, table in zip((intervals, comparisons), gather(documents, settings), strict=True):
        write_table(path, table)
