import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

import nerblend as package
from nerblend.formats.tables import read_table

TEXT = "We saw IL-2 receptor alpha there. Then =p53 bound NF-kappa B."


def write(path, *mentions):
    spans = [
        {"start": TEXT.index(text), "end": TEXT.index(text) + len(text), "label": label}
        for text, label in mentions
    ]
    records = [{"id": "first", "text": "Nothing here.", "spans": []}]
    records.append({"id": "007", "text": TEXT, "spans": spans})
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def files(tmp_path):
    return [
        write(tmp_path / "gold.jsonl", ("IL-2 receptor", "Gene"), ("NF-kappa B", "Gene")),
        write(tmp_path / "a.jsonl", ("IL-2", "Gene"), ("=p53", "Gene"), ("NF-kappa B", "Gene")),
        write(tmp_path / "b.jsonl", ("IL-2 receptor", "Gene"), ("=p53", "Gene")),
    ]


def test_errors_that_all_share_come_first_with_their_place_and_context(nerblend, files, tmp_path):
    assert nerblend("errors", *files, "-o", tmp_path / "errors.tsv").code == 0
    assert "\t'=p53\t" in (tmp_path / "errors.tsv").read_text()
    rows = read_table(tmp_path / "errors.tsv", ["document", "other_text"])
    assert rows[["text", "error", "kind", "systems", "other_text"]].to_numpy().tolist() == [
        ["=p53", "wrong", "spurious", "a, b", ""],
        ["IL-2", "wrong", "boundary", "a", "IL-2 receptor"],
        ["IL-2 receptor", "missed", "boundary", "a", "IL-2"],
        ["NF-kappa B", "missed", "missed", "b", ""],
    ]
    assert set(rows["document"]) == {"007"}
    assert [TEXT[a:b] for a, b in rows[["start", "end"]].to_numpy()] == rows["text"].tolist()
    assert rows.loc[1, ["before", "after"]].tolist() == ["We saw", "receptor alpha there."]


def test_a_perfect_system_gives_a_header_alone(nerblend, files):
    assert nerblend("errors", files[0], f"same={files[0]}").out.count("\n") == 1


def test_an_input_is_not_overwritten(nerblend, files):
    assert "also an input" in nerblend("errors", *files, "-o", files[1]).err


TAGS = st.lists(st.sampled_from(["O", "B-A", "I-A", "B-B"]), min_size=8, max_size=8)


@given(TAGS, TAGS, TAGS)
def test_each_system_has_the_errors_that_seqeval_finds(gold, a, b):
    gold, a, b = (["B-A", "B-B", *tags] for tags in (gold, a, b))
    rows = package.list_errors([gold], {"a": [a], "b": [b]})
    right, found = set(get_entities(gold)), [set(get_entities(tags)) for tags in (a, b)]
    assert len(rows) == len((right ^ found[0]) | (right ^ found[1]))
    for name, entities in zip("ab", found, strict=True):
        own = rows["error"][[name in systems for systems in rows["systems"]]].tolist()
        assert own.count("wrong") == len(entities - right)
        assert own.count("missed") == len(right - entities)
    assert rows["count"].is_monotonic_decreasing
