from pathlib import Path

import pandas as pd
import pytest

import nerblend as api
from nerblend import InputError
from nerblend.combiners import registry as combiners
from nerblend.taggers import trained

SAMPLE = Path(__file__).parents[1] / "resources/sample"
TRAIN, TEST, DEVELOPMENT = (SAMPLE / f"jnlpba/{n}.iob2" for n in ("train", "test", "labelled"))
GENES = SAMPLE / "human/gold.PubTator"
COLUMNS = ["document", "start", "end", "text", "type", "confidence"]
TEXT = "🧬  IL-2 activates\r\nT cells."


@pytest.fixture(scope="module")
def model():
    return api.train(TRAIN, "crf-basic")


def total(gold, found):
    return api.score(gold, found).set_index("type").loc["all", ["gold", "found", "exact"]].tolist()


def test_the_command_and_the_function_train_the_same_default_model(nerblend, tmp_path):
    assert nerblend("train", DEVELOPMENT, TRAIN, "-o", tmp_path / "one").code == 0
    model = api.train([DEVELOPMENT, str(TRAIN)])
    model.save(str(tmp_path / "two"))
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()
    assert "crf-document" in repr(model)
    assert api.load(tmp_path / "one").tag(TEXT).equals(model.tag(TEXT))


def test_an_engine_alone_still_chooses_the_single_crf():
    assert "crf-basic" in repr(api.train(DEVELOPMENT, engine="crfsuite"))


def test_corpora_of_other_formats_and_spellings_are_learnt_as_one(tmp_path):
    (tmp_path / "a.iob2").write_text("BRCA1 B-Gene\nbinds O\n")
    (tmp_path / "b.jsonl").write_text('{"text": "p53 acts", "spans": [[0, 3, "GENE"]]}')
    frame = pd.DataFrame({"sentence": 0, "token": ["Myc", "too"], "tag": ["B-X", "O"]})
    corpora = [tmp_path / "a.iob2", tmp_path / "b.jsonl", frame]
    found = api.train(corpora, "dictionary", map={"X": "Gene"}).tag("p53, Myc and BRCA1")
    assert found[["text", "type"]].values.tolist() == [[n, "Gene"] for n in ("p53", "Myc", "BRCA1")]


@pytest.mark.parametrize(
    ("texts", "key"),
    [
        (TEXT, 0),
        (["", " ", TEXT], 2),
        (iter(["", TEXT]), 1),
        ({"blank": "", "PMC7": TEXT}, "PMC7"),
        (pd.Series(["", TEXT], [10, 20]), 20),
    ],
)
def test_a_row_points_into_the_text_that_was_given(model, texts, key):
    found = model.tag(texts)
    assert list(found.columns) == COLUMNS
    assert list(found["text"]) == ["IL-2", "T cells"]
    assert list(found["text"]) == [TEXT[a:b] for a, b in found[["start", "end"]].values]
    assert set(found["document"]) == {key}


@pytest.mark.parametrize("texts", [[], "", ["of the"]])
def test_no_entities_give_an_empty_frame_with_the_same_columns(model, texts):
    found = model.tag(texts)
    assert (len(found), list(found.columns)) == (0, COLUMNS)


@pytest.mark.parametrize(
    "texts", [None, b"IL-2", ["a", None], [["IL-2"]], "\ud800", pd.DataFrame()]
)
def test_what_is_not_text_is_refused(model, texts):
    with pytest.raises(InputError, match=r"^texts: "):
        model.tag(texts)


@pytest.mark.parametrize("gold", [TEST, GENES])
def test_a_frame_of_entities_scores_as_the_commands_file_does(nerblend, model, tmp_path, gold):
    model.save(tmp_path / "m")
    assert nerblend("tag", tmp_path / "m", gold, "-o", tmp_path / "found.jsonl").code == 0
    frame = model.tag(gold)
    assert total(gold, frame) == total(gold, tmp_path / "found.jsonl")
    assert total(gold, frame)[1] == len(frame) > 0
    assert len({*total(gold, api.read(gold, rows="entities"))}) == 1
    with pytest.raises(InputError, match=r"system:1: "):
        api.score(gold, frame.assign(start=frame["start"] + 1))


def test_reading_entities_keeps_nested_ones(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text('{"id": "d", "text": "antiCD3 Ab", "spans": [[4, 7, "G"], [0, 10, "P"]]}')
    assert api.read(path, rows="entities").values.tolist() == [
        ["d", 0, 10, "antiCD3 Ab", "P"],
        ["d", 4, 7, "CD3", "G"],
    ]


def test_combining_gives_the_same_entities_in_either_kind_of_frame():
    systems = [SAMPLE / f"systems/{name}.iob2" for name in ("alder", "birch", "cedar")]
    entities = api.combine(systems, rows="entities")
    assert list(entities.columns) == COLUMNS
    assert total(TEST, entities) == total(TEST, api.combine(systems))


@pytest.mark.parametrize("method", ["span", "majority", "crf-iob2"])
def test_a_blend_is_its_combiner_on_its_taggers_outputs(nerblend, model, tmp_path, method):
    models = {"crf": model, **{name: api.train(TRAIN, name) for name in ("hmm", "dictionary")}}
    blend = api.blend(models, DEVELOPMENT, method=method)
    for name, each in models.items():
        each.save(tmp_path / name)
        nerblend("tag", tmp_path / name, TEST, "-o", tmp_path / f"{name}.iob2")
    combiners.save(tmp_path / "combiner", blend.core.combiner)
    outputs = [tmp_path / f"{name}.iob2" for name in models]
    expected = nerblend("combine", *outputs, "--model", tmp_path / "combiner").out
    parts = [f"{name}={tmp_path / name}" for name in models]
    assert nerblend("step", "blend", tmp_path / "combiner", *parts, "-o", tmp_path / "b").code == 0
    assert "B-protein" in expected
    assert nerblend("tag", tmp_path / "b", TEST).out == expected
    blend.save(tmp_path / "c")
    assert (tmp_path / "b").read_bytes() == (tmp_path / "c").read_bytes()
    assert "IL-2" in set(api.load(tmp_path / "c").tag(TEXT)["text"])


def test_a_tagger_that_needs_a_parse_says_how_to_get_one(monkeypatch):
    monkeypatch.setattr(trained, "DEFAULT_PARSER", "not_installed")
    with pytest.raises(InputError, match="python -m spacy download not_installed"):
        api.train(DEVELOPMENT, "crf1")


def test_a_model_is_parsed_for_only_by_a_parser_that_the_user_names(nerblend, mirror, tmp_path):
    parser, path = mirror / "models/en_core_web_sm-3.8.0", tmp_path / "m"
    assert nerblend("train", DEVELOPMENT, "--tagger=crf1", "--parser", parser, "-o", path).code == 0
    assert f"--parser {parser}" in nerblend("tag", path, DEVELOPMENT).err
    gold, _, exact = total(DEVELOPMENT, api.load(path).tag(DEVELOPMENT, parser=parser))
    assert exact > 0.9 * gold
