from pathlib import Path

import pytest

import nerblend as api

TEXTS = ["The IL-2 receptor  binds IL-2.", "", "Nothing."]
PATTERNS = [{"label": "GENE", "pattern": "IL-2"}, {"label": "COMPLEX", "pattern": "IL-2 receptor"}]


def saved(folder, *components):
    import spacy

    pipeline = spacy.blank("en")
    for name in components:
        pipeline.add_pipe(name).add_patterns(PATTERNS)
    pipeline.to_disk(folder)
    return {"kind": "spacy", "model": str(folder)}


def test_entities_or_nested_spans_come_from_a_saved_pipeline(tmp_path):
    tagger = saved(tmp_path, "entity_ruler", "span_ruler")
    assert list(api.train(tagger=tagger).tag(TEXTS)["text"]) == ["IL-2 receptor", "IL-2"]
    nested = api.train(tagger=tagger | {"spans": "ruler", "map": {"GENE": "Gene"}}).tag(TEXTS)
    assert nested[["start", "end", "type"]].values.tolist() == [
        [4, 8, "Gene"],
        [4, 17, "COMPLEX"],
        [25, 29, "Gene"],
    ]


def test_a_model_file_does_not_name_the_pipeline(tmp_path):
    config = {"taggers": {"rules": saved(tmp_path / "a-pipeline", "entity_ruler")}}
    api.load("rules", config=config).save(tmp_path / "m")
    assert b"a-pipeline" not in (tmp_path / "m").read_bytes()
    with pytest.raises(api.InputError, match="never says what code to run"):
        api.load(tmp_path / "m")
    assert len(api.load(tmp_path / "m", config=config).tag(TEXTS)) == 2


@pytest.mark.parametrize(
    ("components", "changes", "cause"),
    [
        ([], {}, "no part of this pipeline sets doc.ents"),
        (["span_ruler"], {}, "name a key of doc.spans"),
        (["span_ruler"], {"spans": "sc"}, r"it has \['ruler'\]"),
        ([], {"model": "no_such_pipeline"}, "no_such_pipeline: there is no such file"),
        ([], {"model": str(Path(__file__).parent)}, "not a spaCy pipeline"),
    ],
)
def test_a_pipeline_that_cannot_give_entities_is_refused(tmp_path, components, changes, cause):
    with pytest.raises(api.InputError, match=cause):
        api.train(tagger=saved(tmp_path, *components) | changes).tag(TEXTS)


@pytest.mark.models
def test_a_trained_pipeline_gives_what_it_gives_in_spacy(mirror):
    import spacy

    folder, text = mirror / "models/en_core_web_sm-3.8.0", "Pfizer ran 3 trials in Boston in 1999."
    found = api.train(tagger={"kind": "spacy", "model": str(folder)}).tag(text)
    expected = [[e.start_char, e.end_char, e.label_] for e in spacy.load(folder)(text).ents]
    assert expected
    assert found[["start", "end", "type"]].values.tolist() == expected
