"""Run by `make test-cluster`, which starts SLURM first."""

import re

import pytest

from tests.workflow.project import count_tables, run

pytestmark = pytest.mark.cluster

ONE_NODE = (
    "--profile slurm --cores 2 --slurm-no-account --slurm-status-command squeue "
    "--slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2"
)


def submitted(folder):
    """The state and memory of each job that SLURM has run in this folder."""
    listing = run("squeue", "--noheader", "--states=all", "--sort=i", "-o", "%T|%m|%Z", cwd=folder)
    rows = (line.split("|") for line in listing.stdout.splitlines())
    return [(state, memory) for state, memory, where in rows if where == str(folder)]


def test_the_demo_gives_the_same_tables_on_slurm(finished, fresh):
    planned = fresh.planned()
    log = fresh.demo(ONE_NODE).stdout
    assert count_tables(fresh.results) == count_tables(finished.results)
    states = [state for state, _ in submitted(fresh.folder)]
    assert set(states) == {"COMPLETED"}
    assert 20 < len(states) < len(planned) - 15  # short jobs are grouped
    assert "localrule manifest" in log


def test_a_failed_job_is_retried_with_more_memory_and_its_cause_is_shown(project):
    (project.folder / "resources/sample/systems/elm.iob2").write_text("other\tO\ntext\tO\n")
    done = project.demo(ONE_NODE, check=False)
    assert done.returncode
    assert "resources/sample/systems/elm.iob2:" in done.stdout
    memory = [int(re.sub(r"\D", "", memory)) for _, memory in submitted(project.folder)]
    assert memory == [memory[0] * attempt for attempt in (1, 2, 3)]
