from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nerblend.combiners.background import Background
from nerblend.combiners.registry import create
from nerblend.combiners.span.phrases import MAX_WORDS, find_phrases
from nerblend.corpus import Column, Corpus, Spans
from nerblend.errors import InputError
from nerblend.evaluation.scores import f_score
from tests.combiners.pools import first_documents, simulated_corpus, simulated_pool

CORPUS, GOLD = simulated_corpus(80)
LABELLED = first_documents(CORPUS, 10)


def score(method, outputs, labelled=None, corpus=CORPUS):
    combiner = create(method).fit(corpus, outputs, None if labelled is None else GOLD, labelled)
    return f_score(GOLD.subset(~LABELLED), combiner.predict(corpus, outputs).subset(~LABELLED))


def combined(sentences, *systems, background=None):
    corpus = Corpus.of([[sentence.split() for sentence in sentences]])
    outputs = {str(i): Spans.of(entities) for i, entities in enumerate(systems)}
    combiner = create("span", background=background).fit(corpus, outputs)
    return combiner.predict(corpus, outputs).triples()


@pytest.mark.parametrize("systems", [4, 8, 40])
def test_without_labels_it_beats_every_weak_system_and_the_majority(systems):
    outputs = simulated_pool(GOLD, [0.3 + systems / 100] * systems)
    best = max(f_score(GOLD, found) for found in outputs.values())
    assert score("span", outputs) > max(best, score("majority", outputs)) + 5


def test_copies_of_a_weak_system_do_not_outvote_the_others():
    outputs = simulated_pool(GOLD, [0.5, 0.2, 0.2, 0.2])
    near = (outputs["s0"].take(np.arange(len(outputs["s0"])) % 50 != i) for i in range(6))
    crowded = outputs | {f"copy{i}": found for i, found in enumerate(near)}
    assert score("span", crowded) > score("span", outputs) - 1 > score("vote-iob2", crowded) + 20


def test_weights_follow_quality_and_a_system_that_agrees_with_no_other_gets_little():
    junk = Spans(GOLD.start - 2, GOLD.start - 1, GOLD.type, GOLD.types)
    outputs = simulated_pool(GOLD, [0.1, 0.25, 0.4]) | {"junk": junk}
    fitted = create("span").fit(CORPUS, outputs)
    weights = np.reshape([weight for *_, weight in fitted.weights()], (4, -1)).mean(axis=1)
    assert weights[0] > weights[1] > weights[2] > 2 * weights[3]


def test_a_system_has_weights_only_for_its_own_types():
    outputs = simulated_pool(GOLD, [0.2] * 3)
    outputs["s2"] = outputs["s2"].with_types(["place"])
    weights = create("span").fit(CORPUS, outputs).weights()
    assert [kind for system, kind, _ in weights if system == "s2"] == ["place"]


def test_rules_that_each_find_a_part_are_joined_and_the_longest_match_wins():
    random = np.random.default_rng(0)
    rules = {f"rule{i}": GOLD.take(random.random(len(GOLD)) < 0.3) for i in range(5)}
    heads = Spans(GOLD.end - 1, GOLD.end, GOLD.type, GOLD.types)
    union = GOLD.take(np.any([GOLD.found_in(rule) for rule in rules.values()], axis=0))
    outputs = rules | {"heads": heads.take(random.random(len(GOLD)) < 0.3)}
    found = create("span").fit(CORPUS, outputs).predict(CORPUS, outputs)
    assert union.found_in(found).mean() > 0.97


@pytest.mark.parametrize("dictionaries", [1, 2])
def test_dictionaries_that_match_common_words_do_not_flood_the_output(dictionaries):
    outputs = simulated_pool(GOLD, [0.1] * (3 + dictionaries))
    words = np.array(CORPUS.words.strings())
    for n in range(dictionaries):
        own = outputs[f"s{n}"]
        free = np.isin(words, [f"w{i}" for i in range(20 * n, 20 * n + 20)])
        free &= own.owners(len(CORPUS)) < 0
        wrong = [(i, i + 1, "person") for i in np.flatnonzero(free).tolist()]
        outputs[f"s{n}"] = Spans.of(own.triples() + wrong)
    assert score("span", outputs) > score("majority", outputs) - 1.5


def test_a_model_judges_one_short_sentence_as_it_would_a_long_text():
    fitted = create("span").fit(CORPUS, simulated_pool(GOLD, [0.1] * 3))
    text, none = Corpus.of([[["we", "Abc", "saw"]]]), Spans.of([])
    known, new = Spans.of([(1, 2, "place")]), Spans.of([(1, 2, "new")])

    def kept(*outputs):
        return len(fitted.predict(text, dict(zip(fitted.systems, outputs, strict=True))))

    assert [kept(known, none, none), kept(known, known, none), kept(none, none, none)] == [0, 1, 0]
    assert [kept(new, none, none), kept(new, new, none)] == [0, 1]


def test_ten_documents_are_enough_to_find_a_much_stronger_system():
    weak, strong = simulated_pool(GOLD, [0.4, 0.03]).values()
    outputs = {"weak": weak, "strong": strong}
    assert score("span", outputs, LABELLED) > f_score(GOLD, strong) - 1


def test_it_needs_neither_words_nor_documents():
    outputs = simulated_pool(GOLD, [0.3] * 4)
    starts = CORPUS.sentence_starts
    sentences = Corpus(CORPUS.words, starts, starts, tuple(map(str, starts[1:])))
    bare = replace(sentences, words=Column.of(["_"] * len(CORPUS)))
    assert score("span", outputs, corpus=sentences) > score("majority", outputs) + 10
    assert score("span", outputs, corpus=bare) > score("best-single", outputs) + 10
    with pytest.raises(InputError, match="needs the words"):
        create("span").fit(CORPUS, outputs).predict(bare, outputs)


def test_confidence_is_a_probability_that_sorts_right_from_wrong():
    outputs = simulated_pool(GOLD, [0.5] * 3)
    combiner = create("span").fit(CORPUS, outputs, GOLD, first_documents(CORPUS, 60))
    found, confidence = combiner.predict_with_confidence(CORPUS, outputs)
    assert (found.start[1:] >= found.end[:-1]).all()
    unseen = ~first_documents(CORPUS, 60)[found.start]
    right, confidence = found.found_in(GOLD)[unseen], confidence[unseen]
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.05)
    assert confidence[right].mean() > confidence[~right].mean() + 0.1


@pytest.mark.parametrize("kind", ["X", "Y"])
def test_a_tie_goes_to_the_type_that_the_document_or_the_training_corpus_uses(kind):
    x, y = [(1, 2, "X")], [(1, 2, "Y")]
    repeats = [(4, 5, kind), (7, 8, kind)]
    assert combined(["we Abc saw"] * 3, x + repeats, y + repeats)[0] == (1, 2, kind)
    training = Background(Corpus.of([[["Abc"], ["Abc"]]]), Spans.of([(0, 1, kind), (1, 2, kind)]))
    assert combined(["we Abc saw"], x, y, background=training) == [(1, 2, kind)]


def test_an_entity_does_not_end_inside_a_bracket():
    assert combined(["the Abc ( D ) rose"], [(1, 4, "X")], [(1, 5, "X")]) == [(1, 5, "X")]


def test_one_huge_entity_is_no_trouble():
    single = [(i, i + 1, "X") for i in range(0, 2000, 2)]
    assert combined(["Abc of " * 1000], [(0, 2000, "X")], single, single) == single


@given(st.lists(st.integers(0, 2), min_size=1, max_size=MAX_WORDS), st.data())
def test_phrases_are_found_wherever_a_plain_search_finds_them(words, data):
    places = [(i, j) for j in range(len(words) + 1) for i in range(j)]
    chosen = data.draw(st.lists(st.sampled_from(places), max_size=5))
    spans = Spans.of((i, j, "X") for i, j in chosen)
    phrase, found = find_phrases(np.array(words), spans)
    for number, (start, end, _) in zip(phrase, spans.triples(), strict=True):
        own = found.take(found.type == number)
        expected = [(i, j) for i, j in places if words[i:j] == words[start:end]]
        assert sorted(zip(own.start, own.end, strict=True)) == expected
