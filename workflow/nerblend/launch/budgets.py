"""What a job asks for: the measurements in `workflow/budgets.tsv`, scaled to the job's input."""

import ast
import csv
import math
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from nerblend.cores import MOST_THREADS
from nerblend.errors import InputError
from nerblend.files import read_text, write_text

MEMORY_MARGIN = 1.5
TIME_MARGIN = 3
LEAST_MB = 700  # the interpreter with its libraries, and Snakemake beside it on a cluster
LEAST_MINUTES = 5
SECONDS_PER_THREAD = 180


@dataclass(frozen=True)
class Budget:
    """The costliest job of a rule, or of a rule and tagger (`train/hmm`), on one thread."""

    job: str
    input_mb: float
    seconds: float
    peak_mb: float

    def mem_mb(self, inputs: Iterable[str], attempt: int) -> int:
        return attempt * (LEAST_MB + round(MEMORY_MARGIN * self.peak_mb * self._scale(inputs)))

    def minutes(self, inputs: Iterable[str], attempt: int) -> int:
        expected = self.seconds * self._scale(inputs)
        return attempt * (LEAST_MINUTES + math.ceil(TIME_MARGIN * expected / 60))

    def threads(self, inputs: Iterable[str]) -> int:
        """One, until the job is so long that others would wait for it."""
        expected = self.seconds * self._scale(inputs)
        return min(1 + int(expected // SECONDS_PER_THREAD), MOST_THREADS)

    def _scale(self, inputs: Iterable[str]) -> float:
        # Snakemake asks again when a job is ready, so inputs that are yet to be made can wait.
        size = sum(path.stat().st_size for path in map(Path, inputs) if path.exists())
        return size / 2**20 / self.input_mb if self.input_mb else 1


def read_budgets(path: Path) -> dict[str, Budget]:
    _, *rows = (line.split("\t") for line in read_text(path).splitlines())
    return {job: Budget(job, *map(float, figures)) for job, *figures in rows}


def write_budgets(path: Path, budgets: Iterable[Budget]) -> None:
    lines = ["\t".join(field.name for field in fields(Budget))]
    lines += ["{}\t{:.1f}\t{:.0f}\t{:.0f}".format(*astuple(budget)) for budget in budgets]
    write_text(path, "\n".join(lines) + "\n")


def measure(benchmarks: Path) -> dict[str, Budget]:
    """The largest input, time and memory of each kind of job, from a run's benchmark files."""
    figures: dict[str, list[tuple[float, float, float]]] = {}
    for path in sorted(benchmarks.rglob("*.tsv")):
        for row in csv.DictReader(read_text(path).splitlines(), dialect="excel-tab"):
            size = sum(ast.literal_eval(row["input_size_mb"]).values())
            peak = 0 if row["max_rss"] in ("NA", "-") else float(row["max_rss"])
            jobs = [row["rule_name"]]
            if tagger := ast.literal_eval(row["wildcards"]).get("tagger"):
                jobs.append(f"{row['rule_name']}/{tagger}")
            for job in jobs:
                figures.setdefault(job, []).append((size, float(row["s"]), peak))
    if not figures:
        raise InputError("no benchmark files here; finish a run first.", benchmarks)
    return {job: Budget(job, *map(max, zip(*rows, strict=True))) for job, rows in figures.items()}
