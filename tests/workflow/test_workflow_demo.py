import json
import re
import shutil
import zipfile

import pytest
import yaml

from nerblend import papers, score
from nerblend.formats.tables import read_table
from nerblend.launch.config import resolve
from tests.workflow.project import BIN, ROOT, SAMPLE, count_tables, jobs, run

HOST = """
from nerblend.bundle import ROOT

configfile: "mine.yaml"

module ner:
    snakefile: str(ROOT / "workflow/Snakefile")
    config: config
    pathvars:
        results="ner"

use rule * from ner as ner_*

rule copy:
    default_target: True
    input: "ner/report.html"
    output: "mine.html"
    shell: "cp {input} {output}"
"""


def test_the_demo_runs_every_study_and_fetches_nothing(finished):
    results = finished.results
    systems = read_table(results / "jnlpba/systems.tsv")
    sizes = systems.groupby("pool")["system"].nunique().to_dict()
    assert sizes == {"public": 8, "trained": 8, "baseline": 1}
    methods = {"hmm", "crf1", "crf2", "crf2-no-syntax", "switch", "constrained", "bootstrap"}
    for study in ("genes-human", "genes-fly"):
        assert set(read_table(results / study / "scores.tsv")["method"]) >= methods
    scores = read_table(results / "sample-dictionary/scores.tsv").query("subset == type == 'all'")
    exact = dict(zip(scores["method"], scores["exact"], strict=True))
    assert set(scores["gold"]) == {200}
    assert min(exact["bootstrap"], exact["bootstrap-other-names"]) > exact["matching"] > 0
    assert len(list(results.glob("*/figures/headline.png"))) >= 4
    assert "sample" in (results / "report.html").read_text()
    manifest = json.loads((results / "manifest.json").read_text())
    assert {"train", "split", "bootstrap"} <= {rule["rule"] for rule in manifest["rules"]}
    assert not (results / "inputs").exists()


def test_the_saved_blend_tags_as_the_study_counted(finished, nerblend, tmp_path):
    study, gold = finished.results / "gene-names", SAMPLE / "human/gold.PubTator"
    found = tmp_path / "found.jsonl"
    assert nerblend("tag", study / "models/blends/trained.model", gold, "-o", found).code == 0
    scores = read_table(study / "scores.tsv").query("type == 'all'").set_index("method")
    counts = ["gold", "found", "exact"]
    tagged = score(gold, found, types=["Gene"]).iloc[-1]
    assert tagged[counts].tolist() == scores.loc["span (development)", counts].tolist()
    assert tagged["exact"] > 0


def test_claims_follow_the_config_and_not_the_name(finished, tmp_path):
    """The description is all that the report knows of a study's config."""
    shutil.copytree(finished.results / "jnlpba", tmp_path / "in/renamed")
    shutil.copytree(finished.results / "genes-fly", tmp_path / "in/genes-fly")
    other = resolve({"studies": {"genes-fly": {"paper": None}}}).studies["genes-fly"]
    (tmp_path / "in/genes-fly/study.json").write_text(other.describe().model_dump_json())
    studies = [papers.load(folder.name, folder) for folder in (tmp_path / "in").iterdir()]
    assert ["Kanungo" in paper.citation for paper in papers.judge(studies)] == [True]


def test_other_labels_in_a_test_set_change_no_taggers_output(finished, project):
    tokens = project.folder / "resources/sample/jnlpba/test.iob2"
    tokens.write_text(re.sub(r"\t[BI]-\S+", "\tB-other", tokens.read_text()))
    offsets = project.folder / "resources/sample/human/gold.PubTator"
    texts = re.findall(r"(\d+)\|t\|(.*)\n\d+\|a\|(.*)", offsets.read_text())
    offsets.write_text(  # one mention across all sentence breaks, which ends inside a word
        "".join(
            f"{i}|t|{t}\n{i}|a|{a}\n{i}\t0\t{len(t) + len(a) - 2}\t{t} {a[:-3]}\tGene\n\n"
            for i, t, a in texts
        )
    )
    done = project.demo("--until tag", {"only": ["jnlpba", "gene-names"]})
    assert sum(job.startswith("tag ") for job in jobs(done.stdout).values()) == 9 + 3
    for study in ("jnlpba", "gene-names"):
        for path in (finished.results / study / "predictions").iterdir():
            again = project.results / study / "predictions" / path.name
            assert again.read_bytes() == path.read_bytes()


def test_plain_snakemake_and_make_reproduce_plan_the_real_studies(fresh):
    log = run(BIN / "snakemake", "--cores", "all", "--dry-run", cwd=fresh.folder).stdout
    planned = set(jobs(log).values())
    assert "profiles/default" in log
    assert sum(job.startswith("split ") for job in planned) == 2 * 6 * 5
    assert {"pubmed genes-fly", "bootstrap genes-human", "report"} <= planned
    command = ["make", "reproduce", "RUNTIME=", "ARGS=--dry-run"]
    made = run(*command, cwd=fresh.folder, **fresh.environment).stdout
    assert set(jobs(made).values()) == planned - {"reproduce"}


def test_a_failed_job_shows_its_cause_and_log_and_leaves_no_output(project):
    system = project.folder / "resources/sample/systems/elm.iob2"
    system.write_text("other\tO\ntext\tO\n")
    done = project.demo(check=False)
    assert done.returncode
    assert "resources/sample/systems/elm.iob2:" in done.stdout
    assert "logs/demo/jnlpba/pool/public.log" in done.stdout
    assert "Traceback" not in done.stdout
    assert not (project.results / "jnlpba/counts/public/whole.json").exists()


def test_a_users_study_runs_as_a_module_and_its_names_stay_text(tmp_path):
    files = {"gold 'x'.iob2": "jnlpba/test", "-a $(touch hit).txt": "systems/elm"}
    files |= {"b;touch hit.txt": "systems/fir"}
    for name, sample in files.items():
        shutil.copy(SAMPLE / f"{sample}.iob2", tmp_path / name)
    gold, first, second = files
    pools = {"mine": {"outputs": [first, f"`touch hit` & b={second}"]}}
    study = {"kind": "combination", "test": gold, "pools": pools}
    study |= {"sizes": [5], "splits": 1, "combiners": ["exp"]}
    config = {"only": ["own"], "studies": {"own": study}}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(config))
    (tmp_path / "Snakefile").write_text(HOST)
    run(BIN / "snakemake", "--cores", "1", "--show-failed-logs", cwd=tmp_path)
    systems = set(read_table(tmp_path / "ner/own/systems.tsv")["system"])
    assert systems == {"-a $(touch hit)", "`touch hit` & b"}
    assert (tmp_path / "mine.html").exists()
    assert not list(tmp_path.glob("hit*"))


def test_the_rule_graph_in_the_docs_has_every_rule():
    graph = (ROOT / "docs/rules.svg").read_text()
    text = "".join(path.read_text() for path in (ROOT / "workflow/rules").glob("*.smk"))
    rules = [line[5:-1] for line in text.splitlines() if line.startswith("rule ")]
    assert rules
    assert [rule for rule in rules if f">{rule}<" not in graph] == []


@pytest.mark.slow
def test_snakemakes_own_report_has_the_figures_and_captions(project):
    project.demo("--report snakemake.zip")
    with zipfile.ZipFile(project.folder / "snakemake.zip") as archive:
        names = archive.namelist()
        page = archive.read("snakemake/report.html").decode()
    assert sum(name.endswith("/headline.png") for name in names) >= 4
    assert (ROOT / "workflow/report/claims.rst").read_text().split()[1] in page


@pytest.mark.slow
def test_ablations_are_added_to_a_finished_run(project):
    done = project.demo("--config ablations=True")
    assert not any(job.startswith("train ") for job in jobs(done.stdout).values())
    for study in ("jnlpba", "genes-human"):
        assert read_table(project.results / study / "ablations.tsv")["variant"].nunique() > 1
    ablated = read_table(project.results / "jnlpba/ablations.tsv")
    assert set(ablated["method"]) == {"span", "crf-document"}
    assert project.planned() == {"manifest", "report"}


@pytest.mark.slow
def test_tables_are_the_same_on_one_core_with_another_folder_hash_seed_and_locale(finished, fresh):
    ascii_only = {"LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    fresh.demo("--cores 1", PYTHONHASHSEED="2", **ascii_only)
    assert len(count_tables(fresh.results)) > 20
    assert count_tables(fresh.results) == count_tables(finished.results)
