import gzip
from pathlib import Path

import pytest

from nerblend import score

STORED = Path(__file__).parent / "0b01fd4"
SAMPLE = Path(__file__).parents[2] / "resources/sample"
SYSTEMS = [SAMPLE / f"systems/{name}.iob2" for name in ("alder", "birch", "cedar")]


def names(folder):
    return sorted(path.name.partition(".")[0] for path in (STORED / folder).glob("*.model.gz"))


def labels(text):
    return [line.split("\t")[-1] for line in text.splitlines()]


def stored_labels(folder, name):
    return labels(gzip.decompress((STORED / folder / f"{name}.iob2.gz").read_bytes()).decode())


@pytest.mark.parametrize("name", names("taggers"))
def test_a_tagger_gives_the_labels_that_it_gave(nerblend, name):
    text = SAMPLE / ("human/gold.PubTator" if name == "bootstrap" else "jnlpba/test.iob2")
    result = nerblend("tag", STORED / f"taggers/{name}.model.gz", text)
    assert labels(result.out) == stored_labels("taggers", name), result.err


@pytest.mark.parametrize("name", [n for n in names("combiners") if not n.startswith("span")])
def test_a_combiner_gives_the_labels_that_it_gave(nerblend, name):
    result = nerblend("combine", *SYSTEMS, "--model", STORED / f"combiners/{name}.model.gz")
    assert labels(result.out) == stored_labels("combiners", name), result.err


@pytest.mark.parametrize("name", [n for n in names("combiners") if n.startswith("span")])
def test_span_scores_within_a_point_of_what_it_did(nerblend, tmp_path, name):
    model, now = STORED / f"combiners/{name}.model.gz", tmp_path / "now.iob2"
    assert nerblend("combine", *SYSTEMS, "--model", model, "-o", now).code == 0
    outputs = {"then": STORED / f"combiners/{name}.iob2.gz", "now": now}
    then, now = score(SAMPLE / "jnlpba/test.iob2", outputs).query("type == 'all'")["f"]
    assert now == pytest.approx(then, abs=1)
