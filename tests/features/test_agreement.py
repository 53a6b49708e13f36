import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nerblend.corpus import Spans
from nerblend.corpus.tokenise import tokenise
from nerblend.features.agreement import name_numbers, occurrences, repeats

TEXT = tokenise(
    ["Wilson disease ( WD ) is rare . WD was wd . Wilson Diseases differ .", "WD is a drive ."],
    ["1", "2"],
)


def test_a_name_is_repeated_in_its_own_document_in_either_form():
    expected = [(0, 2, "ill"), (3, 4, "ill"), (8, 9, "ill"), (12, 14, "ill")]
    for mention in expected:
        assert repeats(TEXT, Spans.of([mention])).triples() == expected
    assert repeats(TEXT, Spans.of([(16, 17, "disk")])).triples() == [(16, 17, "disk")]
    assert repeats(TEXT, Spans.of([])).triples() == []


def test_a_name_of_two_types_is_repeated_with_each():
    found = repeats(TEXT, Spans.of([(3, 4, "gene"), (8, 9, "ill")])).triples()
    assert [kind for start, _, kind in found if start == 12] == ["gene", "ill"]


def test_names_are_numbered_within_documents():
    spans = Spans.of([(0, 2, "x"), (8, 9, "x"), (10, 11, "x"), (16, 17, "x")])
    long, short, word, elsewhere = name_numbers(TEXT, spans)
    assert long == short
    assert len({short, word, elsewhere}) == 3


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=2, max_size=8), min_size=1, max_size=3))
def test_occurrences_are_those_that_a_plain_search_finds(documents):
    corpus = tokenise([" ".join(words) for words in documents], list("123"))
    first = corpus.document_starts[:-1]
    found = occurrences(corpus, Spans(first, first + 2, np.zeros_like(first), ("x",)))
    assert found.start.tolist() == [
        origin + i
        for origin, words in zip(first, documents, strict=True)
        for i in range(len(words))
        if words[i : i + 2] == words[:2]
    ]
