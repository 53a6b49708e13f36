"""Check `span` against its baselines on the pools of a finished run, and on parts of them.

python -m tests.benchmarks.span_quality results/*/counts/*/pool.zip
"""

import argparse
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from nerblend.combiners.registry import create
from nerblend.corpus import Mentions
from nerblend.evaluation.scores import rates
from nerblend.evaluation.splits import draw_split
from nerblend.studies.combination.kind import COUNTS
from nerblend.studies.combination.pool import load_pool
from tests.benchmarks.skweak_hmm import aggregate

SEED, DOCUMENTS, BINS = 2005, 10, 10
MARGIN = 0.5  # the loss to a baseline that counts against a sub-pool


def f_of(counts, documents=slice(None)):
    total = counts[documents, 0].sum(axis=0)
    return float(rates(*(total[COUNTS.index(name)] for name in ("gold", "found", "exact")))[2])


def fitted(pool, combiner, documents=None):
    """The counts of what it finds, and its expected calibration error on the unseen documents."""
    unseen = np.ones(len(pool.corpus), bool) if documents is None else pool.tokens_of(~documents)
    labels = () if documents is None else (pool.aligned.gold_spans, ~unseen)
    combiner.fit(pool.corpus, pool.unranked, *labels)
    found, confidence = combiner.predict_with_confidence(pool.corpus, pool.unranked)
    error = (confidence - found.found_in(pool.aligned.gold_spans))[unseen[found.start]]
    bins = (confidence[unseen[found.start]] * BINS).astype(int).clip(max=BINS - 1)
    calibration = 100 * np.abs(np.bincount(bins, error)).sum() / max(len(error), 1)
    return pool.count(pool.corpus.mentions(found)), calibration


def measure(pool, splits):
    """F without labels or training corpus, and the means over splits with both."""
    baselines, even = pool.fixed_counts(), pool.with_parity(0)
    untrained = create("span")
    counts, calibration = fitted(pool, untrained)
    row = {"majority": f_of(baselines["majority"]), "span": f_of(counts), "ECE": calibration}
    row |= {"even: majority": f_of(baselines["majority"], even), "even: span": f_of(counts, even)}
    rows = []
    for split in range(1, splits + 1):
        ids = draw_split(pool.corpus, pool.gold, DOCUMENTS, split, SEED, every_type=False)
        drawn = np.isin(pool.documents.values, ids)
        counts, calibration = fitted(pool, pool.combiner("span"), drawn)
        alone = fitted(pool, untrained, drawn)[0] if pool.background else counts
        rows.append(
            {f"ten: {m}": f_of(baselines[m], ~drawn) for m in ("majority", "best-per-type")}
            | {"ten: span": f_of(counts, ~drawn), "ten: ECE": calibration}
            | {"ten, no training: span": f_of(alone, ~drawn)}
            | {"ten, even: span": f_of(counts, ~drawn & even)}
        )
    row |= pd.DataFrame(rows).mean().to_dict()
    return row | {"ten: baseline": max(row["ten: majority"], row["ten: best-per-type"])}


def with_systems(pool, found):
    """On the whole pool's tokens, for which the training corpus's tagger has given its opinion."""
    part = replace(pool, aligned=replace(pool.aligned, found=found))
    vars(part.aligned)["corpus"] = pool.corpus
    return part


def sub_pools(pool, number):
    """Seeded choices of two to five systems, with each size equally likely."""
    found, random = pool.aligned.found, np.random.default_rng(SEED)
    sizes = range(2, min(len(found) - 1, 5) + 1)
    for size in sizes:
        choices = list(combinations(sorted(found), size))
        for i in random.permutation(len(choices))[: number // len(sizes)]:
            yield with_systems(pool, {name: found[name] for name in choices[i]})


def largest_move(pool):
    """The most that F changes with a copy of the best or the worst system, or an empty one."""
    found = pool.aligned.found
    best, *_, worst = found.values()
    additions = [{}, {"added": best}, {"added": worst}, {"added": Mentions.of([])}]
    scores = [f_of(fitted(with_systems(pool, found | a), create("span"))[0]) for a in additions]
    return max(abs(score - scores[0]) for score in scores)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pools", nargs="+", type=Path)
    parser.add_argument("--sub-pools", type=int, default=12, help="how many of each pool")
    parser.add_argument("--skweak", action="store_true", help="also run skweak's HMM (slow)")
    options = parser.parse_args()
    table = {}
    for path in options.pools:
        pool = load_pool(path)[0]
        row = measure(pool, splits=5) | {"move by a copy or empty system": largest_move(pool)}
        if options.skweak:
            found = aggregate(pool.corpus, pool.unranked)
            row["skweak"] = f_of(pool.count(pool.corpus.mentions(found)))
        parts = [measure(part, splits=2) for part in sub_pools(pool, options.sub_pools)]
        row["sub-pools"] = len(parts)
        row["that lose"] = sum(p["span"] < p["majority"] - MARGIN for p in parts)
        row["ten: that lose"] = sum(p["ten: span"] < p["ten: baseline"] - MARGIN for p in parts)
        row["ten, no training: that lose"] = sum(
            p["ten, no training: span"] < p["ten: baseline"] - MARGIN for p in parts
        )
        table[" ".join(path.parts[-4:-1:2])] = row
    print(pd.DataFrame(table).round(2).to_string())


if __name__ == "__main__":
    main()
