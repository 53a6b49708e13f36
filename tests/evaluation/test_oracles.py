from nerblend.corpus import Corpus, Spans
from nerblend.evaluation.agreement import shared_entities
from nerblend.evaluation.oracles import oracle_span, oracle_token

GOLD = Spans.of([(0, 3, "X"), (4, 5, "X"), (6, 7, "Y")])
OUTPUTS = {
    "a": Spans.of([(0, 2, "X"), (4, 5, "X"), (7, 8, "X")]),
    "b": Spans.of([(1, 3, "X"), (5, 6, "X"), (7, 8, "X")]),
}


def test_the_token_oracle_pieces_labels_together_and_keeps_errors_that_all_make():
    found = oracle_token(Corpus.of([[list("abcdefgh")]]), GOLD, OUTPUTS, ("X", "Y"))
    assert found.triples() == [(0, 3, "X"), (4, 5, "X"), (7, 8, "X")]


def test_the_span_oracle_takes_only_whole_entities():
    assert oracle_span(GOLD, OUTPUTS).triples() == [(4, 5, "X")]


def test_agreement_counts_exactly_shared_entities():
    assert shared_entities([*OUTPUTS.values(), GOLD]).tolist() == [[3, 1, 1], [1, 3, 0], [1, 0, 3]]
