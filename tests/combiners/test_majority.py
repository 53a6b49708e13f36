from collections import Counter

from nerblend.combiners.registry import create
from nerblend.corpus import Corpus, Spans
from tests.combiners.pools import simulated_corpus, simulated_pool

TEXT = Corpus.of([[list("abcdefgh")]])


def named(*systems):
    return {str(i): Spans.of(entities) for i, entities in enumerate(systems)}


def majority(*systems):
    outputs = named(*systems)
    found, share = create("majority").fit(TEXT, outputs).predict_with_confidence(TEXT, outputs)
    return dict(zip(found.triples(), share.tolist(), strict=True))


def test_it_keeps_what_a_plain_count_keeps():
    corpus, gold = simulated_corpus()
    outputs = simulated_pool(gold, [0.3] * 4)
    votes = Counter(entity for found in outputs.values() for entity in found.triples())
    found = create("majority").fit(corpus, outputs).predict(corpus, outputs)
    assert found.triples() == sorted(entity for entity, count in votes.items() if count > 2)


def test_only_the_systems_that_emit_a_type_vote_on_it():
    gene, other_gene, drug = (0, 1, "gene"), (2, 3, "gene"), (4, 5, "drug")
    assert majority([gene, drug], [gene], [other_gene], []) == {gene: 2 / 3, drug: 1}


def test_of_two_winners_that_overlap_the_larger_share_stays():
    gene, drug = (0, 2, "gene"), (1, 3, "drug")
    assert majority([gene], [gene], [(5, 6, "gene")], [drug]) == {drug: 1}


def test_a_fitted_vote_remembers_the_types_that_a_short_text_does_not_show():
    gene = [(0, 1, "gene")]
    fitted = create("majority").fit(TEXT, named(gene, gene, gene))
    assert fitted.predict(TEXT, named(gene, [], [])).triples() == []
