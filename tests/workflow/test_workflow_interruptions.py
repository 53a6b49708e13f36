import os
import random
import re
import shlex
import signal
import subprocess
import time

import pytest

from tests.workflow.project import count_tables, jobs, run

pytestmark = pytest.mark.slow

FINISHED = re.compile(r"Finished jobid: (\d+)")


def killed_run(project, after_jobs, after_seconds):
    """The log of a run that is killed outright, a moment after so many jobs have finished."""
    with subprocess.Popen(
        project.command("--cores 2"),
        cwd=project.folder,
        env=os.environ | project.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        log = ""
        while len(FINISHED.findall(log)) < after_jobs and (line := process.stdout.readline()):
            log += line
        time.sleep(after_seconds)
        os.killpg(process.pid, signal.SIGKILL)
        log += process.stdout.read()
    assert process.returncode == -signal.SIGKILL, log
    return log


def test_a_run_killed_ten_times_ends_the_same_and_redoes_nothing(finished, fresh):
    generator = random.Random(2005)
    waiting = fresh.planned()
    done = set()
    for moment in sorted(generator.sample(range(len(waiting) - 8), 10)):
        log = killed_run(fresh, moment - len(done), generator.uniform(0, 1.5))
        started = jobs(log)
        assert done.isdisjoint(started.values())
        done |= {started[number] for number in FINISHED.findall(log)}
    assert 10 < len(done) < len(waiting)
    assert done.isdisjoint(jobs(fresh.demo("--cores 2").stdout).values())
    assert count_tables(fresh.results) == count_tables(finished.results)
    assert not list(fresh.results.rglob(".part-*"))
    assert not fresh.planned()


def test_a_second_run_is_refused_and_the_first_goes_on(project):
    environment = os.environ | project.environment
    with subprocess.Popen(
        project.command("--cores 1 --forcerun draw"),
        cwd=project.folder,
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
    ) as first:
        next(line for line in first.stderr if "rule draw" in line)
        second = project.demo(check=False)
        first.stderr.read()
    assert second.returncode
    assert "another run is using this folder" in second.stdout
    assert first.returncode == 0


def test_a_full_disk_is_named_and_leaves_nothing_that_is_trusted(finished, fresh, tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if run("sh", "-c", shlex.join([*private, "true"]), cwd=tmp_path, check=False).returncode:
        pytest.skip("this machine cannot mount a small private disk")
    demo = "nerblend run --preset demo disk -- --cores 1 --config only=[genes-fly]"
    script = f"""
        mkdir disk && mount -t tmpfs -o size=400k none disk || exit
        .venv/bin/{demo} > full.log 2>&1 && exit 1
        mount -o remount,size=100m disk && .venv/bin/{demo} && cp -r disk/results .
    """
    run(*private, "sh", "-fc", script, cwd=fresh.folder, **fresh.environment)
    log = (fresh.folder / "full.log").read_text()
    assert "The disk is full" in log or "No space left on device" in log
    assert "logs/demo/genes-fly/" in log
    tables = count_tables(fresh.results)
    assert len(tables) > 5
    assert tables.items() <= count_tables(finished.results).items()
