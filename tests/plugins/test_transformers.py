"""Real models from the Hugging Face hub."""

import json
from pathlib import Path

import pytest

import nerblend as api
from nerblend import archive

pytestmark = pytest.mark.models

SAMPLE = Path(__file__).parents[2] / "resources/sample/jnlpba"
TAGGER = {"kind": "transformers", "threads": 1, "model": "dslim/bert-base-NER"}
ENCODER = {"kind": "transformers", "threads": 1, "model": "sentence-transformers/all-MiniLM-L6-v2"}
FINE_TUNED = ENCODER | {"fine_tune": True, "window": 48, "epochs": 8, "learning_rate": 5e-4}
TEXT = "Zoë  Wójcik of the Karolinska Institute 🧬 met [SEP] Angela Merkel in New York."


@pytest.fixture(scope="module")
def as_it_is():
    return api.train(tagger=TAGGER | {"window": 64})


@pytest.fixture(scope="module")
def fine_tuned(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model"
    model = api.train(SAMPLE / "train.iob2", FINE_TUNED)
    model.save(path)
    return model, path


def test_a_model_as_it_is_agrees_with_the_librarys_own_pipeline(as_it_is):
    from transformers import pipeline

    text = TEXT.replace("[SEP] ", "")
    theirs = pipeline("ner", TAGGER["model"], aggregation_strategy="first")(text)
    ours = as_it_is.tag(text)
    assert len(theirs) >= 4
    assert ours[["start", "end", "type"]].values.tolist() == [
        [each["start"], each["end"], each["entity_group"]] for each in theirs
    ]
    assert ours["confidence"].between(0.2, 1).all()


def test_a_long_document_is_tagged_to_its_end_with_no_name_cut_by_a_window(as_it_is):
    sentence = "Last year Angela Merkel flew to New York for a meeting. "
    assert list(as_it_is.tag(sentence * 50)["text"]) == ["Angela Merkel", "New York"] * 50
    assert "Angela Merkel" in set(as_it_is.tag([TEXT, "\u200b", ""])["text"])


def test_fine_tuning_learns_and_the_saved_model_is_the_same(nerblend, fine_tuned, tmp_path):
    model, path = fine_tuned
    assert api.load(path).tag(SAMPLE / "test.iob2").equals(model.tag(SAMPLE / "test.iob2"))
    assert nerblend("tag", path, SAMPLE / "train.iob2", "-o", tmp_path / "found.iob2").code == 0
    scores = api.score(SAMPLE / "train.iob2", tmp_path / "found.iob2").set_index("type")
    assert scores.loc["all", "f"] > 60


def test_an_encoder_that_was_never_trained_to_tag_is_refused():
    with pytest.raises(api.InputError, match="set `fine_tune: true`"):
        api.train(tagger=ENCODER).tag(TEXT)


def changed(path, new, **config):
    with archive.opened(path, "tagger") as state:
        state.values["tagger"]["network"]["config"] |= config
    archive.save(new, "tagger", state)
    return new


@pytest.mark.parametrize(
    "config",
    [
        {"hidden_size": 12 << 20},
        {"num_hidden_layers": 10**9},
        {"num_labels": 10**9},
        {"model_type": "x"},
    ],
)
def test_a_saved_architecture_must_fit_the_saved_weights(fine_tuned, tmp_path, config):
    with pytest.raises(api.InputError, match="damaged"):
        api.load(changed(fine_tuned[1], tmp_path / "m", **config))


def test_no_code_that_a_model_names_is_run(fine_tuned, tmp_path):
    import transformers

    folder = tmp_path / "folder"
    network = fine_tuned[0].core.tagger.network
    network.model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(ENCODER["model"]).save_pretrained(folder)
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    code = {
        "auto_map": dict.fromkeys(["AutoConfig", "AutoModelForTokenClassification"], "own.Own"),
        "_attn_implementation_internal": str(folder),
        "attn_implementation": str(folder),
    }
    config = json.loads((folder / "config.json").read_text()) | code
    (folder / "config.json").write_text(json.dumps(config))
    expected = fine_tuned[0].tag("IL-2 activates T cells.")
    tagger = ENCODER | {"model": str(folder)}
    for model in (
        api.train(tagger=tagger),
        api.load(changed(fine_tuned[1], tmp_path / "m", **code)),
    ):
        assert model.tag("IL-2 activates T cells.").equals(expected)
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "own"}))
    with pytest.raises(api.InputError, match="no model's own code is run"):
        api.train(tagger=tagger).tag(TEXT)
    assert not (tmp_path / "ran").exists()
