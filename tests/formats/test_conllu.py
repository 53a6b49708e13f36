import pytest

from nerblend.corpus import Corpus
from nerblend.errors import InputError
from nerblend.formats.conllu import read_conllu, with_parse, write_conllu
from nerblend.formats.read import read, read_corpus
from tests.formats.small import save

FIRST = """\
# newdoc id = a
# text = p53's gone
1-2\tp53's\t_\t_\t_\t_\t_\t_\t_\t_
1\tp53\tp53\tNOUN\tNN\t_\t3\tnsubj\t_\tSpaceAfter=No|NER=B-gene
2\t's\tbe\tAUX\t_\t_\t3\taux\t_\t_
2.1\tnow\t_\t_\t_\t_\t_\t_\t_\t_
3\tgone\tgo\tVERB\tVBN\t_\t0\troot\t_\t_

"""
SECOND = "1\t#\t#\tSYM\tSYM\t_\t0\troot\t_\t_\n2\t_\t_\tX\tXX\t_\t1\tdep\t_\t_\n"


def test_reading_and_writing(tmp_path):
    path = save(tmp_path / "a.txt", FIRST + SECOND)
    write_conllu(tmp_path / "b", read_conllu(path))
    for corpus in (read_corpus(path), read_conllu(tmp_path / "b")):
        assert corpus.sentences() == [["p53", "'s", "gone"], ["#", "_"]]
        assert corpus.document_ids == ("a",)
        assert corpus.syntax.head.tolist() == [2, 1, 0, 0, -1]
        assert corpus.syntax.pos.strings() == ["NN", "AUX", "VBN", "SYM", "XX"]
        assert corpus.syntax.lemma.strings()[:3] == ["p53", "be", "go"]
    assert read(path).spans.triples() == [(0, 1, "gene")]


def test_shards_join_in_order(tmp_path):
    shards = [save(tmp_path / "1", FIRST), save(tmp_path / "2", SECOND)]
    corpus = Corpus.of([[["p53"], ["'s", "gone", "#", "_"]]])
    assert with_parse(corpus, shards).syntax.head.tolist() == [0, 1, 0, 0, -1]
    for paths, cause in (
        (shards[::-1], '2:1: expected "p53", found "#"'),
        (shards[:1], "ends after 3 of 5 tokens"),
        ([*shards, shards[1]], "expected no more tokens"),
    ):
        with pytest.raises(InputError, match=cause):
            with_parse(corpus, paths)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\t3\taux", "\t9\taux", ":5: the head"),
        ("3\tgone", "4\tgone", ":7: tokens must count"),
        ("\tbe\t", " be ", ":5: .* is not CoNLL-U"),
        ("NER=B-gene", "", "no token has a label"),
    ],
)
def test_refusals(old, new, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(save(tmp_path / "a", FIRST.replace(old, new)))
