import numpy as np
import pytest

from nerblend.combiners import registry
from nerblend.combiners.background import Background
from nerblend.corpus import Corpus, Spans
from nerblend.errors import InputError
from nerblend.evaluation.scores import f_score
from nerblend.studies.combination.config import COMBINERS
from tests.combiners.pools import first_documents, simulated_corpus, simulated_pool

CORPUS, GOLD = simulated_corpus()
POOL = simulated_pool(GOLD, [0.2, 0.25, 0.3, 0.3, 0.3])
LABELLED = first_documents(CORPUS, 10)
METHODS = [*COMBINERS, "majority", "vote", "vote-3-iob2", "best-single"]


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_combiner_labels_new_outputs_as_the_fitted_one_does(method, tmp_path):
    background = Background.learn(*simulated_corpus(10, seed=2), exclude=CORPUS)
    fitted = registry.create(method, background=background).fit(CORPUS, POOL, GOLD, LABELLED)
    registry.save(tmp_path / "model", fitted)
    corpus, gold = simulated_corpus(20, seed=1)
    outputs = simulated_pool(gold, [0.2, 0.25, 0.3, 0.3, 0.3])
    expected, confidence = fitted.predict_with_confidence(corpus, outputs)
    loaded = registry.load(tmp_path / "model")
    found, again = loaded.predict_with_confidence(corpus, dict(reversed(outputs.items())))
    assert found.triples() == expected.triples()
    assert again == pytest.approx(confidence)
    gain = f_score(gold, found) - max(f_score(gold, output) for output in outputs.values())
    assert gain <= 0 if method == "best-single" else gain > 3


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("silent", [("s0",), tuple(POOL)])
def test_systems_that_find_nothing_are_combined(method, silent):
    outputs = POOL | dict.fromkeys(silent, Spans.of([]))
    combiner = registry.create(method).fit(CORPUS, outputs, GOLD, LABELLED)
    found, confidence = combiner.predict_with_confidence(CORPUS, outputs)
    assert f_score(GOLD, found) > 70 if len(silent) == 1 else len(confidence) == len(found)


@pytest.mark.parametrize("method", METHODS)
def test_a_text_with_no_entities_at_all_gives_none(method):
    corpus, nothing = Corpus.of([[["a"]]]), Spans.of([])
    outputs = dict.fromkeys("abc", nothing)
    assert len(registry.create(method).fit(corpus, outputs, nothing).predict(corpus, outputs)) == 0


def test_renamed_outputs_are_matched_by_order_unless_that_is_doubtful():
    combiner = registry.create("exp").fit(CORPUS, POOL, GOLD, LABELLED)
    renamed = dict(zip("abcde", POOL.values(), strict=True))
    assert combiner.predict(CORPUS, renamed).triples() == combiner.predict(CORPUS, POOL).triples()
    for names in ("abcd", ["s1", *"bcde"]):
        with pytest.raises(InputError, match="the model combines s0, s1"):
            combiner.predict(CORPUS, dict(zip(names, POOL.values(), strict=False)))


@pytest.mark.parametrize(
    ("method", "systems", "cause"),
    [
        ("span-iob2", 5, "no method"),
        ("vote-0", 5, "no method"),
        ("vote-6", 5, "needs 6 systems"),
        ("crf", 5, "learns from labelled documents"),
        ("span", 1, "two or more"),
    ],
)
def test_what_cannot_be_done_is_refused(method, systems, cause):
    with pytest.raises(InputError, match=cause):
        registry.create(method).fit(CORPUS, dict(list(POOL.items())[:systems]))


def test_a_background_leaves_out_the_documents_to_be_combined_but_not_their_namesakes():
    a, b, c, d = ([f"{letter}{i}" for i in range(6)] for letter in "abcd")
    training = Corpus.of([[a, b, d], [c], [d]], ["same", "copy", "namesake"])
    text = Corpus.of([[a], [c], [["e"]]], ["same", "other", "namesake"])
    background = Background.learn(training, Spans.of([(0, 1, "X"), (25, 26, "X")]), exclude=text)
    assert background.corpus.document_ids == ("namesake",)
    assert np.array_equal(background.spans.start, [1])
