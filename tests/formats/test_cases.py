"""The files in tests/cases, which are invented, in layouts that public tools and corpora use."""

from pathlib import Path

import pandas as pd
import pytest

import nerblend as api
from nerblend.formats.read import read_documents
from tests.formats.small import counts, entities

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def run(nerblend, monkeypatch):
    def in_folder(case, command, *more):
        monkeypatch.chdir(CASES / case)
        return nerblend(*command.split(), *more)

    return in_folder


@pytest.mark.parametrize(
    ("case", "arguments", "expected"),
    [
        ("two-label-columns", "test.tsv::label-column=2 test.tsv", [4, 4, 2]),
        ("two-label-keys", "gold.iob2 both.jsonl", [2, 1, 0]),
        ("two-label-keys", "both.jsonl both.jsonl", [2, 1, 0]),
        ("only-inside-tags", "gold.tsv pred.tsv --repair drop", [4, 0, 0]),
        ("only-inside-tags", "gold.tsv pred.tsv::scheme=io --repair drop", [4, 4, 4]),
        ("prefixed-spans", "gold.jsonl pred.jsonl", [2, 2, 2]),
        ("mentions-only", "gold.pubtator pred.txt", [3, 3, 3]),
        ("labels-by-line", "gold.tsv predictions.txt", [4, 4, 3]),
        ("label-first", "gold.bio pred.tsv", [4, 4, 4]),
    ],
)
def test_score(case, arguments, expected, run):
    assert counts(run(case, f"score {arguments} --format tsv"))["all"][:3] == expected


@pytest.mark.parametrize(
    ("case", "command", "columns"),
    [
        ("two-label-columns", "score test.tsv test.tsv", "test.tsv:1: columns 2 and 3"),
        ("two-layers", "convert dev.tsv", "dev.tsv:2: columns 3 and 4"),
    ],
)
def test_two_unnamed_columns_are_refused(case, command, columns, run):
    result = run(case, command)
    assert (result.code, result.out) == (1, "")
    assert result.err.startswith(f"{columns} both hold labels. Choose one with --label-column")


@pytest.mark.parametrize(
    ("case", "arguments", "expected"),
    [
        ("two-layers", "dev.tsv --label-column 3", ["Werft Marnau/ORG", "Zorbien/LOC"]),
        ("middle-tags", "test.bmes", ["蓝 河 厂/ORG", "雾 港/LOC"]),
        ("underscore", "underscore.tsv", ["Quill Works/ORG", "Marn/LOC"]),
        ("blank-token", "tweets.conll", ["Marn/LOC"]),
        ("label-studio", "min.json", ["Quill Works/ORG"]),
        ("label-studio", "full.json", ["Quill Works/ORG"]),
        ("a1", "docs", ["ZRB 1/Protein", "QLX 2/Protein"]),
        ("bioc-json", "in.json", ["ZRB 1/Gene"]),
        ("odd-token", "in.jsonl", ["p53/gene", "# 3/ref"]),
    ],
)
def test_convert(case, arguments, expected, run, tmp_path):
    result = run(case, f"convert {arguments} -o", tmp_path / "out")
    squeezed = [
        [name.replace(" ", "") for name in each] for each in (entities(tmp_path / "out"), expected)
    ]
    assert squeezed[0] == squeezed[1]
    assert ("tweets.conll:3: blank tokens, kept: 1" in result.err) == (case == "blank-token")


def test_an_odd_token_survives_a_round_trip(run, tmp_path):
    run("odd-token", "convert in.jsonl -o", tmp_path / "out")
    assert (
        '"tokens":["p53","# 3","binds"]'
        in run("odd-token", "convert --to jsonl", tmp_path / "out").out
    )


def test_concept_ids_are_kept(run):
    lines = run("concept-ids", "convert in.xml --to pubtator").out.splitlines()
    assert [line.split("\t")[-1] for line in lines if "\t" in line] == ["D900001", "D900002"]


@pytest.mark.parametrize(
    ("name", "ids", "last_words"),
    [
        ("sentence.txt", ["sentence"], "represses E-cadherin."),
        ("abstracts.csv", ["1", "2"], "after a while."),
    ],
)
def test_all_of_a_text_is_tagged(name, ids, last_words, run, tmp_path):
    model = CASES.parent / "released/0b01fd4/taggers/dictionary.model.gz"
    assert run("plain-text", "tag", model, name, "-o", tmp_path / "out.jsonl").code == 0
    documents = read_documents(tmp_path / "out.jsonl")
    assert [document.id for document in documents] == ids
    assert documents[-1].text.rstrip().endswith(last_words)


def test_blank_sentence_cells_in_a_frame_repeat_the_one_above():
    path = CASES / "blank-sentence-cells/data.csv"
    frame = pd.read_csv(path).set_axis(["sentence", "token", "tag"], axis=1)
    for pair in ((frame, frame), (path, frame), (frame, path)):
        assert api.score(*pair).iloc[-1][["gold", "found", "exact"]].tolist() == [2, 2, 2]
