from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nerblend.errors import InputError
from nerblend.formats.documents import Document, Mention, one_line, to_labelled
from nerblend.formats.read import load, read, read_corpus, read_documents
from nerblend.formats.write import write, write_documents
from tests.formats.small import COUNTS, GOLD, SYSTEM, conll, counts, save

EXTENSIONS = ("iob2", "csv", "conllu", "jsonl", "pubtator", "xml", "brat")
PUBTATOR = """\
7|t|IL-2 and β-catenin.
7|a|The hMSH2 <gene> binds T & B cells.
7\t0\t4\tIL-2\tGene\t3558
7\t9\t18\tβ-catenin\tGene
7\t25\t29\tMSH2\tGene\t4436
7\t43\t54\tT & B cells\tCell
7\t47\t54\tB cells\tCell
7\tAssociation\t3558\t4436\tNovel
7\tCID\tD1\tD2

8|t|No abstract
8|a|
"""


def names(labelled):
    return labelled.spans.strings(labelled.corpus.words)


@pytest.mark.parametrize(
    "content", [PUBTATOR, PUBTATOR.replace("\n", "  \n"), "\ufeff" + PUBTATOR.replace("\n", "\r\n")]
)
def test_pubtator(content, tmp_path):
    labelled = read(save(tmp_path / "a.txt", content))
    assert labelled.corpus.document_ids == ("7", "8")
    assert names(labelled) == ["IL - 2", "β - catenin", "hMSH2", "T & B cells"]
    assert [(n.line, n.kind.split(", ")[-1]) for n in labelled.all_notes] == [
        (5, "widened"),
        (7, "left out"),
    ]


def test_types_are_chosen_before_nesting_is_resolved():
    mentions = (Mention(0, 10, "Cell"), Mention(0, 3, "Gene"))
    assert names(to_labelled([Document("1", "CD4 T cell", mentions)], ["gene"])) == ["CD4"]


def test_a_mention_outlasts_a_sentence_break():
    labelled = to_labelled([Document("1", "See Ab. Cd here. More.", (Mention(4, 10, "x"),))])
    assert [len(sentence) for sentence in labelled.corpus.sentences()] == [6, 2]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 5)), max_size=8))
def test_the_longest_of_overlapping_mentions_stays(places):
    places = [(start, min(start + size, 10)) for start, size in places]
    kept = []
    for start, end in sorted(places, key=lambda p: (p[0] - p[1], p[0])):
        if all(end <= a or b <= start for a, b, _ in kept):
            kept.append((start, end, "x"))
    mentions = tuple(Mention(2 * start, 2 * end - 1, "x") for start, end in places)
    labelled = to_labelled([Document("1", "a " * 10, mentions)])
    assert labelled.spans.triples() == sorted(kept)
    assert len(labelled.all_notes) == len(places) - len(kept)


def test_brat_counts_its_own_line_ends(tmp_path):
    save(tmp_path / "a.txt", "Title\r\nleft and right lung")
    content = "T1\tPart 7 11;22 26\tleft lung\r\nR1\tOf Arg1:T1 Arg2:T1\r\n#1\tNote T1\thm\r\n"
    path = save(tmp_path / "a.ann", content)
    assert read_documents(tmp_path)[0].mentions == (Mention(7, 26, "Part", ((11, 22),)),)
    labelled = read(path)
    assert names(labelled) == ["left and right lung"]
    assert "discontinuous" in labelled.notes[0].kind


def test_bioc_passages_and_sentences(tmp_path):
    content = """<?xml version="1.0"?><!DOCTYPE collection SYSTEM "BioC.dtd">
    <collection><document><id>5</id>
    <passage><offset>0</offset><text>A &amp; B</text></passage>
    <passage><offset>8</offset><sentence><offset>8</offset><text>Then p53.</text>
    <annotation><infon key="type">Gene</infon><location offset="13" length="3"/>
    <text>p53</text></annotation></sentence></passage></document></collection>"""
    expected = Document("5", "A & B  \nThen p53.", (Mention(13, 16, "Gene"),))
    assert read_documents(save(tmp_path / "a", content)) == [expected]


@pytest.mark.parametrize(
    "spans",
    [
        '"spans": [{"start": 2, "end": 5, "label": "Gene"}]',
        '"entities": [{"start_offset": 2, "end_offset": 5, "type": "Gene", "text": "p53"}]',
        '"label": [[2, 5, "Gene"]]',
    ],
)
def test_json_spans(spans, tmp_path):
    path = save(tmp_path / "a", f'{{"id": 3, "text": "a p53", {spans}}}\n')
    assert read_documents(path) == [Document("3", "a p53", (Mention(2, 5, "Gene"),))]


def test_a_few_wrong_offsets_are_counted(tmp_path):
    lines = ["1|t|" + "p53 " * 40, *(f"1\t{4 * i}\t{4 * i + 3}\tp53\tGene" for i in range(38))]
    lines += ["1\t152\t155\tp63\tGene", "1\t159\t170\tp53\tGene"]
    labelled = read(save(tmp_path / "a", "\n".join(lines)))
    assert len(labelled.spans) == 39
    assert [note.line for note in labelled.notes] == [40, 41]


BIOC = "<collection>\n<document><passage><offset>{}</offset><text>{}</text></passage></document>"
ENTITY = '<?xml version="1.0"?>\n<!DOCTYPE collection [<!ENTITY a "b">]>' + BIOC.format(0, "&a;")


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (PUBTATOR.replace("7|t|", "7|t| "), 3, "seem to be shifted"),
        (PUBTATOR.replace("7\t9\t18\t", "7 9 18 "), 4, "not a title"),
        (PUBTATOR.replace("\t9\t18", "\t9\tx"), 4, "a mention needs"),
        (ENTITY + "</collection>", 2, "entities are not expanded"),
        (BIOC.format(0, "a"), 2, "not well-formed"),
        (BIOC.format("x", "a") + "</collection>", 2, "whole number"),
        (BIOC.format(10**11, "a") + "</collection>", 2, "far beyond"),
        ("<!DOCTYPE html><html></html>", 1, "not a BioC"),
        ('{"text": "a", "spans": [{"start": 0}]}', 1, "whole numbers"),
        ('{"text": "a"}', 1, "no labels"),
        (
            '{"text":"a","spans":[],"token_starts":[0],"token_ends":[9],"sentence_starts":[0]}',
            1,
            "do not fit",
        ),
    ],
)
def test_refusals(content, line, cause, tmp_path):
    with pytest.raises(InputError, match=f"(?s)file:{line}: .*{cause}"):
        read(save(tmp_path / "file", content))


def test_one_shifted_file_in_a_large_folder_is_refused(tmp_path):
    for name, size, shift in (("good", 100, 0), ("moved", 3, 1)):
        save(tmp_path / f"{name}.txt", " " * shift + "p53 " * size)
        lines = (f"T{i}\tGene {4 * i} {4 * i + 3}\tp53\n" for i in range(size))
        save(tmp_path / f"{name}.ann", "".join(lines))
    with pytest.raises(InputError, match=r"moved\.ann:1: 3 of 3"):
        read(tmp_path)


def test_reading_text_never_looks_at_annotations(tmp_path):
    path = save(tmp_path / "a", PUBTATOR.replace("\t9\t18", "\t9\tx"))
    assert [d.mentions for d in read_documents(path, annotations=False)] == [(), ()]
    assert read_corpus(path).sentences()[-1] == ["No", "abstract"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("I saw vitamin B\n", [["I", "saw", "vitamin", "B"]]),
        ("7\tA cell of this kind dies\n", [["A", "cell", "of", "this", "kind", "dies"]]),
        ("IL-2\n#\n\nText\n", [["IL-2", "#"], ["Text"]]),
        ("IL-2\tNN\nbinds\tVBZ\n", [["IL-2", "binds"]]),
        ("IL-2 B-gene\nbinds O\n", [["IL-2", "binds"]]),
    ],
)
def test_plain_text_is_told_from_tokens(content, expected, tmp_path):
    assert read_corpus(save(tmp_path / "a.txt", content)).sentences() == expected


@st.composite
def documents(draw):
    text = draw(st.text('ab β<&"|.\n\r\t\U0001f600', max_size=15)) + "z"
    places = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    mentions = [Mention(a, b, "x-y", identifier="7") for a, b in draw(st.lists(places, max_size=3))]
    return Document(draw(st.sampled_from(["1", "../a b", "é~2", ".x"])), text, tuple(mentions))


@pytest.mark.parametrize("extension", ["jsonl", "xml", "brat", "pubtator"])
@given(st.lists(documents(), min_size=1, max_size=3))
def test_offset_formats_keep_every_mention(extension, tmp_path_factory, written):
    def key(document):
        text = one_line(document.text) if extension == "pubtator" else document.text
        return document.id, text, document.mentions

    path = tmp_path_factory.mktemp("out") / f"a.{extension}"
    write_documents(path, written)
    assert Counter(map(key, read_documents(path))) == Counter(map(key, written))
    assert list(path.parent.iterdir()) == [path]


def test_any_format_scores_against_any_other(nerblend, tmp_path):
    for name, content in (("gold", GOLD), ("found", SYSTEM)):
        # A folder is read in the order of its names, which is not this one.
        source = save(tmp_path / name, conll(content).replace(":101", ":103"))
        for extension in EXTENSIONS:
            assert nerblend("convert", source, "-o", f"{source}.{extension}").code == 0
    for ours, theirs in product(EXTENSIONS, repeat=2):
        pair = tmp_path / f"gold.{ours}", tmp_path / f"found.{theirs}"
        assert counts(nerblend("score", *pair, "--format", "tsv")) == COUNTS, (ours, theirs)


def test_json_lines_keeps_a_whole_corpus(tmp_path):
    corpus = read_corpus(save(tmp_path / "a", PUBTATOR), style="coarse")
    spans = to_labelled(read_documents(tmp_path / "a"), corpus=corpus).spans
    write(tmp_path / "a.jsonl.gz", corpus, spans, confidence=[0.5] * len(spans))
    back = read(tmp_path / "a.jsonl.gz")
    assert back.corpus.sentences() == corpus.sentences()
    assert (back.corpus.texts, back.corpus.document_ids) == (corpus.texts, corpus.document_ids)
    assert (back.corpus.offsets == corpus.offsets).all()
    assert back.spans.triples() == spans.triples()


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_offsets_and_confidences_do_not_hinder_reading(extension, tmp_path):
    for name, content in (
        ("text", PUBTATOR),
        ("tokens", conll(GOLD) + conll({"102": GOLD["101"]})),
    ):
        given_ = read(save(tmp_path / name, content))
        path = tmp_path / f"{name}.{extension}"
        write(path, given_.corpus, given_.spans, [0.25] * len(given_.spans), offsets=True)
        back = read(path)
        assert back.corpus.document_ids == given_.corpus.document_ids
        assert "|".join(names(back)).replace(" ", "") == "|".join(names(given_)).replace(" ", "")


def test_a_column_file_gives_offsets_and_confidences(tmp_path):
    labelled = to_labelled([Document("1", "A  p53", (Mention(3, 6, "Gene"),))])
    write(tmp_path / "a", labelled.corpus, labelled.spans, [0.87654], offsets=True)
    assert (tmp_path / "a").read_text() == "A\t0\t1\t_\tO\np53\t3\t6\t0.8765\tB-Gene\n\n"


@pytest.mark.parametrize(
    ("name", "differing", "outside"),
    [("GNormPlus_Test", 4, 0), ("GNormPlus_Train", 35, 0), ("tmVar3_Train", 20, 1)],
)
def test_the_known_quirks_of_real_corpora(name, differing, outside, mirror):
    kinds = Counter(n.kind.split()[1] for n in load(mirror / f"abstracts/{name}.PubTator").notes)
    assert (kinds["that"], kinds["outside"]) == (differing, outside)


def test_real_files_hold_what_their_lines_say(mirror):
    for path in sorted(mirror.glob("abstracts/*_Test.PubTator")):
        lines = path.read_text().splitlines()
        found = read_documents(path)
        assert len(found) == sum("|t|" in line for line in lines)
        assert sum(len(d.mentions) for d in found) == sum("\t" in line for line in lines)
    papers = read_documents(mirror / "cellfinder")
    assert sum(len(paper.mentions_of(["GeneProtein"])) for paper in papers) == 1750
    bioc = mirror / "abstracts/PMtask_TestSet.xml"
    assert len(read_documents(bioc)) == bioc.read_text().count("<document>")
