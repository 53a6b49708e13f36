import itertools

import numpy as np
import pytest

from nerblend.corpus import Corpus, Spans
from nerblend.taggers import confidence, registry

CORPUS = Corpus.of([[list("abca"), list("cab"), list("aac"), list("b"), list("bbab")]])
GOLD = Spans.of([(0, 2, "x"), (3, 4, "y"), (5, 7, "x"), (7, 8, "y"), (8, 9, "y"), (12, 13, "x")])


def fitted(**settings):
    return registry.create({"kind": "crf", "features": ["word"], "c2": 0.1} | settings).fit(
        CORPUS, GOLD
    )


def enumerated(model, words):
    """Each entity's probability, from every label sequence of one sentence."""
    scores, starts = model.scores(Corpus.of([[words]])), np.array([0, len(words)])
    table, totals, whole = scores.table[scores.index].sum(axis=1), {}, 0
    for path in itertools.product(range(len(model.scheme)), repeat=len(words)):
        if model.scheme.legal[(0, *path), (*path, 0)].all():
            labels = np.array(path)
            steps = model.edge_weights[model.lattice.follow(labels, starts)]
            weight = np.exp(float(steps.sum()) + table[range(len(words)), labels].sum())
            whole += weight
            for entity in model.scheme.decode(labels, starts).triples():
                totals[entity] = totals.get(entity, 0) + weight
    return {entity: total / whole for entity, total in totals.items()}


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("scheme", ["categories", "iob2", "ioe2", "bioew"])
def test_a_crfs_confidence_is_the_share_of_sequences_that_hold_the_entity(scheme, order):
    tagger, expected = fitted(scheme=scheme, order=order), {}
    for origin, words in zip(CORPUS.sentence_starts, CORPUS.sentences(), strict=False):
        shares = enumerated(tagger.model, words)
        expected |= {(s + origin, e + origin, kind): p for (s, e, kind), p in shares.items()}
    found, shares = tagger.predict_with_confidence(CORPUS)
    assert len(found) > 2
    assert found.triples() == tagger.predict(CORPUS).triples()
    assert shares == pytest.approx([expected[entity] for entity in found.triples()], rel=1e-4)


def test_windows_and_batches_leave_a_long_sentences_confidences_alone(monkeypatch):
    tagger, corpus = fitted(), Corpus.of([[list("abcaacbbab" * 12)]])
    _, windowed = tagger.predict_with_confidence(corpus)
    monkeypatch.setattr(confidence, "CONTEXT", 200)
    monkeypatch.setattr(confidence, "BATCH_CELLS", 2000)
    assert windowed == pytest.approx(tagger.predict_with_confidence(corpus)[1], abs=1e-4)


def test_a_perceptron_gives_no_probabilities():
    tagger = fitted(engine="crfsuite", algorithm="ap", max_iterations=5)
    found, shares = tagger.predict_with_confidence(CORPUS)
    assert len(shares) == len(found) > 0
    assert np.isnan(shares).all()
