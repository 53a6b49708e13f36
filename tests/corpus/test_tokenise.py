import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nerblend.corpus import tokenise as module
from nerblend.corpus.tokenise import style_of, tokenise


def cut(text, style="fine"):
    return " | ".join(map(" ".join, tokenise([text], ["1"], style).sentences()))


@pytest.mark.parametrize("style", ["fine", "coarse"])
@given(st.lists(st.text(max_size=30) | st.text("aB1.-' \n\x1c\u0301", max_size=30), max_size=4))
def test_tokens_are_the_text_without_its_blanks(style, texts):
    corpus = tokenise(texts, list(map(str, range(len(texts)))), style)
    assert corpus.document_ids == tuple(str(i) for i, text in enumerate(texts) if text.strip())
    places = zip(corpus.document_of, corpus.offsets, strict=True)
    assert [corpus.texts[d][a:b] for d, (a, b) in places] == corpus.words.strings()
    assert "".join(corpus.words.strings()) == "".join("".join(texts).split())
    assert set(corpus.document_starts) <= set(corpus.sentence_starts)


@given(st.text("aβZ09 _-/.(\n", min_size=1))
def test_fine_tokens_equal_the_regular_expression(text):
    assert tokenise([text], ["1"]).words.strings() == re.findall(r"[^\W_]+|\S", text)


def test_batches_make_no_difference(monkeypatch):
    texts = ["See Fig", ". One e.", "g. Two.", "a)", "b"] * 3
    whole = tokenise(texts, texts)
    monkeypatch.setattr(module, "_BATCH_CHARACTERS", 4)
    assert tokenise(texts, texts).sentences() == whole.sentences()


def test_styles():
    text = "Jak1/IL-2-induced CD4+ Crohn's cells (0.5, 1,000 or a,b)."
    assert cut(text).startswith("Jak1 / IL - 2 - induced CD4 + Crohn ' s cells")
    assert cut(text, "coarse") == "Jak1/IL-2-induced CD4+ Crohn 's cells ( 0.5 , 1,000 or a , b ) ."
    assert cut("nai\u0308ve") == "nai\u0308ve"
    for style in ("fine", "coarse"):
        assert style_of(tokenise([text], ["1"], style).words) == style


@pytest.mark.parametrize(
    "parts",
    [
        ["It binds. ", "p53 does not. ", "c-Fos may? ", "(Both fail.) ", "So."],
        ["In E. coli, e.g. Rho, and Fig. 2 of Li et al. 2001, 0.5 vs. 3.1 held."],
        ["It needs NF-kappa B. ", "We show it."],
        ["A title\n", "The text is wrapped\nhere and at the\nIL-2 gene"],
        ["heading\n\n", "text"],
        ["It makes cells.", "Results follow from p.Arg72 here."],
    ],
)
@pytest.mark.parametrize("style", ["fine", "coarse"])
def test_sentences(parts, style):
    found = cut("".join(parts), style).replace(" ", "").split("|")
    assert found == ["".join(part.split()) for part in parts]


@pytest.mark.parametrize("style", ["fine", "coarse"])
def test_a_script_without_spaces_gets_a_token_a_character(style):
    corpus = tokenise(["IBM在雾港。他说「好。」ที่นี่ 서울에 cafe\u0301"], ["1"], style)
    assert corpus.sentences() == [
        ["IBM", "在", "雾", "港", "。"],
        ["他", "说", "「", "好", "。", "」"],
        ["ที่", "นี่", "서울에", "cafe\u0301"],
    ]
