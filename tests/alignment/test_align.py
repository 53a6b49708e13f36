import numpy as np
import pytest

from nerblend.alignment.align import read_aligned, read_systems
from nerblend.alignment.transfer import locate
from nerblend.errors import InputError
from nerblend.formats.read import read
from nerblend.formats.write import write
from tests.formats.small import GOLD, SYSTEM, conll, save

SECOND = {"102": GOLD["102"]}


@pytest.fixture
def gold(tmp_path):
    return read(save(tmp_path / "gold", conll(GOLD)))


def test_systems_supply_what_the_others_lack(gold, tmp_path):
    paths = [
        save(tmp_path / "labels", conll(SYSTEM, "{1}".format, marker="")),
        save(tmp_path / "odd", conll(SYSTEM, marker="", gap="").replace('"\t', "``\t")),
        save(tmp_path / "bare", conll(SYSTEM, marker="").replace("protein", "PROTEIN")),
        save(tmp_path / "marked", conll(SYSTEM)),
    ]
    corpus, outputs = read_systems(paths)
    assert corpus.sentences() == gold.corpus.sentences()
    assert corpus.document_ids == ("101", "102")
    assert len({tuple(spans.triples()) for spans in outputs.values()}) == 1


def test_an_offset_file_must_hold_every_document(gold, tmp_path):
    part = read(save(tmp_path / "part", conll(SECOND)))
    write(tmp_path / "part.pubtator", part.corpus, part.spans)
    with pytest.raises(InputError, match=r'document "101" \(.*gold:3\) is missing'):
        read_aligned(gold.path, [tmp_path / "part.pubtator"])
    with pytest.raises(InputError, match=r'part.pubtator:1: expected "binds"'):
        read_aligned(gold.path, [save(tmp_path / "part.pubtator", "1|t|IL-2 gene blocks it\n")])


@pytest.mark.parametrize(
    "content",
    [
        conll(SECOND),
        conll({"other": SECOND["102"]}),
        conll({"": SECOND["102"][::-1]}, marker=""),
        conll(SECOND, marker="", gap=""),
        conll(SECOND).replace("(\t", "-LRB-\t").replace("lack\t", "<unk>\t"),
    ],
    ids=["same", "renamed", "shuffled", "unbroken", "respelt"],
)
@pytest.mark.parametrize("extension", ["iob2", "xml"])
def test_labelled_documents_are_found_by_their_text(content, extension, gold, tmp_path):
    part = read(save(tmp_path / "part", content))
    if extension == "xml" and "<unk>" not in content:
        write(tmp_path / "part.xml", part.corpus, part.spans)
        part = read(tmp_path / "part.xml")
    covered, spans = locate(part, gold.corpus)
    assert np.flatnonzero(covered).tolist() == list(range(17, 31))
    assert spans.triples() == gold.spans.triples()[3:]


def test_a_repeated_text_is_matched_by_id(tmp_path):
    corpus = read(save(tmp_path / "all", conll({"1": GOLD["102"], "102": GOLD["102"]}))).corpus
    covered, _ = locate(read(save(tmp_path / "part", conll(SECOND))), corpus)
    assert covered.tolist() == [False] * 14 + [True] * 14


def test_only_whole_sentences_are_covered(gold, tmp_path):
    part = conll({"": [GOLD["102"][0], "They/O lack/B-protein"]}, marker="")
    covered, spans = locate(read(save(tmp_path / "part", part)), gold.corpus)
    assert (covered.sum(), len(spans)) == (8, 3)


@pytest.mark.parametrize("old", ["lack\tO\n", "die\tO\n"])
def test_a_document_that_matches_nothing_is_refused(old, gold, tmp_path):
    part = read(save(tmp_path / "part", conll(SECOND).replace(old, "")))
    with pytest.raises(InputError, match=r'part:3: document "102".* matches nothing'):
        locate(part, gold.corpus)
