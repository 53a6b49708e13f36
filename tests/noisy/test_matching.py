import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nerblend.corpus import Corpus
from nerblend.corpus.tokenise import tokenise
from nerblend.noisy.lists import GeneLists
from nerblend.noisy.matching import find_names, gene_spans, is_balanced, longest, name_key


def lists(genes, names):
    return GeneLists(
        pd.DataFrame(genes, columns=["article", "gene"]),
        pd.DataFrame(names, columns=["gene", "name"]),
    )


def labelled(text, *names):
    corpus = tokenise([text], ["1"])
    spans = lists([("1", "g")], [("g", name) for name in names]).label(corpus)
    return [text[corpus.offsets[a, 0] : corpus.offsets[b - 1, 1]] for a, b, _ in spans.triples()]


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("IL-2, Il2 and IL 2 but not IL-21.", ["IL2"], ["IL-2", "Il2", "IL 2"]),
        ("TNF-α and TNFalpha", ["TNF alpha"], ["TNF-α", "TNFalpha"]),
        ("Igλ, Ig lambda and µ1", ["IgΛ", "mu1"], ["Igλ", "Ig lambda", "µ1"]),
        ("the insulin receptor binds insulin", ["insulin", "insulin receptor"], None),
        ("p27(Kip1) and (p27)", ["p27Kip1", "p27"], ["p27(Kip1)", "p27"]),
        ("The cast has no part in a word.", ["as", "cas"], []),
        ("We found Notch. One more.", ["notch one"], []),
        ("A name of punctuation - matches nothing.", ["-", "..."], []),
        ("NA and nan are names.", ["nan", "NA"], ["NA", "nan"]),
    ],
)
def test_flexible_longest_matches(text, names, expected):
    expected = ["insulin receptor", "insulin"] if expected is None else expected
    assert labelled(text, *names) == expected


def test_an_article_is_labelled_only_with_its_own_genes():
    corpus = tokenise(["Wnt and Notch ligand."] * 3, ["1", "2", "3"])
    names = [("w", "wnt"), ("n", "notch"), ("d", "notch ligand")]
    spans = lists([("1", "w"), ("2", "n"), ("9", "d")], names).label(corpus)
    assert spans.strings(corpus.words) == ["Wnt", "Notch"]
    assert corpus.document_of[spans.start].tolist() == [0, 1]


WORDS = st.sampled_from(["a", "A", "b", "ab", "Ba", "-", ",", "1", "α", "alpha"])


@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=8), min_size=1, max_size=3),
    st.lists(st.lists(WORDS, min_size=1, max_size=3), max_size=6),
)
def test_matches_equal_brute_force(sentences, names):
    corpus = Corpus.of([sentences])
    keys = sorted({name_key("".join(name)) for name in names} - {""})
    words = corpus.words.strings()
    expected = {
        (a, b, keys.index(key))
        for a in range(len(words))
        for b in range(a + 1, corpus.sentence_starts[corpus.sentence_of[a] + 1] + 1)
        if words[a].isalnum() and words[b - 1].isalnum()
        if (key := name_key("".join(words[a:b]))) in keys
    }
    spans, number = find_names(corpus, keys)
    assert sorted(zip(spans.start, spans.end, number, strict=True)) == sorted(expected)


@given(st.lists(st.tuples(st.integers(0, 15), st.integers(1, 4)), max_size=12))
def test_longest_equals_the_greedy_choice(pairs):
    chosen = []
    for start, size in sorted(pairs, key=lambda pair: (-pair[1], pair[0])):
        if all(start + size <= a or b <= start for a, b in chosen):
            chosen.append((start, start + size))
    start, size = np.array(pairs, int).reshape(-1, 2).T
    found = longest(gene_spans(start, start + size))
    assert [triple[:2] for triple in found.triples()] == sorted(chosen)


def test_balanced_brackets():
    corpus = Corpus.of([[list("a(b)c(d)")]])
    spans = gene_spans(np.array([0, 0, 2, 2]), np.array([4, 3, 5, 7]))
    assert is_balanced(corpus, spans).tolist() == [True, False, False, False]
