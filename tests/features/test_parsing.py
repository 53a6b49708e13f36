import pytest

from nerblend.bundle import ROOT
from nerblend.corpus import Corpus
from nerblend.features.parsing import parse
from nerblend.formats.conllu import with_parse
from nerblend.formats.read import read_corpus

TEXT = ROOT / "resources/sample/fly/gold.PubTator"
PARSES = ROOT / "resources/sample/parses.conllu.gz"


def rows(corpus):
    syntax = corpus.syntax
    columns = (corpus.words, syntax.lemma, syntax.pos, syntax.relation)
    return list(zip(*(column.strings() for column in columns), syntax.head.tolist(), strict=True))


def test_shards_join_to_the_whole_parse(nerblend, tmp_path):
    whole, shards = tmp_path / "whole.conllu", [tmp_path / f"{i}.conllu" for i in (1, 2, 3)]
    nerblend("step", "parse", TEXT, "--parses", PARSES, "-o", whole)
    for number, path in enumerate(shards, 1):
        nerblend(
            "step", "parse", TEXT, "--parses", whole, "--shard", number, "--shards", 3, "-o", path
        )
    corpus = read_corpus(TEXT)
    assert rows(with_parse(corpus, shards)) == rows(with_parse(corpus, [whole]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (
            ["--parses", PARSES],
            'lack 1 of 1 sentences, the first in document new: "Unparsed text ."',
        ),
        (["--parses", PARSES, "--shard", 0], "no shard 0 of 1"),
        (["--parses", PARSES, "--shards", 2], "no more shards than sentences"),
        (["--model", "no/such/model"], "not a spaCy model"),
        (["--model", "blank:en"], "no dependency parser"),
        ([], "either --model"),
    ],
)
def test_refusals(nerblend, tmp_path, options, cause):
    text, output = tmp_path / "new.txt", tmp_path / "new.conllu"
    text.write_text("Unparsed text.")
    result = nerblend("step", "parse", text, *options, "-o", output)
    assert result.code == 1 and cause in result.err and not output.exists()


def test_spacy_keeps_our_tokens_and_sentences(mirror):
    first = ["The", "IL-2R/p55", "protein", "binds", "ligands", "."]
    corpus = Corpus.of([[first, ["It", "ends", ".", "It", "starts", "."]]])
    parsed = parse(corpus, str(mirror / "models/en_core_web_sm-3.8.0"))
    assert rows(parsed)[2:5] == [
        ("protein", "protein", "NN", "nsubj", 1),
        ("binds", "bind", "VBZ", "ROOT", 0),
        ("ligands", "ligand", "NNS", "dobj", -1),
    ]
    assert (parsed.syntax.head == 0).sum() == 2
