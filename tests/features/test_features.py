from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nerblend.corpus import Column, Corpus, Syntax
from nerblend.errors import InputError
from nerblend.features.abbreviations import definitions
from nerblend.features.context import CONTEXT
from nerblend.features.extract import Extractor
from nerblend.features.lexicon import Lexicon
from nerblend.features.syntax import SYNTAX

sentence = st.lists(st.sampled_from(["a", "A", "ab", "Bab", "c"]), min_size=1, max_size=5)
text = st.lists(sentence, min_size=1, max_size=4)


def plain_features(sentences):
    for words in sentences:
        for t, word in enumerate(words):
            near = {
                i: words[t + i].lower() if 0 <= t + i < len(words) else None for i in range(-2, 3)
            }
            grams = {("gram", word[i : i + 2]) for i in range(len(word) - 1)}
            yield {*near.items(), *grams, ("pair", near[-1], word)}


def matrix(design):
    rows = np.zeros((design.rows, design.size), int)
    rows[np.repeat(np.arange(design.rows), np.diff(design.row_starts)), design.attributes] = 1
    return rows[design.index].sum(axis=1)


@given(text, text, st.integers(1, 2))
def test_tokens_share_the_attributes_that_a_plain_extractor_finds(train, test, min_count):
    extractor = Extractor(["lower@-2..2", "grams2", "lower@-1+word"])
    learnt = matrix(extractor.fit(Corpus.of([train]), min_count=min_count))
    found = matrix(Extractor.restore(extractor.state()).transform(Corpus.of([test])))
    known = list(plain_features(train))
    kept = {
        each for each in set().union(*known) if sum(each in token for token in known) >= min_count
    }
    assert (found @ learnt.T).tolist() == [
        [len(a & b & kept) for b in known] for a in plain_features(test)
    ]


@pytest.mark.parametrize(
    ("feature", "cause"),
    [
        ("lowr", "unknown feature"),
        ("lemma", "--parse"),
        ("lower@x", "cannot read"),
        ("lower@2..-2", "cannot read"),
    ],
)
def test_bad_features_are_named(feature, cause):
    with pytest.raises(InputError, match=cause):
        Extractor([feature]).fit(Corpus.of([[["a"]]]))


@given(text, text)
def test_lexicon_equals_a_scan(entries, sentences):
    expected, base = [], 0
    for words in sentences:
        at = 0
        while at < len(words):
            size = max((len(e) for e in entries if words[at : at + len(e)] == e), default=0)
            expected += [(base + at, words[at : at + size])] * bool(size)
            at += size or 1
        base += len(words)
    spans, entry = Lexicon(entries).longest(Corpus.of([sentences]))
    assert [(start, entries[i]) for start, i in zip(spans.start, entry, strict=True)] == expected


def test_abbreviations_hold_within_their_document():
    defining = "The heat shock factor ( HSF ) binds ( weakly ) ( n = 3 ) ."
    corpus = Corpus.of([[defining.split(), ["HSF"]], [["HSF"]]])
    assert [each.strings(corpus.words) for each in definitions(corpus)] == [
        ["heat shock factor"],
        ["HSF"],
    ]
    assert CONTEXT["expansion"](corpus).strings()[-2:] == ["factor", ""]


def test_grammatical_relations():
    words = "Active Notch receptor binds Delta"
    columns = (words.lower(), "JJ NNP NN VBZ NNP", "amod compound nsubj ROOT dobj")
    parse = Syntax(*(Column.of(each.split()) for each in columns), np.array([2, 1, 1, 0, -1]))
    corpus = replace(Corpus.of([[words.split()]]), syntax=parse)
    assert {name: SYNTAX[name](corpus.syntax).strings() for name in list(SYNTAX)[-4:]} == {
        "subject-of": ["", "", "binds", "", ""],
        "object-of": ["", "", "", "", "binds"],
        "modifies": ["receptor", "receptor", "", "", ""],
        "modifiers": ["", "", "active\tnotch", "", ""],
    }
