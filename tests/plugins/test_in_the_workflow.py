"""One run of a study whose taggers and one of whose combiners all come from outside."""

import re
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

import nerblend as api
from tests.plugins.test_spacy import saved
from tests.plugins.test_transformers import FINE_TUNED, TAGGER
from tests.workflow.project import SAMPLE, Project, run

pytestmark = pytest.mark.models

HERE = Path(__file__).parent
TAGGERS = {
    "symbols": {"kind": "pattern", "pattern": r"[A-Z]{2,}-?\d"},
    "mine": {
        "kind": "command",
        "train": ["python", "memoriser.py", "train", "{training}", "{model}"],
        "tag": ["python", "memoriser.py", "tag", "{model}", "{input}", "{output}"],
        "threads": 2,
        "mem_mb": 1234,
        "minutes": 5,
    },
    "rules": {"kind": "spacy", "model": "pipeline", "map": {"GENE": "protein"}},
    "news": TAGGER | {"map": {"MISC": "protein", "ORG": "protein"}, "types": ["protein"]},
    "tuned": FINE_TUNED | {"epochs": 3},
}
STUDY = {
    "kind": "combination",
    "training": "sample:jnlpba/train.iob2",
    "test": "sample:jnlpba/test.iob2",
    "pools": {"outside": {"taggers": list(TAGGERS)}},
    "combiners": ["span", "first-two"],
    "sizes": [5],
    "splits": 1,
}
DEVELOPED = {
    "kind": "combination",
    "training": "sample:jnlpba/train.iob2",
    "development": "sample:human/gold.PubTator",
    "test": "sample:fly/gold.PubTator",
    "reading": {"map": {"Gene": "protein"}},
    "pools": {"two": {"taggers": ["mine", "symbols"]}},
    "combiners": ["span"],
}
STUDIES = {"own": STUDY, "developed": DEVELOPED}
CONFIG = {"taggers": TAGGERS, "studies": STUDIES, "only": list(STUDIES)}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    site, project = tmp_path_factory.mktemp("site"), Project.create(tmp_path_factory.mktemp("run"))
    run(sys.executable, "-m", "pip", "install", "--target", site, HERE / "package", cwd=site)
    project.packages = site
    shutil.copy(HERE / "memoriser.py", project.folder)
    saved(project.folder / "pipeline", "entity_ruler")
    project.demo("--cores 2", CONFIG)
    return project


def test_all_reach_the_headline_table_and_the_significance_tests(project):
    study = project.results / "own"
    headline = (study / "tables/headline.md").read_text()
    assert "first-two" in headline
    compared = pd.read_csv(study / "comparisons.tsv", sep="\t").to_csv()
    for name in ("first-two", *TAGGERS):
        assert name in compared
        assert name in headline


def test_a_programs_mentions_are_scored_as_it_gave_them(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    run_alone = api.train(SAMPLE / "jnlpba/train.iob2", TAGGERS["mine"])
    found = run_alone.tag(SAMPLE / "jnlpba/test.iob2")
    assert found.duplicated(["document", "start"]).any()
    systems = pd.read_csv(project.results / "own/systems.tsv", sep="\t")
    assert systems.query("system == 'mine' and type != 'all'")["found"].sum() == len(found)


def test_the_saved_blend_tags_new_text_with_its_program(nerblend, project, monkeypatch, forget):
    monkeypatch.chdir(project.folder)
    monkeypatch.syspath_prepend(project.packages)
    forget()
    Path("new.txt").write_text("Mutations in BRCA1 and TP53 are common.")
    command = ("tag", project.results / "developed/models/blends/two.model", "new.txt")
    assert "never says what code to run" in nerblend(*command).err
    assert "BRCA1\t13\t18\tB-protein" in nerblend(*command, "--config", "mine.yaml").out
    for name in [name for name in sys.modules if name.startswith("toy_ner")]:
        del sys.modules[name]


def test_each_job_asks_for_what_its_tagger_needs(project):
    log = project.demo("--dry-run --cores 2 --forceall", CONFIG).stdout
    jobs = {
        (step, re.search(r"tagger=(\w+)", details)[1]): details
        for step, details in re.findall(r"rule (train|tag)_outside:\n((?: {4}.*\n)+)", log)
    }
    for wanted in ("threads: 2", "mem_mb=1234", "runtime=15", "gpu=0"):
        assert wanted in jobs["train", "mine"]
    with_gpu = {job for job, details in jobs.items() if "gpu=1" in details}
    assert with_gpu == {("train", "tuned"), ("tag", "tuned"), ("tag", "news")}


@pytest.mark.parametrize(
    ("file", "tagger"),
    [("memoriser.py", "mine"), ("pipeline/meta.json", "rules"), ("toy_ner/matching.py", "symbols")],
)
def test_a_change_to_its_files_reruns_only_that_tagger(project, tmp_path, file, tagger):
    path = (project.packages if tagger == "symbols" else project.folder) / file
    shutil.copy2(path, tmp_path / "before")
    path.write_text(path.read_text() + "\n")
    planned = project.planned(CONFIG)
    shutil.copy2(tmp_path / "before", path)
    jobs = [job.split() for job in planned if "_outside" in job and " own" in job]
    assert sorted(job[0] for job in jobs) == ["tag_outside", "train_outside"]
    assert all(tagger in job for job in jobs)
