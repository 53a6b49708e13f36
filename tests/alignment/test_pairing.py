"""Which document of one file is which of the other."""

import pytest

from tests.alignment.offsets import columns, jsonl

PARIS, HILTON = "[Paris|LOC] again today", "[Paris|PER] again today"
OSLO, NONE = "Rain in [Oslo|LOC] all week", "Nothing to see here"


def marked(name, *sentences):
    return f"-DOCSTART-\t{name}\tO\n\n{columns(*sentences)}\n"


RIGHT = {
    "one text under two ids": (
        jsonl(("a", PARIS), ("b", HILTON)),
        jsonl(("b", HILTON), ("a", PARIS)),
    ),
    "one id for two texts": (jsonl(("a", PARIS), ("a", OSLO)), jsonl(("a", OSLO), ("a", PARIS))),
    "one id and text twice": (
        jsonl(("a", PARIS), ("b", NONE), ("a", HILTON)),
        jsonl(("b", NONE), ("a", PARIS), ("a", HILTON)),
    ),
    "counted from 0 and from 1": (
        jsonl((1, PARIS), (2, HILTON)),
        jsonl((0, PARIS), (1, HILTON)),
    ),
    "numbered again after a shuffle": (
        jsonl((1, PARIS), (2, NONE), (3, OSLO)),
        jsonl((1, OSLO), (2, PARIS), (3, NONE)),
    ),
    "no ids": (jsonl(("a", PARIS), ("b", OSLO)), jsonl(OSLO, PARIS)),
    "an empty document": (
        jsonl(("a", ""), ("b", PARIS), ("c", OSLO)),
        jsonl(("c", OSLO), ("b", PARIS), ("d", " ")),
    ),
    "respelt and reordered": (
        jsonl(("a", PARIS), ("b", OSLO)),
        jsonl(("b", OSLO.replace("Rain", "Rian")), ("a", PARIS.replace("today", "2day"))),
    ),
    "a document a sentence": (
        jsonl(("a", f"{PARIS}. {OSLO}."), ("b", NONE)),
        jsonl(NONE, f"{PARIS}.", f"{OSLO}."),
    ),
    "all in one document": (jsonl(PARIS, NONE, OSLO), jsonl(f"{PARIS}\n\n{NONE}\n\n{OSLO}")),
    "tokens by id": (
        marked("a", "Paris/B-LOC again") + marked("b", "Paris/B-PER again"),
        marked("b", "Paris/B-PER again") + marked("a", "Paris/B-LOC again"),
    ),
    "tokens by text": (
        columns("Paris/B-LOC again and again", "Hilton/B-PER again and again"),
        columns("Hilton/B-PER again and again", "Paris/B-LOC again and again"),
    ),
    "labels alone by id": (
        marked("a", "Paris/B-LOC again") + marked("b", "in Oslo/B-LOC"),
        marked("b", "_ _/B-LOC") + marked("a", "_/B-LOC _"),
    ),
    "respelt sentences in another order": (
        jsonl(("a", f"{PARIS}. {NONE}."), ("b", f"{OSLO}.")),
        columns(
            "Rian in Oslo/B-LOC all week .", "Paris/B-LOC again 2day .", "Nothing to see her ."
        ),
    ),
    "tokens against offsets": (
        jsonl(("a", PARIS), ("b", HILTON)),
        marked("b", "Paris/B-PER again today") + marked("a", "Paris/B-LOC again today"),
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_each_document_meets_its_own(name, score):
    for gold, found in (RIGHT[name], RIGHT[name][::-1]):
        result = score(gold, found)
        assert result.totals == [2, 2, 2], result.err


def test_ids_are_not_overruled_to_get_a_better_score(score):
    swapped = jsonl(("b", PARIS), ("a", HILTON))
    assert score(jsonl(("a", PARIS), ("b", HILTON)), swapped).totals == [2, 2, 0]


@pytest.mark.parametrize(
    ("found", "cause"),
    [
        (jsonl(("a", PARIS), ("c", NONE)), 'document "b"'),
        (jsonl(("a", PARIS.replace("today", "2day")), ("c", NONE)), 'document "b"'),
        (jsonl(("a", PARIS), ("b", OSLO), ("c", NONE), ("d", "More")), 'found:4: document "d"'),
        (jsonl(("a", PARIS), ("b", OSLO), ("c", NONE), ("a", PARIS)), "or is given twice"),
        (
            jsonl(("a", PARIS), ("b", "Snow fell on the far north coast"), ("c", NONE)),
            "found:2: expected",
        ),
        (jsonl(("a", PARIS), ("b", "Rain in [Oslo|LOC]"), ("c", NONE)), '"all week"'),
    ],
    ids=["missing", "missing and respelt", "extra", "twice", "another text", "cut short"],
)
def test_files_with_different_documents_are_refused(found, cause, score):
    result = score(jsonl(("a", PARIS), ("b", OSLO), ("c", NONE)), found)
    assert (result.code, result.out) == (1, "")
    assert cause in result.err
