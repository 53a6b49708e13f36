"""From each document's counts to the intervals and the planned comparisons of a study."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nerblend.corpus import Integers
from nerblend.evaluation import significance
from nerblend.files import write_text
from nerblend.studies.config import Resampling
from nerblend.studies.declaration import Family, Key
from nerblend.studies.description import FILE, Description
from nerblend.studies.kinds import KINDS
from nerblend.studies.stored import write_counts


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


def _assess(counts: Integers, family: Family, settings: Resampling) -> tuple[list[Key], list[Key]]:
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
    description: Description, documents: pd.DataFrame, settings: Resampling
) -> dict[str, pd.DataFrame]:
    """The tables of intervals and of comparisons."""
    kind = KINDS[description.kind]
    tables: dict[str, list[Key]] = {"intervals": [], "comparisons": []}
    for group, rows in documents.groupby(kind.group, observed=True):
        source = _Documents(rows, list(kind.key))
        for family in kind.plan(description, list(source.rows)):
            if family.members:
                found = _assess(source.stack(family.members), family, settings)
                for table, more in zip(tables.values(), found, strict=True):
                    table += [(group, *row) for row in more]
    return {
        name: pd.DataFrame(table, columns=list(kind.tables[name].columns)).drop_duplicates()
        for name, table in tables.items()
    }


def write_statistics(
    folder: Path, description: Description, documents: pd.DataFrame, settings: Resampling
) -> None:
    """Write the intervals and comparisons, and the description that they were planned by."""
    write_counts(folder, description.kind, gather(description, documents, settings))
    write_text(folder / FILE, description.model_dump_json(indent=1) + "\n")
