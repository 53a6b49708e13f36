import os
import signal
import subprocess
import sys

import pytest

from nerblend.launch import start
from nerblend.launch.budgets import Budget, measure, read_budgets
from nerblend.provenance.code import PACKAGE, command_files
from tests.workflow.project import ROOT, run

LOADED = """
import importlib, sys
importlib.import_module(sys.argv[1])
print(*(m.__file__ for name, m in sys.modules.items() if name.startswith("nerblend.")), sep="\\n")
"""
CLAIM = """
from pathlib import Path
from nerblend.launch.lock import claim_folder
claim_folder(Path("results"))
"""
START_A_JOB = """
import subprocess
job = subprocess.Popen(["sleep", "60"])
print(job.pid, flush=True)
job.wait()
"""


@pytest.mark.parametrize("command", ["step split", "step pubmed"])
def test_the_hashed_files_include_all_that_python_loads(command):
    module = "nerblend.cli." + command.replace("step ", "steps.").replace("-", "_")
    loaded = run(sys.executable, "-c", LOADED, module, cwd=ROOT).stdout.splitlines()
    modules = {path for path in loaded if not path.endswith("__init__.py")}
    assert len(modules) > 5
    assert modules <= set(map(str, command_files(command)))


def test_the_report_depends_on_its_templates_and_training_on_no_report_code():
    names = {path.name for path in command_files("step report")}
    assert {"report.html.j2", "style.css", "errors.js"} <= names
    assert not any(path.is_relative_to(PACKAGE / "report") for path in command_files("train"))


def test_reading_the_config_loads_no_numerical_library():
    code = "import sys, nerblend.launch.config as c; c.resolve({}); print(*sys.modules)"
    assert not {"numpy", "pandas"} & set(run(sys.executable, "-c", code, cwd=ROOT).stdout.split())


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [([], None), (["--max-jobs-per-timespan", "5/1s"], 5), (["--profile", "slurm"], 100)],
)
def test_only_a_cluster_or_the_user_limits_the_rate_of_jobs(
    arguments, limit, tmp_path, monkeypatch
):
    monkeypatch.setattr(start, "args_to_api", lambda args, _: args.max_jobs_per_timespan)
    rate = start.run_snakemake(tmp_path, [], arguments)
    assert getattr(rate, "max_jobs", rate) == limit


def test_requests_grow_with_the_input_and_the_attempt(tmp_path):
    small, large = tmp_path / "small", tmp_path / "large"
    for path, mb in ((small, 1), (large, 10)):
        path.touch()
        os.truncate(path, mb << 20)
    budget = Budget("train", input_mb=1, seconds=120, peak_mb=1000)
    assert [budget.mem_mb([path], 1) for path in (small, large)] == [2200, 15700]
    assert [budget.minutes([path], 1) for path in (small, large)] == [11, 65]
    assert [budget.threads([path]) for path in (small, large)] == [1, 7]
    assert budget.mem_mb([small, tmp_path / "yet to be made"], 2) == 4400


def test_a_run_measures_only_jobs_that_have_a_budget(finished):
    measured = measure(finished.results / "benchmarks")
    assert measured["train"].seconds >= measured["train/hmm"].seconds > 0
    assert measured["train"].input_mb > 0
    rules = {job for job in read_budgets(ROOT / "workflow/budgets.tsv") if "/" not in job}
    assert {"train", "split", "draw"} <= rules & set(measured)


def test_the_lock_lasts_as_long_as_any_process_of_the_run(tmp_path):
    def refused():
        done = run(sys.executable, "-c", CLAIM, cwd=tmp_path, check=False)
        return "another run is using this folder" in done.stdout

    command = [sys.executable, "-c", CLAIM + START_A_JOB]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as first:
        job = int(first.stdout.readline())
        try:
            assert refused()
            first.kill()
            first.wait()
            assert refused()
        finally:
            first.kill()
            os.kill(job, signal.SIGKILL)
        first.stdout.read()  # ends when the job has
    scratch = tmp_path / "results/study/.part-1-scores.tsv"
    scratch.parent.mkdir(parents=True)
    scratch.touch()
    assert not refused()
    assert not scratch.exists()
