import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
import yaml
from scipy.special import log_softmax

from nerblend.bundle import ROOT
from nerblend.corpus import Column, Corpus, Spans, Syntax
from nerblend.errors import InputError
from nerblend.evaluation.scores import f_score
from nerblend.formats.read import read
from nerblend.taggers import registry

NAMES = list(yaml.safe_load((ROOT / "config/taggers.yaml").read_text())["taggers"])
TRAIN, TEST = (ROOT / f"resources/sample/jnlpba/{name}.iob2" for name in ("train", "test"))


def flat_parse(corpus):
    same = Column.of(["X"] * len(corpus))
    return replace(corpus, syntax=Syntax(corpus.words, same, same, np.zeros(len(corpus), int)))


def fitted(name, **changes):
    train = read(TRAIN)
    tagger = registry.create(registry.configured(name) | changes)
    return tagger.fit(flat_parse(train.corpus), train.spans)


@pytest.mark.parametrize("name", NAMES)
def test_every_tagger_learns_and_survives_saving(name, tmp_path):
    tagger, test = fitted(name), read(TEST)
    corpus = flat_parse(test.corpus)
    found = tagger.predict(corpus)
    assert f_score(test.spans, found) > 35
    assert (found.start[1:] >= found.end[:-1]).all()
    assert (corpus.sentence_of[found.start] == corpus.sentence_of[found.end - 1]).all()
    registry.save(tmp_path / "model", tagger)
    assert registry.load(tmp_path / "model").predict(corpus).triples() == found.triples()
    assert not len(tagger.predict(flat_parse(Corpus.of([]))))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("entities", [[], [(0, 1, "x")]])
def test_a_corpus_with_a_single_label(name, entities):
    corpus = flat_parse(Corpus.of([[["a"]] * 4]))
    spans = Spans.of((start + i, end + i, kind) for i in range(4) for start, end, kind in entities)
    tagger = registry.create(registry.configured(name)).fit(corpus, spans)
    assert tagger.predict(corpus).triples() == spans.triples()


@pytest.mark.parametrize("changes", [{}, {"scheme": "bioew", "all_labels": True, "min_count": 3}])
def test_both_engines_reach_the_same_optimum(changes):
    ours, theirs = (
        fitted("crf-basic", engine=engine, tolerance=1e-9, **changes).model
        for engine in ("native", "crfsuite")
    )
    assert np.abs(theirs.weights).max() > 1
    np.testing.assert_allclose(ours.weights, theirs.weights, atol=5e-3)
    np.testing.assert_allclose(ours.transitions, theirs.transitions, atol=5e-3)


def test_the_memm_finds_the_best_product_of_local_probabilities():
    tagger = fitted("memm")
    model, legal = tagger.model, tagger.model.scheme.legal
    for words in read(TEST).corpus.sentences()[:10]:
        corpus = Corpus.of([[words[:3]]])
        scores = model.scores(corpus)
        joint = scores.table[scores.index].sum(axis=1)[:, None] + model.transitions
        local = log_softmax(np.where(np.vstack([legal, legal[0]]), joint, -np.inf), axis=2)
        paths = np.array(list(itertools.product(range(len(legal)), repeat=3)))
        totals = local[0, -1, paths[:, 0]] + sum(
            local[t, paths[:, t - 1], paths[:, t]] for t in (1, 2)
        )
        assert (model.scheme.encode(tagger.predict(corpus), 3) == paths[totals.argmax()]).all()


def test_train_then_tag_plain_text(nerblend, tmp_path):
    (tmp_path / "mine.yaml").write_text("taggers: {crf-basic: {c2: 0.1, min_count: null}}")
    (tmp_path / "in.txt").write_text(text := "Here  NF-kappa B binds in T cells.\n")
    assert (
        nerblend(
            "train",
            TRAIN,
            "--tagger=crf-basic",
            "--config",
            tmp_path / "mine.yaml",
            "-o",
            tmp_path / "m",
        ).code
        == 0
    )
    assert registry.load(tmp_path / "m").settings.c2 == 0.1
    assert (
        nerblend("tag", tmp_path / "m", tmp_path / "in.txt", "-o", tmp_path / "o.jsonl").code == 0
    )
    spans = json.loads((tmp_path / "o.jsonl").read_text())["spans"]
    assert [text[span["start"] : span["end"]] for span in spans] == ["NF-kappa B", "T cells"]


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b"lCRF" + bytes(99), lambda b: b""]
)
def test_a_damaged_or_foreign_model_is_refused(nerblend, tmp_path, damage):
    model = tmp_path / "model"
    registry.save(model, fitted("dictionary"))
    model.write_bytes(damage(model.read_bytes()))
    result = nerblend("tag", model, TEST, "-o", tmp_path / "out")
    assert result.code and f"{model}: not a nerblend model" in result.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--tagger", "nope"], "dictionary, hmm"),
        (["--tagger", "crf2"], "needs a dependency parse"),
        (["--tagger", "crf2", "--engine", "crfsuite"], "first-order"),
        (["--settings", '{"kind": "hmm", "smothing": 2}'], "smothing: unknown key"),
    ],
)
def test_bad_training_requests_name_their_cause(nerblend, tmp_path, arguments, cause):
    result = nerblend("train", TRAIN, *arguments, "-o", tmp_path / "model")
    assert result.code and cause in result.err
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("name", ["hmm", "memm", "crf-basic", "crf-backward"])
def test_too_many_types_are_refused(name):
    spans = Spans.of((i, i + 1, f"type{i}") for i in range(301))
    with pytest.raises(InputError, match="301 entity types"):
        registry.create(registry.configured(name)).fit(Corpus.of([[["a"] * 301]]), spans)
