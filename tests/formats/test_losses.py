"""What a format cannot hold is counted or refused."""

import json
from pathlib import Path

import pytest

from nerblend.formats.read import read
from tests.formats.small import save

pytestmark = pytest.mark.usefixtures("here")

KEPT = [
    "#",
    "#NYC",
    "# 3",
    "#newdoc",
    '"',
    "a b",
    "=1",
    "O",
    "sep=;",
    "token",
    "1|t|a",
    "<?xml",
    '{"a":',
]
AT_RISK = [
    "-DOCSTART-",
    "###MEDLINE:1",
    "# a = b",
    "# newdoc",
    "#doc_id=1",
    '"a,b"',
    '"O"',
    "'=1",
    "\ufeffa",
]


@pytest.mark.parametrize("extension", ["iob2", "csv", "conllu"])
@pytest.mark.parametrize("token", [*KEPT, *AT_RISK, " ", "a\tb", "a\nb"])
@pytest.mark.parametrize("place", [0, 1])
def test_a_token_is_kept_counted_or_refused(token, place, extension, nerblend):
    tokens = ["p53", "binds", "it"]
    tokens[place] = token
    save(Path("in"), json.dumps({"tokens": tokens, "tags": ["B-x", "B-y", "O"]}))
    result = nerblend("convert", "in", "-o", output := Path(f"out.{extension}"))
    if result.code:
        assert token in AT_RISK
        assert "--to jsonl" in result.err
        assert not output.exists()
    else:
        back = read(output)
        assert back.spans.triples() == [(0, 1, "x"), (1, 2, "y")]
        assert (back.corpus.words.strings() != tokens) == ("written with" in result.err)


@pytest.mark.parametrize(
    ("fields", "form", "message"),
    [
        ({"id": "a|b"}, "pubtator", 'ids with a "|"'),
        ({"id": "#1"}, "pubtator", "read as a comment"),
        ({"text": "p53\nand\nmore"}, "pubtator", "further line ends"),
        ({"text": "p53\f"}, "bioc", "control characters"),
        ({"id": "O"}, "conll", "document ids"),
        ({"spans": [[0, 3, "a|b"]]}, "conllu", 'cannot hold the "|"'),
        (
            {"spans": [{"start": 0, "end": 3, "label": "x", "identifier": "7"}]},
            "conll",
            "concept ids",
        ),
    ],
)
def test_other_losses_are_named(fields, form, message, nerblend):
    save(Path("in"), json.dumps({"id": "1", "text": "p53", "spans": [[0, 3, "x"]]} | fields))
    assert message in nerblend("convert", "in", "--to", form).err
