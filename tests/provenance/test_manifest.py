import hashlib
import json
import re
from importlib.metadata import version

import pytest

from nerblend.sources.origins import Origin, checksum, write_origins
from tests.conftest import ROOT

HEADER = "s\th:m:s\tmax_rss\tmax_vms\tcpu_time\n"


@pytest.fixture
def run(nerblend, tmp_path, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "not-a-real-key")
    files = {
        "in/fetched.txt": "fetched",
        "in/model/weights": "weights",
        "own/a.txt": "a",
        "own/b.txt": "bb",
        "times/train/one.tsv": HEADER + "2.5\t0:00:02\t100.5\t900\t2.0\n",
        "times/train/deep/two.tsv": HEADER + "1.0\t0:00:01\t300.0\t900\t0.5\n",
        "times/quick.tsv": HEADER + "0.1\t0:00:00\tNA\tNA\tNA\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    write_origins(
        tmp_path / "origin.json",
        [
            Origin("set/f.txt", checksum(tmp_path / "in/fetched.txt"), "http://me:pw@host/f?k=v"),
            Origin("models/en_core_web_sm-3.8.0", checksum(tmp_path / "in/model"), "mirror"),
        ],
    )
    config = {
        "mirrors": [str(tmp_path)],
        "pubmed": {"email": "me@example.org", "seed": 7, "url": "http://host/e?api_key=secret"},
        "studies": {"one": {"gold": [str(tmp_path / "own/a.txt")], "seed": 3, "sizes": [5]}},
    }
    inputs = ["in/fetched.txt", "in/model", "own", "own/a.txt"]
    result = nerblend(
        *("step", "manifest", "--config", json.dumps(config), "-o", "-"),
        *(f"--input=one={tmp_path / name}" for name in inputs),
        f"--input=two={ROOT / 'resources/sample/jnlpba/test.iob2'}",
        *("--origin", tmp_path / "origin.json", "--benchmarks", tmp_path / "times"),
    )
    return result.out


def test_inputs_have_their_checksums_and_origins(run):
    inputs = json.loads(run)["inputs"]
    assert [(one["study"], one["name"], one["origin"]) for one in inputs] == [
        ("one", "a.txt", "user's file"),
        ("one", "b.txt", "user's file"),
        ("one", "models/en_core_web_sm-3.8.0", "mirror"),
        ("one", "set/f.txt", "http://host/f"),
        ("two", "resources/sample/jnlpba/test.iob2", "sample"),
    ]
    assert (inputs[1]["sha256"], inputs[1]["bytes"]) == (hashlib.sha256(b"bb").hexdigest(), 2)


def test_a_mirrored_source_has_its_address_and_credit_and_the_run_its_date(run):
    manifest = json.loads(run)
    model = manifest["inputs"][2]
    assert model["address"].startswith("https://github.com/explosion/")
    assert model["credit"] and model["licence"] == "MIT"
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", manifest["date"])


def test_rules_have_their_total_time_and_peak_memory(run):
    assert json.loads(run)["rules"] == [
        {"rule": "quick", "jobs": 1, "seconds": 0.1, "cpu_seconds": None, "peak_mb": None},
        {"rule": "train", "jobs": 2, "seconds": 3.5, "cpu_seconds": 2.5, "peak_mb": 300.0},
    ]


def test_versions_and_seeds(run):
    manifest = json.loads(run)
    assert manifest["packages"]["numpy"] == version("numpy")
    assert "pytest" not in manifest["packages"]
    assert manifest["seeds"] == {"pubmed.seed": 7, "studies.one.seed": 3}
    if (ROOT / ".git").exists():
        assert re.fullmatch(r"[0-9a-f]{40}(-modified)?", manifest["nerblend"]["commit"])


def test_nothing_private_is_recorded(run, tmp_path):
    assert json.loads(run)["config"] == {
        "pubmed": {"seed": 7, "url": "http://host/e"},
        "studies": {"one": {"gold": ["a.txt"], "seed": 3, "sizes": [5]}},
    }
    assert not any(text in run for text in (str(tmp_path), str(ROOT), "not-a-real-key"))
