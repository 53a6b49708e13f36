import os
import sys

import pytest

from tests.workflow.project import ROOT, SAMPLE, count_tables, run

pytestmark = pytest.mark.slow


def wheel(folder):
    run(sys.executable, "-m", "build", cwd=folder)  # by way of the source archive
    return next(folder.glob("dist/*.whl"))


def git_url(folder):
    run("git", "init", cwd=folder)
    run("git", "add", "--", ".", ":!.venv", ":!*__pycache__*", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test", cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_package_runs_the_demo_and_compares(finished, fresh, tmp_path, package):
    run(sys.executable, "-m", "venv", "an env", cwd=tmp_path)
    programs = tmp_path / "an env/bin"
    requirement = package(fresh.folder)
    run(programs / "pip", "install", "-c", ROOT / "constraints.txt", requirement, cwd=tmp_path)
    fresh.folder.rename(tmp_path / "out of reach")

    run(programs / "nerblend", "run", "--preset", "demo", "a run", cwd=tmp_path)
    assert count_tables(tmp_path / "a run/results/demo") == count_tables(finished.results)

    systems = [SAMPLE / f"systems/{name}.iob2" for name in ("alder", "birch", "cedar")]
    gold = SAMPLE / "jnlpba/test.iob2"
    run(programs / "nerblend", "compare", gold, *systems, "-o", "study", cwd=tmp_path)
    assert "cedar" in (tmp_path / "study/report.html").read_text()

    if package is wheel:
        check_the_set_up_of_a_conda_environment(programs.parent, tmp_path, gold)


def check_the_set_up_of_a_conda_environment(installed, folder, gold):
    """An empty virtual environment stands in for the one that conda makes."""
    bundle = next(installed.glob("lib/*/site-packages/nerblend/_bundle"))
    run(sys.executable, "-m", "venv", "jobs", cwd=folder)
    path = f"{folder / 'jobs/bin'}{os.pathsep}{os.defpath}"
    script = bundle / "workflow/envs/nerblend.post-deploy.sh"
    run("bash", script, cwd=folder, PATH=path, NERBLEND_ROOT=str(bundle))
    assert "100.00" in run("nerblend", "score", gold, gold, cwd=folder, PATH=path).stdout
