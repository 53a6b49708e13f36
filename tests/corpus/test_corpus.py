import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nerblend.corpus import Corpus, Scheme, Spans


@pytest.mark.parametrize("name", ["categories", "iob2", "ioe2", "bioew"])
def test_the_legal_sequences_are_exactly_the_encodings_of_spans(name):
    scheme = Scheme(name, ("a", "b"))
    for labels in itertools.product(range(len(scheme)), repeat=3):
        legal = all(scheme.legal[step] for step in itertools.pairwise((0, *labels, 0)))
        spans = scheme.decode(np.array(labels), np.array([0, 3]))
        assert legal == (tuple(scheme.encode(spans, 3)) == labels)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("categories", [(0, 2), (2, 3)]),
        *((n, [(0, 1), (1, 2), (2, 3)]) for n in ("iob2", "ioe2", "bioew")),
    ],
)
def test_only_categories_merge_neighbours_and_never_across_sentences(name, expected):
    scheme, spans = Scheme(name, ("a",)), Spans.of([(0, 1, "a"), (1, 2, "a"), (2, 3, "a")])
    decoded = scheme.decode(scheme.encode(spans, 3), np.array([0, 2, 3]))
    assert decoded.triples() == [(*bounds, "a") for bounds in expected]


sentences = st.lists(
    st.lists(st.sampled_from("abcd"), min_size=1, max_size=3), min_size=1, max_size=3
)


@given(st.lists(st.tuples(sentences, st.booleans()), min_size=1, max_size=4))
def test_subset_and_concatenate_equal_list_operations(documents):
    corpus = Corpus.concatenate(
        [Corpus.of([text], [str(i)]) for i, (text, _) in enumerate(documents)]
    )
    ids = [str(i) for i, (_, kept) in enumerate(documents) if kept]
    keep = corpus.in_documents(ids)
    expected = [sentence for text, kept in documents if kept for sentence in text]
    whole_sentences = Spans.of((a, b, "s") for a, b in itertools.pairwise(corpus.sentence_starts))
    part = corpus.subset(keep)
    assert (part.sentences(), list(part.document_ids)) == (expected, ids)
    assert whole_sentences.subset(keep).strings(part.words) == list(map(" ".join, expected))
