"""The parts of the `transformers` kind that need no PyTorch."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import nerblend as api
from nerblend.bundle import ROOT
from nerblend.corpus import Scheme
from nerblend.formats.documents import Mention
from nerblend.launch.config import resolve
from nerblend.overlay import overlay
from nerblend.taggers import transformer
from nerblend.taggers.transformer.pieces import IGNORED, Pieces, windows


@given(st.integers(0, 3000), st.integers(8, 510), st.booleans())
def test_each_piece_counts_in_one_window_and_has_its_margins(length, size, overlap):
    margin = size // 8 * overlap
    cut = list(windows(length, size, margin))
    assert [i for w in cut for i in range(w.first, w.after)] == list(range(length))
    assert (len(cut) == 1) == (0 < length <= size)
    for w in cut:
        assert w.end - w.start <= size
        assert (w.start, w.end) == (max(w.first - margin, 0), min(w.after + margin, length))


def test_words_are_found_in_pieces_that_carry_spaces_punctuation_or_single_bytes():
    text = "TNFα binds IL-2,"
    offsets = [
        (0, 2),
        (2, 3),
        (3, 4),
        (3, 4),
        (4, 10),
        (10, 11),
        (11, 13),
        (13, 14),
        (14, 15),
        (15, 16),
    ]
    encoding = SimpleNamespace(offsets=offsets, word_ids=[0] * 4 + [1] + [2] * 5, ids=range(10))
    pieces = Pieces.of(text, encoding)
    words = [text[start:end] for start, end in zip(pieces.start, pieces.end, strict=True)]
    assert words == ["TNFα", "binds", "IL", "-", "2", ","]
    mentions = [Mention(0, 3, "X"), Mention(11, 13, "X"), Mention(11, 15, "X")]
    labels = pieces.labels(mentions, Scheme("iob2", ("X",))).tolist()
    assert labels == [2, IGNORED, IGNORED, IGNORED, 0, IGNORED, 2, 1, 1, 0]


@pytest.mark.parametrize(
    ("labels", "entities"),
    [
        ("B-a I-a B-a O I-b I-a", [(0, 2, "a"), (2, 3, "a"), (4, 5, "b"), (5, 6, "a")]),
        ("S-a B-a E-a U-b B-b L-b", [(0, 1, "a"), (1, 3, "a"), (3, 4, "b"), (4, 6, "b")]),
        ("Gene Gene 0 Species O O", [(0, 2, "Gene"), (3, 4, "Species")]),
    ],
)
def test_labels_of_any_scheme_become_entities(labels, entities):
    places = np.arange(6)
    found = Pieces(places, places, places, places + 1).mentions(labels.split(), np.full(6, 0.5))
    assert [(m.start, m.end, m.type) for m in found] == entities
    assert [m.confidence for m in found] == [0.5 ** (end - start) for start, end, _ in entities]


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    monkeypatch.delitem(sys.modules, f"{transformer.__name__}.network", raising=False)
    monkeypatch.delattr(transformer, "network", raising=False)
    with pytest.raises(api.InputError, match=r"pip install '\.\[transformers\]'"):
        api.train(tagger={"kind": "transformers", "model": "any"}).tag("text")


def test_the_biobert_preset_fine_tunes_on_five_corpora_and_asks_for_a_gpu():
    suite, preset = (
        yaml.safe_load((ROOT / f"config/{n}.yaml").read_text()) for n in ("suite", "biobert")
    )
    studies = {
        name: overlay(suite["studies"].get(name, {}), new)
        for name, new in preset["studies"].items()
    }
    config = resolve(preset | {"studies": studies})
    assert [list(study.pools)[-1] for study in config.studies.values()] == ["biobert"] * 5
    tagger = config.outside_taggers()["biobert"]
    assert (tagger.learns, tagger.settings.gpus) == (True, 1)
