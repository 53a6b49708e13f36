import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import BILOU, IOB2, IOBES, Tokens

from nerblend.corpus import Column
from nerblend.formats.labelled import ReadOptions
from nerblend.formats.tags import decode


def entities(tags, **options):
    spans, notes = decode(Column.of(tags), np.array([0, len(tags)]), ReadOptions(**options))
    return spans.triples(), len(notes)


def sequences(prefixes):
    tags = ["O", *(f"{prefix}-{name}" for prefix in prefixes for name in ("a", "b-c"))]
    return st.lists(st.sampled_from(tags), min_size=1, max_size=25)


@pytest.mark.parametrize(("prefixes", "scheme"), [("BI", None), ("BIES", "bioes")])
@given(st.data())
def test_begin_is_seqevals_default(prefixes, scheme, data):
    tags = data.draw(sequences(prefixes))
    expected = [(start, last + 1, name) for name, start, last in get_entities(tags)]
    assert entities(tags, scheme=scheme)[0] == expected


@pytest.mark.parametrize(
    ("prefixes", "scheme", "peer"),
    [("BI", "iob2", IOB2), ("BIES", "bioes", IOBES), ("BILU", "bilou", BILOU)],
)
@given(st.data())
def test_drop_is_seqevals_strict_mode(prefixes, scheme, peer, data):
    tags = data.draw(sequences(prefixes))
    expected = [(e.start, e.end, e.tag) for e in Tokens(tags, peer).entities]
    found, repairs = entities(tags, scheme=scheme, repair="drop")
    assert found == expected
    assert repairs == len(entities(tags, scheme=scheme)[0]) - len(expected)


def test_stray_labels_do_not_make_a_file_iob1():
    tags = ["B-a", "O", "I-a", "I-a", "O", "I-a", "O", "B-a"]
    assert entities(tags, repair="drop") == ([(0, 1, "a"), (7, 8, "a")], 2)
    assert len(entities(tags, repair="drop", scheme="iob1")[0]) == 4


def test_nothing_in_iob1_needs_repair():
    tags = ["I-a", "B-a", "I-b", "O", "I-a"]
    expected = [(0, 1, "a"), (1, 2, "a"), (2, 3, "b"), (4, 5, "a")]
    assert entities(tags, repair="drop") == (expected, 0)


def test_an_entity_ends_with_its_sentence():
    spans, notes = decode(Column.of(["B-a", "I-a"]), np.array([0, 1, 2]), ReadOptions())
    assert (spans.triples(), len(notes)) == ([(0, 1, "a"), (1, 2, "a")], 1)
