"""A copy of the project, to run and change as a user would."""

import os
import re
import shutil
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
BIN = Path(sysconfig.get_path("scripts"))
SAMPLE = ROOT / "resources/sample"
FILES = ["Snakefile", "Makefile", "profiles", "pyproject.toml", "README.md", "LICENSE"]
FILES += ["constraints.txt"]
FOLDERS = ["config", "workflow", "resources/sample", "resources/published"]
HALF_WRITTEN = shutil.ignore_patterns("*.tmp.*", "*.pyc.*")  # by a run that is filling the caches
JOB = re.compile(r"^ *(?:local)?rule (\w+):\n((?: {4}.*\n)+)", re.MULTILINE)


def run(*command, cwd, check=True, **environment):
    """The finished process, with both of its streams in `stdout`."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert not (check and done.returncode), done.stdout[-6000:]
    return done


def jobs(log):
    """The jobs that a Snakemake log shows, by id; each is its rule and its wildcards' values."""
    found = {}
    for rule, details in JOB.findall(log):
        fields = dict(re.findall(r"(\w+): (.*)", details))
        values = re.findall(r"=([^,]+)", fields.get("wildcards", ""))
        if rule != "all":
            found[fields["jobid"]] = " ".join([rule, *values])
    return found


def count_tables(results):
    paths = sorted([*results.glob("*/*.tsv"), *results.glob("*/*.tsv.gz")])
    return {
        str(path.relative_to(results)): path.read_bytes()
        for path in paths
        if path.parent.name != "benchmarks"
    }


@dataclass
class Project:
    folder: Path
    packages: Path | None = None  # where pip has put more

    @classmethod
    def create(cls, folder):
        for name in FOLDERS:
            shutil.copytree(ROOT / name, folder / name, ignore=HALF_WRITTEN)
        for name in FILES:
            shutil.copy2(ROOT / name, folder / name, follow_symlinks=False)
        (folder / ".venv").mkdir()
        (folder / ".venv/bin").symlink_to(BIN)
        return cls(folder)

    def copy(self, folder):
        shutil.copytree(self.folder, folder, symlinks=True)
        return Project(folder)

    @property
    def results(self):
        return self.folder / "results/demo"

    @property
    def environment(self):
        paths = filter(None, [self.folder / "workflow", self.packages])
        return {"PYTHONPATH": os.pathsep.join(map(str, paths)), "MAKEFLAGS": ""}

    def command(self, arguments="", config=None):
        """`make demo`, on this copy's code and the environment that the tests run in."""
        if config:
            (self.folder / "mine.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
            arguments += " --configfile mine.yaml"
        return ["make", "demo", "RUNTIME=", f"ARGS={arguments}"]

    def demo(self, arguments="", config=None, check=True, **environment):
        command = self.command(arguments, config)
        return run(*command, cwd=self.folder, check=check, **self.environment, **environment)

    def planned(self, config=None):
        """The jobs that would run now."""
        return set(jobs(self.demo("--dry-run", config).stdout).values())

    def append(self, name, text):
        with (self.folder / name).open("a") as file:
            file.write(text)
