import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from nerblend.corpus import Corpus, Spans
from nerblend.errors import InputError
from nerblend.studies.tagger_ablations import tagger_ablations
from nerblend.taggers import registry
from nerblend.taggers.document import tagger as document
from nerblend.taggers.document.candidates import Candidates
from nerblend.taggers.document.features import GROUPS, describe
from nerblend.taggers.document.folds import folds_of
from nerblend.taggers.document.memory import Memory
from nerblend.taggers.document.trees import Trees
from nerblend.taggers.shares import Shares


def default(threads=1, **changes):
    return registry.create(registry.configured("crf-document") | changes, threads)


def stories(count, seed):
    """Invented names, whose type shows at one mention in four; the others look like decoys."""
    random, documents, entities, place = np.random.default_rng(seed), [], [], 0
    for _ in range(count):
        sentences = []
        for cue, kind in ("mayor", "person"), ("near", "place"), ("word", None):
            name = "".join(random.choice(list("abcdefgh"), 7))
            for before in (cue, "saw", "saw", "saw"):
                sentences.append(["we", before, name, "today"])
                entities += [(place + 2, place + 3, kind)] if kind else []
                place += 4
        documents.append(sentences)
    return Corpus.of(documents), Spans.of(entities)


def f_score(gold, found):
    return 200 * found.found_in(gold).sum() / (len(gold) + len(found))


@pytest.fixture(scope="module")
def trained():
    return default(trees=60).fit(*stories(100, 0))


def test_one_clear_mention_decides_the_others_in_its_document(trained):
    corpus, gold = stories(30, 1)
    found, confidence = trained.predict_with_confidence(corpus)
    assert f_score(gold, trained.crf.predict(corpus)) < 70
    assert f_score(gold, found) > 95
    assert 0.6 < confidence.mean() < 1


def test_a_document_is_tagged_alike_alone_and_among_others(trained, monkeypatch):
    corpus, _ = stories(6, 2)
    together = trained.predict_with_confidence(corpus)
    monkeypatch.setattr(document, "BATCH_CELLS", 5)
    apart = trained.predict_with_confidence(corpus)
    assert apart[0].triples() == together[0].triples()
    np.testing.assert_allclose(apart[1], together[1])


def test_ablations_show_which_evidence_matters(trained):
    corpus, gold = stories(30, 1)
    rows = tagger_ablations(
        "x", default(trees=60), stories(100, 0), (corpus, corpus.mentions(gold))
    )
    scores = {variant: 200 * exact / (gold + found) for _, variant, _, gold, found, exact in rows}
    assert scores["full"] == f_score(gold, trained.predict(corpus))
    assert {variant for variant, f in scores.items() if f < 90} == {
        "CRF alone",
        "no other mentions",
    }


def test_threads_do_not_change_the_saved_model(trained, tmp_path):
    registry.save(tmp_path / "one", trained)
    registry.save(tmp_path / "two", default(2, trees=60).fit(*stories(100, 0)))
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()
    corpus, _ = stories(3, 3)
    loaded = registry.load(tmp_path / "one").predict_with_confidence(corpus)
    np.testing.assert_array_equal(loaded[1], trained.predict_with_confidence(corpus)[1])


def test_what_the_trees_see_of_a_fold_does_not_depend_on_its_labels():
    corpus, spans = stories(20, 4)
    in_first = folds_of(corpus, 4)[0][spans.start]
    swapped = Spans(spans.start, spans.end, spans.type ^ in_first, spans.types)
    one, other = (default().fit_crf(corpus, labels)[0] for labels in (spans, swapped))
    assert one.gold.triples() != other.gold.triples()
    np.testing.assert_array_equal(one.shares, other.shares)
    np.testing.assert_array_equal(one.memory.name_counts, other.memory.name_counts)
    np.testing.assert_array_equal(one.memory.word_counts, other.memory.word_counts)


@pytest.mark.parametrize(("documents", "sentences"), [(100, 3), (1, 300), (2, 1)])
def test_folds_divide_only_long_documents(documents, sentences):
    corpus = Corpus.of([[["a", "b"]] * sentences] * documents)
    folds = np.array(folds_of(corpus, 4))
    assert len(folds) == min(4, documents * sentences)
    assert (folds.sum(axis=0) == 1).all()
    unit = corpus.document_of if documents > 1 else corpus.sentence_of
    assert sum(len(set(unit[fold])) for fold in folds) == len(set(unit))


@pytest.mark.parametrize("sentences", [1, 2, 10, 60])
def test_a_tiny_corpus_is_learnt_even_if_each_name_occurs_once_with_a_type_of_its_own(sentences):
    names = [f"{'bcdfghjk'[i // 8]}{'aeiouywr'[i % 8]}n" for i in range(sentences)]
    corpus = Corpus.of([[["we", "saw", name, "."]] for name in names])
    spans = Spans.of((4 * i + 2, 4 * i + 3, name) for i, name in enumerate(names))
    assert f_score(spans, default().fit(corpus, spans).predict(corpus)) > 90


def test_the_evidence_in_a_worked_example():
    training = Corpus.of([[["heat", "shock", "hurts"], ["heat", "shock"], ["heat", "waves"]]])
    memory = Memory.of(training, Spans.of([(0, 2, "x")]))
    corpus = Corpus.of([[["Heat", "shock", "(", "HS", ")"], ["HS", "("]], [["HS"]]])
    inside, continuing = np.zeros((2, 8, 1))
    inside[[0, 1, 3], 0], continuing[1] = (0.8, 0.8, 0.4), 0.8
    found = Candidates.gather(corpus, Shares(inside, continuing), memory, ("x",), GROUPS)
    assert found.spans.triples() == [(0, 2, "x"), (3, 4, "x"), (5, 6, "x")]
    columns = describe(found, GROUPS)
    expected = {
        "probability": [0.8, 0.4, 0],
        "mean of others": [0.2, 0.4, 0.6],
        "best of others": [0.4, 0.8, 0.8],
        "long form": [np.nan, 0.8, 0.8],
        "short form": [0.2, np.nan, np.nan],
        "long form in training": [np.nan, 1, 1],
        "name as this type": [1 / 2.5, np.nan, np.nan],
        "first word": [1 / 3.5, np.nan, np.nan],
        "two before": [np.nan, 0.8, np.nan],
    }
    for name, values in expected.items():
        np.testing.assert_allclose(columns[name], values, err_msg=name)


def test_saved_trees_score_as_scikit_learn_does():
    random = np.random.default_rng(0)
    rows = random.normal(size=(600, 4)).astype(np.float32).round(1)
    right = rows[:, 0] * rows[:, 1] + random.normal(size=600) > 0.5
    model = HistGradientBoostingClassifier(max_iter=10).fit(rows[:400], right[:400])
    trees = Trees.restore(Trees.of(model).state(), 4)
    np.testing.assert_allclose(trees.log_odds(rows), model.decision_function(rows))


def test_the_first_stage_needs_the_native_engine():
    with pytest.raises(InputError, match="native engine"):
        default(crf={"features": ["word"], "engine": "crfsuite"})
