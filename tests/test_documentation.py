"""The code on the documentation's pages runs as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from nerblend.bundle import ROOT

# Set-up and `make` have their own tests, under tests/workflow.
SET_UP = re.compile(r"(make|git|cd|pipx?|uv|python3?|snakemake|source|\.)\s|\.venv/bin/pip")


def blocks(page, language):
    text = (ROOT / page).read_text()
    return re.findall(rf"^```(?:{language})\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "resources").mkdir()
    (tmp_path / "resources/sample").symlink_to(ROOT / "resources/sample")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return tmp_path


def shell(lines):
    command = ["bash", "-euxo", "pipefail", "-c", "\n".join(lines)]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_tutorial(checkout):
    rows = [line.split() for line in shell(blocks("docs/tutorial.md", "sh")).splitlines()]
    unseen = {row[0]: float(row[-2]) for row in rows if row[1:2] == ["all"] and row[-1] == "unseen"}
    assert unseen.pop("combined") > max(unseen.values())
    assert (checkout / "results/tutorial/study/report.html").is_file()


def test_the_report_page(checkout):
    shell(blocks("docs/report.md", "sh"))
    assert "Ours" in (checkout / "paper/tables/headline.tex").read_text()
    assert (
        r"\label{tab:Comparison:headline}" in (checkout / "study/tables/headline.tex").read_text()
    )
    assert (checkout / "errors.tsv").read_text().startswith("document\tstart\tend\ttext")


def test_the_api_page(checkout, capsys):
    exec("\n".join(blocks("docs/api.md", "python")), {})
    assert "combined" in capsys.readouterr().out


def test_the_dictionary_page(checkout, capsys):
    rows = [line.split() for line in shell(blocks("docs/dictionaries.md", "sh")).splitlines()]
    f = {row[0]: float(row[-1]) for row in rows if row[1:2] == ["all"]}
    assert f["bootstrap"] > f["matching"]
    exec("\n".join(blocks("docs/dictionaries.md", "python")), {})
    assert "cell_type" in capsys.readouterr().out


def test_the_readme(checkout):
    lines = "".join(blocks("README.md", "sh|bash")).replace("\\\n", " ").splitlines()
    commands = [line.partition("  #")[0] for line in lines if not SET_UP.match(line)]
    assert any("nerblend " in command for command in commands)
    shell(map(planned, commands))


def planned(command):
    """A whole workflow is only planned here."""
    if not command.startswith("nerblend run"):
        return command
    return f"{command} --dry-run" if " -- " in command else f"{command} -- --dry-run"
