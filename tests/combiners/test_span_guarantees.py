"""What `span` promises on any pool, checked on seeded simulated ones."""

import numpy as np
import pytest

from nerblend.combiners.registry import create
from nerblend.corpus import Spans
from nerblend.evaluation.scores import f_score
from tests.combiners.pools import first_documents, simulated_corpus, simulated_system

CORPUS, GOLD = simulated_corpus(80)
LABELLED = first_documents(CORPUS, 10)
seeded = pytest.mark.parametrize("seed", range(8))
with_and_without_labels = pytest.mark.parametrize("labels", [(), (GOLD, LABELLED)], ids=len)


def pool(seed, worst=0.6, specialists=True):
    """Two to six systems of any quality, some of which emit only one type."""
    random, systems = np.random.default_rng(seed), []
    for number in range(2 + seed % 5):
        found = simulated_system(GOLD, random.uniform(0.02, worst), 10 * seed + number)
        narrow = specialists and number > 0 and random.random() < 0.3
        systems.append(found.with_types(["person"]) if narrow else found)
    return systems


def combined(systems, labels=(), method="span"):
    outputs = {str(number): found for number, found in enumerate(systems)}
    return create(method).fit(CORPUS, outputs, *labels).predict(CORPUS, outputs)


@seeded
def test_without_labels_every_entity_on_which_all_agree_is_kept(seed):
    systems = pool(seed)
    agreed = set.intersection(*(set(found.triples()) for found in systems))
    assert agreed
    assert agreed <= set(combined(systems).triples())


@seeded
@with_and_without_labels
def test_copies_of_one_output_give_that_output(seed, labels):
    found = pool(seed)[0]
    assert combined([found] * (2 + seed), labels).triples() == found.triples()


@seeded
@with_and_without_labels
def test_specialists_with_disjoint_types_give_their_union(seed, labels):
    found = pool(seed)[0]
    specialists = [found.with_types([kind]) for kind in found.types]
    assert combined(specialists, labels).triples() == found.triples()


@seeded
@with_and_without_labels
def test_a_copy_an_empty_system_or_another_order_changes_nothing(seed, labels):
    systems = pool(seed)
    before = f_score(GOLD, combined(systems, labels))
    for changed in ([*systems, systems[-1]], [Spans.of([]), *systems], systems[::-1]):
        assert f_score(GOLD, combined(changed, labels)) == pytest.approx(before, abs=0.11)


@seeded
@with_and_without_labels
def test_strong_systems_lose_nothing_to_the_majority_or_with_labels_to_the_best(seed, labels):
    systems = pool(seed, worst=0.12, specialists=False)
    rivals = [combined(systems, method="majority"), *(systems if labels else ())]
    assert f_score(GOLD, combined(systems, labels)) > max(f_score(GOLD, r) for r in rivals) - 0.5


def test_an_entity_inside_another_of_the_same_system_is_a_candidate_too():
    inner = GOLD.take(GOLD.end - GOLD.start > 1)
    inner = Spans(inner.start + 1, inner.end, inner.type, inner.types)
    nested = Spans.of(GOLD.triples() + inner.triples())
    assert combined([nested, GOLD]).triples() == GOLD.triples()
    assert inner.found_in(combined([nested, inner, inner.take(slice(1, None))]))[1:].all()
    assert len(combined([nested, nested])) == len(GOLD)
