"""The same text, respelt, is scored. A shifted one is refused."""

import pytest

from tests.alignment.offsets import columns, jsonl

TWEETS = "omg u r gr8 Anna/B-PER , see you in New/B-LOC York/I-LOC next week", "thx a lot guys !"
TEXT = 'He said "go to [Zürich|LOC]" (twice), and teh man from [St. Gallen|LOC] did so at once.'


def test_tokens_may_be_corrected_if_sentences_keep_their_lengths(score):
    corrected = TWEETS[0].replace("u r gr8 Anna", "you are great Ann"), "thanks a lot guys !"
    result = score(columns(*TWEETS), columns(*corrected))
    assert result.totals == [2, 2, 2]
    assert 'gold: 5 (first: "you" for "u")' in result.err


@pytest.mark.parametrize(
    "first",
    [
        "omg u r gr8 Anna/B-PER , see you New/B-LOC York/I-LOC next week PAD",
        "omg u r gr8 Anna/B-PER , see New/B-LOC York/I-LOC next week PAD PAD",
        "omg u r gr8 Anna/B-PER , see you in New/B-LOC York/I-LOC ne ##xt",
        "a b c d e/B-PER f g h i j/B-LOC k/I-LOC next week",
    ],
    ids=["by one", "by two", "pieces", "another text"],
)
def test_equal_lengths_do_not_hide_a_shift(first, score):
    result = score(columns(*TWEETS), columns(first, TWEETS[1]))
    assert (result.code, result.out) == (1, "")
    assert "expected" in result.err


@pytest.mark.parametrize(
    ("found", "differences"),
    [
        (jsonl(TEXT.lower().replace("|loc", "|LOC")), 4),
        (jsonl(TEXT.replace('"go', "“go").replace('" (', "” (")), 2),
        (jsonl(TEXT.replace("ü", "u")), 1),
        (jsonl(TEXT.replace("ü", "u\u0308")), 1),
        (jsonl(TEXT.replace("St.", "Saint")), 1),
        (jsonl(TEXT.replace("teh", "the very").rstrip(".")), 3),
        (jsonl("  " + TEXT.replace(" ", "  ")), 0),
        (
            columns(
                "He said `` go to [UNK]/B-LOC '' -LRB- twice -RRB- , and the man from "
                "St./B-LOC Gallen/I-LOC did so at once ."
            ),
            6,
        ),
    ],
    ids=["case", "quotes", "accents", "decomposed", "expanded", "corrected", "blanks", "tokens"],
)
def test_mentions_are_placed_on_a_respelt_text(found, differences, score):
    result = score(jsonl(TEXT), found)
    assert result.totals == [2, 2, 2], result.err
    assert f"gold: {differences} (" in result.err if differences else not result.err
    assert score(found, jsonl(TEXT)).totals == [2, 2, 2]


def test_a_respelt_text_does_not_mend_a_wrong_boundary(score):
    found = TEXT.replace("teh", "the very").replace("Gallen|LOC]", "Galle|LOC]n")
    assert score(jsonl(TEXT), jsonl(found)).totals == [2, 2, 1]


def pubtator(text, *mentions):
    rows = "".join(f"1\t{start}\t{end}\t{quote}\tGene\n" for start, end, quote in mentions)
    return f"1|t|{text}\n{rows}"


GENES = "Both hTERT and IL-2 or -4 bind Abc Abd here."
MENTIONS = (6, 10, "TERT"), (15, 25, "IL-2 or -4"), (31, 34, "Abc")


def test_quotes_may_be_normalised(score):
    found = pubtator(GENES, (6, 10, "tert"), (15, 25, "IL ... 4"), (31, 34, "a binding cassette"))
    result = score(pubtator(GENES, *MENTIONS), found)
    assert result.totals == [3, 3, 3]
    assert "offsets kept: 3" in result.err


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        (GENES, (32, 35, "Abc")),
        (GENES, (35, 38, "Abc")),
        (GENES, (31, 33, "Abc")),
        (GENES, (33, 36, "abc")),
        ("They are CD4+ cells.", (9, 12, "CD4+")),
        ("蓝河大学位于雾港。盐厂迁往石桥。", (9, 15, "大学")),
    ],
    ids=["by one", "by a word", "inclusive end", "respelt too", "before a sign", "bytes"],
)
def test_shifted_offsets_are_refused(text, mention, score):
    result = score(pubtator(text), pubtator(text, mention))
    assert (result.code, result.out) == (1, "")
    assert "seem to be shifted" in result.err


def test_a_blank_token_may_be_dropped(score):
    gold = "in\tO\n \tO\nOslo\tB-LOC\n \tO\n\n \tO\n\nAnna\tB-PER\n \tO\n"
    found = columns("in Oslo/B-LOC", "Anna/B-PER")
    assert score(gold, found).totals == score(found, gold).totals == [2, 2, 2]


def test_the_advice_for_other_tokens_works(score, nerblend, tmp_path):
    gold, found = (
        columns("IL-2/B-X binds", "It does"),
        columns("IL/B-X -/I-X 2/I-X binds", "It does"),
    )
    assert "convert the file to .pubtator" in score(gold, found).err
    assert score(gold, nerblend("convert", tmp_path / "found", "--to", "pubtator").out).totals == [
        1,
        1,
        1,
    ]


def test_normalised_quotes_show_that_blanks_after_a_title_came_later(score):
    gold = "1|t|A title.\n1|a|Loss of MRN3 follows.\n1\t17\t21\tMRN3\tGene\n"
    found = gold.replace("title.", "title.  ").replace("\tMRN3", "\tmarn receptor 3")
    assert score(gold, found).totals == [1, 1, 1]
