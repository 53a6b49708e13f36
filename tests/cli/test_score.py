import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats.small import COUNTS, GOLD, SYSTEM, conll, counts, save

EXPECTED = Path(__file__).parents[1] / "expected"


@pytest.fixture
def files(tmp_path):
    return save(tmp_path / "gold.iob2", conll(GOLD)), save(tmp_path / "a.iob2", conll(SYSTEM))


def table(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


@pytest.mark.parametrize("repair", ["begin", "drop"])
def test_every_count_equals_the_official_scorers(repair, nerblend, mirror):
    systems = [f"{path.name}={path}" for path in sorted(mirror.glob("jnlpba-systems/*"))]
    subsets = [f"--subset={path}" for path in sorted(mirror.glob("jnlpba/subsets/*.lst"))]
    gold = mirror / "jnlpba/Genia4EReval2.iob2"
    result = nerblend("score", gold, *systems, *subsets, "--repair", repair, "--format", "tsv")
    ours = {(row["system"], row["type"], row["subset"]): row for row in table(result.out)}
    official = [row for path in EXPECTED.glob("jnlpba_*.tsv") for row in table(path.read_text())]
    official = [row for row in official if row.pop("repair") == repair]
    assert len(official) >= 48
    for row in official:
        found = ours[row.pop("file"), row.pop("type", "all"), row.pop("subset", "all")]
        assert float(found["f"]) == pytest.approx(float(row.pop("exact_f")), abs=0.0051)
        assert {name: found[name] for name in row} == row


def test_formats_agree(nerblend, files):
    rows = json.loads(nerblend("score", *files, "--format", "json").out)
    assert " ".join(rows[0]) == "system type gold found exact left right precision recall f"
    assert list(rows[-1].values()) == pytest.approx(
        ["a", "all", 7, 9, 5, 6, 6, 500 / 9, 500 / 7, 62.5]
    )
    last = nerblend("score", *files, "--match", "left").out.splitlines()[-1]
    assert " ".join(last.split()) == "a all 7 9 5 6 6 66.67 85.71 75.00"


def test_types_and_subsets(nerblend, files, tmp_path):
    result = nerblend("score", *files, "--format", "tsv", "--types", "CELL,dog")
    assert counts(result) == {"CELL": COUNTS["cell"], "all": COUNTS["cell"]}
    assert 'no entity has the type "dog"' in result.err

    unmarked = save(tmp_path / "unmarked", conll(GOLD, marker=""))
    ids = save(tmp_path / "late.lst", "102\r\n999\r\n")
    result = nerblend("score", unmarked, files[1], "--format", "tsv", "--subset", ids)
    assert counts(result)["all"] == [4, 5, 3, 3, 4]
    assert "name no document: 1" in result.err
    assert "names no document" in nerblend("score", *files, "--subset", save(ids, "9")).err


def test_a_type_is_never_a_formula(nerblend, tmp_path):
    path = save(tmp_path / "a", "x B-=1+1\n")
    assert "\t'=1+1\t" in nerblend("score", path, path, "--format", "tsv").out


def test_a_pipe_works_and_no_heavy_library_loads(files):
    command = [sys.executable, "-X", "importtime", "-m", "nerblend", "score", files[0], "-"]
    done = subprocess.run(command, input=files[1].read_bytes(), capture_output=True, check=True)
    assert done.stdout.split()[-10:-3] == b"stdin all 7 9 5 6 6".split()
    loaded = {line.split()[-1] for line in done.stderr.decode().splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"pandas", "scipy", "numba", "matplotlib", "rich"}


def test_the_example_in_the_manual_runs(nerblend, monkeypatch):
    monkeypatch.chdir(EXPECTED.parents[1])
    command = Path("docs/scoring.md").read_text().split("```sh\n")[1].splitlines()[0]
    assert nerblend(*command.split()[1:]).out.splitlines()[-1].split()[:2] == ["alder", "all"]
