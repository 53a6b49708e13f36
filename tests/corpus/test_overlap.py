import pytest

from nerblend.corpus import Corpus
from nerblend.corpus.overlap import shared_documents
from nerblend.corpus.tokenise import tokenise
from nerblend.formats.read import read_corpus

TITLE = "Loss of ZRB-1 (a zinc finger protein) delays the repair of broken chromosomes in mice."
BODY = (
    "We bred animals that lack both copies of the gene. Their fibroblasts kept open breaks for "
    "twice as long as those of litter mates. A single restored copy was enough to undo this."
)
OTHER = "Salt prices in the northern ports rose again last winter, and the ferries stopped running."
STOCK = "(ABSTRACT TRUNCATED AT 250 WORDS)"


def corpus(*texts, style="fine"):
    return tokenise(texts, [str(number) for number in range(len(texts))], style)


@pytest.mark.parametrize(
    "copy",
    [
        corpus(f"{TITLE} {BODY}"),
        corpus(f"{TITLE} {BODY}".lower()),
        corpus(f"{TITLE}\n\n{BODY}", style="coarse"),
        corpus(f"{TITLE} {BODY}".replace("twice", "three times")),
        corpus(TITLE, *BODY.split(". ")),
        corpus(TITLE),
        corpus(f"{TITLE} {BODY} {OTHER[::-1] * 20}"),
        Corpus.of([[f"{TITLE} {BODY}".replace("(", "-LRB- ").replace(")", " -RRB-").split()]]),
    ],
    ids=["same", "lower", "coarse", "edited", "sentences", "title", "paper", "escaped"],
)
def test_a_copy_is_found_under_another_id(copy):
    ours = corpus(OTHER, f"{TITLE} {BODY}")
    assert shared_documents(ours, corpus("Nothing."), copy).tolist() == [False, True]


def test_an_id_or_a_stock_phrase_is_not_enough():
    theirs = corpus(TITLE, f"{OTHER} {STOCK}", STOCK)
    assert not shared_documents(corpus(f"{BODY} {STOCK}"), theirs).any()


def test_short_texts_must_be_equal():
    ours = corpus("Good morning!", "Good night", "蓝河大学位于雾港。", "...")
    theirs = corpus("good morning", "Good nights", "蓝河 大学 位于 雾港", "?")
    assert shared_documents(ours, theirs).tolist() == [True, False, True, False]
    assert not shared_documents(ours).any()
    assert not shared_documents(ours, corpus()).any()
    assert not len(shared_documents(corpus(), ours))


def test_the_known_overlaps_of_real_corpora(mirror):
    def count(test, *training):
        return shared_documents(*(read_corpus(mirror / name) for name in (test, *training))).sum()

    assert count("jnlpba/Genia4EReval2.iob2", "jnlpba/Genia4ERtask2.iob2") == 10
    biored = "biored/Train.PubTator", "biored/Dev.PubTator"
    assert count("tmvar3/goldstandard.txt", *biored) == 161
    assert count("bc5cdr/CDR_TestSet.PubTator.txt", *biored) == 69
