from itertools import product

import numpy as np
import pandas as pd
import pytest

from nerblend.formats.tables import write_table
from nerblend.studies import statistics
from nerblend.studies.combination.config import Protocol
from tests.report.made_up import QUICK

STUDY = Protocol().describe()


def gather(rows, settings):
    return statistics.gather(STUDY, rows, settings).values()


def documents(methods=("best-single", "vote-3", "exp"), sizes=(5, 10), splits=(1, 2)):
    def counts(method, size, split):
        random = np.random.default_rng([*method.encode(), size, split])
        exact = random.binomial(10, 0.9 if method == "exp" else 0.5, 30)
        run = {"pool": "p", "method": method, "train_docs": size, "split": split, "type": "all"}
        return pd.DataFrame(run | {"document": range(30), "gold": 10, "found": 12, "exact": exact})

    return pd.concat((counts(*run) for run in product(methods, sizes, splits)), ignore_index=True)


def test_f_is_the_mean_over_splits_and_differences_are_of_those():
    rows = documents()
    intervals, comparisons = gather(rows, QUICK)
    totals = rows.groupby(["method", "train_docs", "split"])[["gold", "found", "exact"]].sum()
    f = (200 * totals.exact / (totals.gold + totals.found)).groupby(level=[0, 1]).mean()
    assert len(intervals) == len(f)
    for row in intervals.itertuples():
        assert row.low < row.f == pytest.approx(f[row.method, row.train_docs], abs=1e-3)
        assert row.f < row.high
    for row in comparisons.itertuples():
        gap = f[row.method, row.train_docs] - f[row.other, row.other_train_docs]
        assert row.difference == pytest.approx(gap, abs=1e-3)
        assert (row.p_adjusted <= 0.05) == (row.method == "exp" and row.other != "exp")
    assert (comparisons.family == "sizes").sum() == 1


def test_the_files_do_not_depend_on_the_order_of_rows(nerblend, tmp_path):
    def run(name, rows, seed=0):
        write_table(tmp_path / name / "documents.tsv.gz", rows)
        paths = [tmp_path / name / file for file in ("intervals.tsv", "comparisons.tsv")]
        options = [tmp_path / name, "--description", STUDY.model_dump_json()]
        settings = f'{{"resamples": 99, "permutations": 99, "seed": {seed}}}'
        assert nerblend("step", "statistics", *options, "--settings", settings).code == 0
        return [path.read_bytes() for path in paths]

    first = run("a", documents())
    assert run("b", documents().sample(frac=1, random_state=0)) == first
    assert run("c", documents(), seed=1) != first


def test_another_method_or_size_leaves_the_intervals_as_they_were():
    before, _ = gather(documents(), QUICK)
    after, _ = gather(documents(("best-single", "vote-3", "exp", "crf"), (5, 10, 20)), QUICK)
    assert len(before.merge(after)) == len(before) < len(after)


def test_every_pair_of_many_systems_can_still_be_told_apart():
    systems = documents([f"system:{number:02}" for number in range(12)], [0], [0])
    systems.loc[systems.method == "system:00", "exact"] = 10
    _, comparisons = gather(systems, QUICK)
    assert len(comparisons) == 66
    assert (comparisons[comparisons.method == "system:00"].p_adjusted <= 0.05).all()
