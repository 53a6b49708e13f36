import numpy as np
import pytest

from nerblend.bundle import ROOT
from nerblend.corpus import Corpus, Spans
from nerblend.formats.read import read
from nerblend.studies.tagger_ablations import tagger_ablations
from nerblend.taggers.ensemble import Ensemble, EnsembleSettings, consistent
from nerblend.taggers.shares import Shares


def test_candidates_recover_the_entities_behind_token_shares():
    # Tokens 0 to 1 are an entity with probability 0.6, and token 0 alone with 0.3.
    shares = Shares(np.array([[0.9], [0.6], [0]]), np.array([[0], [0.6], [0]]))
    spans, probability = shares.candidates(("a",), 0.02)
    assert shares.probability(spans) == pytest.approx(probability)
    assert dict(zip(spans.triples(), probability, strict=True)) == pytest.approx(
        {(0, 1, "a"): 0.3, (0, 2, "a"): 0.6}
    )


def test_an_abbreviation_leans_to_its_long_forms_type_within_the_document():
    corpus = Corpus.of([[["heat", "shock", "(", "HS", ")"]], [["HS"]]])
    unsure = [(token, token + 1, kind) for token in (3, 5) for kind in "ab"]
    spans, probability = consistent(
        corpus, Spans.of([(0, 2, "b"), *unsure]), np.array([1, 0.6, 0.4, 0.6, 0.4]), 1
    )
    found = dict(zip(spans.triples(), probability, strict=True))
    assert [found[each] for each in unsure] == pytest.approx([0.3, 0.7, 0.6, 0.4])


def test_ablations_score_the_full_tagger_and_others():
    members = [
        {"scheme": s, "features": ["bias", "lower@-1..1", "followers"]} for s in ("bioew", "ioe2")
    ]
    settings = EnsembleSettings.parse({"members": members, "consistency": 1})
    train, test = (
        read(ROOT / f"resources/sample/jnlpba/{name}.iob2") for name in ("train", "test")
    )
    rows = tagger_ablations(
        "x", Ensemble(settings), (train.corpus, train.spans), (test.corpus, test.mentions)
    )
    counts = {row[1]: row[4:] for row in rows}
    found = Ensemble(settings).fit(train.corpus, train.spans).predict(test.corpus)
    assert counts["full"] == counts["no syntax"] == (len(found), found.found_in(test.spans).sum())
    assert counts["full"] != counts["no document consistency"]
