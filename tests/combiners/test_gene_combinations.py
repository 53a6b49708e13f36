from nerblend.combiners.constrained import constrained
from nerblend.combiners.switch import Seen, switch
from nerblend.corpus import Corpus, Spans
from nerblend.taggers import registry


def corpus_of(*sentences):
    return Corpus.of([[sentence.split() for sentence in sentences]])


def names(*bounds):
    return Spans.of((start, end, "Gene") for start, end in bounds)


SEEN = Seen.of(corpus_of("the wg gene", "cut 1 is cut"), names((1, 2), (3, 5)))


def test_seen_names_are_exact_strings():
    assert (SEEN.names, SEEN.others) == ({"wg", "cut 1"}, {"the", "gene", "is", "cut"})


def test_switch_hands_over_only_the_sentences_with_something_new():
    corpus = corpus_of("the wg gene", "the Wg gene", "wg new gene", "the wg gene")
    hmm, crf = names((1, 2), (4, 5), (6, 7)), names((0, 1), (4, 6), (7, 8), (10, 11))
    expected = names((1, 2), (4, 6), (7, 8), (10, 11))
    assert switch(corpus, SEEN, hmm, crf).triples() == expected.triples()


def test_constrained_fixes_seen_names_and_leaves_the_rest_to_the_crf():
    crf = registry.create(registry.configured("crf2-no-syntax"))
    crf.fit(
        corpus_of(*["cut 1 the hh gene is"] * 20),
        names(*((6 * i + 3, 6 * i + 4) for i in range(20))),
    )
    corpus = corpus_of("cut 1 the hh gene is")
    assert crf.predict(corpus).triples() == names((3, 4)).triples()
    found = constrained(corpus, SEEN, names((0, 2), (5, 6)), crf)
    assert found.triples() == names((0, 2), (3, 4)).triples()
