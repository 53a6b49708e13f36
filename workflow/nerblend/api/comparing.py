"""Compare systems and their combinations on one test set."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from nerblend.alignment.align import Aligned, align_all
from nerblend.api.labels import File, Labels, Systems, as_labels, as_systems
from nerblend.combiners import registry
from nerblend.cores import cores
from nerblend.errors import InputError
from nerblend.evaluation.splits import sizes_for
from nerblend.formats.labelled import Labelled, ReadOptions
from nerblend.formats.read import read_quietly
from nerblend.report.folder import new_folder
from nerblend.studies.combination.config import COMBINERS, Protocol, nearest_ten
from nerblend.studies.combination.inputs import development_pool, make_pool
from nerblend.studies.combination.study import run_study


def compare(
    gold: Labels,
    predictions: Systems,
    output: str | os.PathLike[str] | None = None,
    *,
    training: Labels | None = None,
    development: Labels | None = None,
    development_predictions: Systems | None = None,
    alternatives: Labels | None = None,
    combiners: Iterable[str] | None = None,
    sizes: Iterable[int] | None = None,
    splits: int = 5,
    seed: int = 2005,
    threads: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The headline table: each system's and combination's F, with its interval.

    Labels are given as for `score`, and `options` say how to read them, as for `read`. The
    combiners learn from `development` and the systems' `development_predictions` for it; or else,
    `splits` times, from as many test documents as each of `sizes` says. `output` is a folder for
    the report, the tables, the figures and the counts.
    """
    reading = ReadOptions.of(**options)
    methods = [combiners] if isinstance(combiners, str) else list(combiners or COMBINERS)
    for method in methods:
        registry.create(method)
    if (development is None) != (development_predictions is None):
        raise InputError("a development corpus and the systems' outputs for it go together.")
    files: list[Labelled] = []

    def labels(given: Labels, name: str, text: Labelled | None = None) -> Labelled:
        role = reading.as_role("gold")
        files.append(
            read_quietly(given, role, text)
            if isinstance(given, File)
            else as_labels(given, name, role)
        )
        return files[-1]

    def aligned(right: Labelled, found: Any, others: Labelled | None = None) -> Aligned:
        systems = as_systems(found, reading, right)
        files.extend(systems.values())
        return align_all(systems, right, others)

    with _folder(output) as folder:
        right = labels(gold, "gold")
        others = None if alternatives is None else labels(alternatives, "alternatives", right)
        test = aligned(right, predictions, others)
        seen = [] if training is None else [labels(training, "training")]
        pool, joined = make_pool("systems", test, seen)
        held_out = None
        if development is not None:
            outputs = aligned(labels(development, "development"), development_predictions)
            _check_same_systems(test.found, outputs.found)
            held_out = development_pool(pool, outputs, seen)
        if sizes is None:
            sizes = sizes_for(pool.corpus) if len(pool.outputs) > 1 and not held_out else ()
        sizes = sorted(set(sizes))
        protocol = Protocol.parse(
            {"sizes": sizes, "sizes_by_type": {5, nearest_ten(sizes)}, "splits": splits}
            | {"seed": seed, "combiners": list(dict.fromkeys(methods))}
        )
        processes = threads or cores()
        # The report's libraries are slow to load, so that is done while the splits run.
        load = partial(import_module, "nerblend.api.comparison_report")
        counts = run_study(pool, protocol, joined, held_out, processes, meanwhile=load)

        from nerblend.api import comparison_report as report

        about = protocol.describe(with_development=held_out is not None)
        study = report.store(folder, about, counts, seed, processes)
        if output is not None:
            config = protocol.model_dump(mode="json", exclude={"parser"})
            report.draw(folder, study, config | {"reading": vars(reading)}, files, processes)
        return report.headline(study)


@contextmanager
def _folder(output: str | os.PathLike[str] | None) -> Iterator[Path]:
    with TemporaryDirectory() if output is None else new_folder(Path(output)) as folder:
        yield Path(folder)


def _check_same_systems(test: Mapping[str, object], development: Mapping[str, object]) -> None:
    if test.keys() != development.keys():
        raise InputError(
            f"the test outputs are of {', '.join(test)}, but the development outputs of "
            f"{', '.join(development)}. Give each system one name in both, as NAME=PATH."
        )
