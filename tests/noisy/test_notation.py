import pytest

from nerblend.corpus import Corpus, Spans
from nerblend.corpus.tokenise import tokenise
from nerblend.noisy.dictionary import Dictionary
from nerblend.noisy.matched import MatchedText
from nerblend.noisy.notation import references, with_series


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See Fig. 4 and Table S2.", "Fig . 4 Table S2"),
        ("It rose (Figure 2A), as Park et al. found.", "Figure 2A Park"),
        ("FIG4 and Fig4 bind S2 in the fig tree.", ""),
        ("Fig", ""),
    ],
)
def test_references(text, expected):
    corpus = tokenise([text], ["1"])
    assert " ".join(corpus.words.take(references(corpus)).strings()) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Smad1/5/8 and Oct3/4", ["Smad1 / 5 / 8", "Oct3 / 4"]),
        ("Smad1/Oct3/", ["Smad1", "Oct3"]),
        ("Nanog/10 ml", ["Nanog"]),
        ("Smad1/5-HT", ["Smad1", "5 - HT"]),
    ],
)
def test_series(text, expected):
    corpus = tokenise([text], ["1"])
    known = Dictionary.of([("X", name) for name in ("Smad1", "Oct3", "Nanog", "5-HT")])
    assert with_series(corpus, known.label(corpus)).strings(corpus.words) == expected


def test_a_series_ends_with_its_sentence():
    corpus, name = Corpus.of([[["Oct3", "/"], ["4", "mice"]]]), [(0, 1, "X")]
    assert with_series(corpus, Spans.of(name)).triples() == name


def test_a_repeated_word_shares_its_neighbours_within_its_document():
    texts = ["We gave zorbex daily for zorbex-induced pain", "Then zorbex failed"]
    text = MatchedText.of(tokenise(texts, ["1", "2"]), Dictionary.of([("X", "pain")]))
    columns = text.columns(text.matches)
    for name, pooled in (("ever-before", "for\tgave"), ("ever-after", "daily\tinduced")):
        values = columns[name].strings()
        assert {i: value for i, value in enumerate(values) if value} == {2: pooled, 5: pooled}
