"""`nerblend score` compares sets of (document, start, end, type)."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nerblend import read, score
from nerblend.formats.read import read_documents
from nerblend.formats.write import write_documents
from tests.formats.small import counts, save

TESTS = Path(__file__).parents[1]
WORDS = st.sampled_from(["IL-2R", "hTERT", "of", "(", ".", "Straße", "α", "蓝河大学", "🙂", "The"])


@pytest.mark.parametrize(
    ("case", "gold", "found", "expected"),
    [
        ("mid-token", "gold.PubTator", "pred.PubTator", [2, 2, 0]),
        ("chinese", "gold.jsonl", "pred.jsonl", [3, 2, 0]),
        ("nested", "gold.jsonl", "pred.jsonl", [2, 1, 1]),
        ("reordered", "gold.jsonl", "pred.jsonl", [3, 3, 3]),
        ("other-type-names", "gold.jsonl", "pred.jsonl::map=ORGANISM=Species", [2, 2, 2]),
        ("normalised-quotes", "gold.pubtator", "pred.pubtator", [3, 3, 3]),
    ],
)
def test_cases(case, gold, found, expected, nerblend):
    paths = [TESTS / "cases" / case / name for name in (gold, found)]
    assert counts(nerblend("score", *paths, "--format", "tsv"))["all"][:3] == expected
    frames = [read(path) for path in paths]
    for pair in (paths, frames, (paths[0], frames[1]), (frames[0], paths[1])):
        assert score(*pair).iloc[-1, 2:5].tolist() == expected


def test_a_frame_whose_tags_were_edited_is_scored_by_its_tags():
    gold = TESTS / "cases/nested/gold.jsonl"
    assert score(gold, read(gold).assign(tag="O")).iloc[-1, 2:5].tolist() == [2, 0, 0]
    assert score(gold, read(gold).copy(), types=["protein"]).iloc[-1, 2:5].tolist() == [1, 1, 1]


def test_a_file_with_both_sets_of_labels_is_scored_alone(nerblend):
    path = TESTS / "cases/two-label-columns/test.tsv"
    assert counts(nerblend("score", path, "--format", "tsv"))["all"][:3] == [4, 4, 2]
    assert score(path).iloc[-1, :5].tolist() == ["test", "all", 4, 4, 2]


@pytest.mark.parametrize(
    "name", ["labels-by-line/gold.tsv", "nested/gold.jsonl", "mid-token/gold.PubTator"]
)
def test_a_file_with_one_set_of_labels_is_not(name, nerblend):
    result = nerblend("score", TESTS / "cases" / name)
    assert (result.code, result.out) == (1, "")
    assert "predict" in result.err


def test_the_official_counts_of_bc2gm(nerblend, mirror):
    files = mirror / "bc2gm/test/GENE.eval", mirror / "bc2gm-systems/gimli.eval"
    alternatives = mirror / "bc2gm/test/ALTGENE.eval"
    assert counts(nerblend("score", *files, "--format", "tsv"))["all"][:3] == [6331, 5830, 4677]
    result = nerblend("score", *files, "--format", "tsv", "--alternatives", alternatives)
    gold, found, right = counts(result)["all"][:3]
    assert (right, found - right, gold - right) == (5381, 582, 950)
    assert score(*files, alternatives=alternatives).iloc[-1, 2:5].tolist() == [gold, found, right]


def as_jsonl(path, documents):
    records = (
        {"id": name, "text": text, "spans": sorted(spans)} for name, text, spans in documents
    )
    return save(path / "a.jsonl", "\n".join(map(json.dumps, records)))


def as_pubtator(path, documents):
    lines = []
    for name, text, spans in documents:
        lines += [f"{name}|t|{text}", f"{name}|a|"]
        lines += [f"{name}\t{a}\t{b}\t{text[a:b]}\t{kind}" for a, b, kind in sorted(spans)]
    return save(path / "a.pubtator", "\n".join(lines))


def as_brat(path, documents):
    for name, text, spans in documents:
        rows = (f"T{i}\t{k} {a} {b}\t{text[a:b]}\n" for i, (a, b, k) in enumerate(sorted(spans), 1))
        save(path / f"{name}.txt", text)
        save(path / f"{name}.ann", "".join(rows))
    return path


def as_bioc(path, documents):
    content = ""
    for name, text, spans in documents:
        content += f"<document><id>{name}</id><passage><offset>0</offset><text>{text}</text>"
        for a, b, kind in sorted(spans):
            content += f'<annotation><infon key="type">{kind}</infon><text>{text[a:b]}</text>'
            content += f'<location offset="{a}" length="{b - a}"/></annotation>'
        content += "</passage></document>"
    return save(path / "a.xml", f"<collection>{content}</collection>")


def as_columns(path, documents):
    """A token for each character."""
    content = ""
    for name, text, spans in documents:
        tags = {i: f"{'BI'[i > a]}-{kind}" for a, b, kind in spans for i in range(a, b)}
        content += f"-DOCSTART-\t{name}\tO\n\n"
        content += "".join(f"{c}\t{tags.get(i, 'O')}\n" for i, c in enumerate(text) if c != " ")
    return save(path / "a.iob2", content)


@st.composite
def labelling(draw, text, write, known=()):
    """Mentions that the format can hold, some of them among the `known` ones."""
    solid = st.sampled_from([i for i, character in enumerate(text) if character != " "])
    new = st.builds(
        lambda a, b, k: (min(a, b), max(a, b) + 1, k), solid, solid, st.sampled_from("XY")
    )
    spans = set()
    for span in draw(st.lists(st.sampled_from(sorted(known)) | new if known else new, max_size=6)):
        if write is not as_columns or all(span[1] <= a or b <= span[0] for a, b, _ in spans):
            spans.add(span)
    return spans


WRITERS = st.sampled_from([as_jsonl, as_pubtator, as_brat, as_bioc, as_columns])


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(WRITERS, WRITERS, st.data())
def test_any_two_formats_score_as_sets(nerblend, tmp_path_factory, write_gold, write_found, data):
    some = data.draw(
        st.lists(st.lists(WORDS, min_size=1, max_size=6).map(" ".join), min_size=1, max_size=2)
    )
    texts = data.draw(st.lists(st.sampled_from(some), min_size=1, max_size=4))  # texts repeat
    gold = [(f"d{i}", text, data.draw(labelling(text, write_gold))) for i, text in enumerate(texts)]
    found = [(name, text, data.draw(labelling(text, write_found, s))) for name, text, s in gold]
    paths = (
        write_gold(tmp_path_factory.mktemp("gold"), gold),
        write_found(tmp_path_factory.mktemp("found"), data.draw(st.permutations(found))),
    )
    wanted, given_ = ({(d[0], *span) for d in side for span in d[2]} for side in (gold, found))
    result = nerblend("score", *paths, "--format", "tsv")
    assert counts(result)["all"][:3] == [len(wanted), len(given_), len(wanted & given_)]


REAL = {
    "bc5cdr": ("bc5cdr/CDR_TestSet.PubTator.txt", ()),
    "tmvar3": ("tmvar3/goldstandard.txt", ("--map", "organism=Species", "--types", "Gene,Species")),
}
OWN_OPTIONS = {"biobert-chem": "::map=MISC=Chemical", "biobert-disease": "::map=MISC=Disease"}


@pytest.mark.parametrize("corpus", REAL)
def test_real_outputs_as_they_are(corpus, nerblend, mirror):
    gold, options = REAL[corpus]
    paths = sorted(mirror.glob(f"{corpus}-systems/*"))
    systems = (f"{path}{OWN_OPTIONS.get(path.stem, '')}" for path in paths)
    result = nerblend("score", mirror / gold, *systems, *options, "--format", "tsv")
    table = (TESTS / "expected/offset_scores.tsv").read_text().splitlines()

    def rows(lines):
        keys = ("system", "type", "gold", "found", "exact")
        records = csv.DictReader(lines, delimiter="\t")
        return {tuple(map(r.get, keys)) for r in records if r.get("corpus", corpus) == corpus}

    assert rows(result.out.splitlines()) == rows(table)


def test_mentions_that_all_end_one_character_short_score_nothing(nerblend, mirror, tmp_path):
    gold = mirror / "biored/Test.PubTator"
    documents = [
        replace(
            d, mentions=tuple(replace(m, end=m.end - 1) for m in d.mentions if m.end > m.start + 1)
        )
        for d in read_documents(gold)
    ]
    write_documents(tmp_path / "short.pubtator", documents)
    result = nerblend("score", gold, tmp_path / "short.pubtator", "--format", "tsv")
    wanted, found, exact, left, _ = counts(result)["all"]
    assert (wanted, exact, left) == (3535, 0, found)
    assert found > 3500
