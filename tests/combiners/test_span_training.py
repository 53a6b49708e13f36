"""What a training corpus adds to `span`, and that a poor one does no harm."""

import numpy as np
import pytest

from nerblend.combiners import background, registry
from nerblend.combiners.background import Background
from nerblend.corpus import Spans
from nerblend.evaluation.scores import f_score
from tests.combiners.pools import (
    first_documents,
    simulated_corpus,
    simulated_pool,
    simulated_system,
)

CORPUS, GOLD = simulated_corpus(60)
TEXT, LABELS = simulated_corpus(60, seed=2)
TRAINING = Background(TEXT, LABELS)
STRONG = simulated_pool(GOLD, [0.1, 0.1, 0.1])
with_and_without_labels = pytest.mark.parametrize(
    "labels", [(), (GOLD, first_documents(CORPUS, 10))], ids=len
)


def fitted(outputs, training, labels=()):
    combiner = registry.create("span", background=training).fit(CORPUS, outputs, *labels)
    return combiner, f_score(GOLD, combiner.predict(CORPUS, outputs))


@with_and_without_labels
def test_it_settles_the_disputes_of_two_systems(labels):
    outputs = simulated_pool(GOLD, [0.15, 0.15])
    assert fitted(outputs, TRAINING, labels)[1] > fitted(outputs, None, labels)[1] + 1


def test_it_still_finds_only_what_a_system_proposes():
    outputs = {name: found.take(found.start % 2 == 0) for name, found in STRONG.items()}
    found = fitted(outputs, TRAINING)[0].predict(CORPUS, outputs)
    assert len(found)
    assert (found.start % 2 == 0).all()


@with_and_without_labels
@pytest.mark.parametrize(
    "spans",
    [
        simulated_system(LABELS, 0.7, seed=9),
        LABELS.take(slice(3)),
        LABELS.with_types(["place"]),
        Spans(LABELS.start, LABELS.end, LABELS.type, ("x", "y", "z")),
        Spans(LABELS.start, LABELS.end, (LABELS.type + 1) % 3, LABELS.types),
        Spans.of([]),
    ],
    ids=["noisy", "three entities", "one type", "other types", "swapped types", "none"],
)
def test_a_poor_training_corpus_does_no_harm(spans, labels):
    without = fitted(STRONG, None, labels)[1]
    assert fitted(STRONG, Background(TEXT, spans), labels)[1] > without - 0.5


def test_the_tagger_has_a_share_only_of_the_types_that_it_knows_and_gets_right():
    swapped = Spans(LABELS.start, LABELS.end, np.array([0, 2, 1])[LABELS.type], LABELS.types)
    training = Background(TEXT, swapped.with_types(["person", "place"]))
    shares = fitted(STRONG, training)[0].tagger_shares()
    assert shares.keys() == {"person", "place"}
    assert shares["person"] > 5 * shares["place"]


def test_a_saved_model_holds_its_tagger(tmp_path, monkeypatch):
    combiner, score = fitted(STRONG, TRAINING)
    registry.save(tmp_path / "model", combiner)
    monkeypatch.delattr(background, "_default_tagger")
    loaded = registry.load(tmp_path / "model")
    assert loaded.tagger_shares() == combiner.tagger_shares()
    assert f_score(GOLD, loaded.predict(CORPUS, STRONG)) == score
