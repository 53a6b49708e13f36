import pytest

from nerblend.formats.read import read

TEXTS = {
    "11": "Wnt signals.|a|The wingless gene acts with Notch.",
    "12": "Notch is cleaved.|a|Delta binds it.",
    "13": "Hedgehog patterns the wing.|a|It needs Notch.",
    "14": "An article with no list.|a|Notch again.",
}


def pubtator(path, ids, mentions="", rename=""):
    records = (
        f"{rename}{name}|t|" + TEXTS[name].replace("|a|", f"\n{rename}{name}|a|") + "\n"
        for name in ids
    )
    path.write_text("\n".join(text + mentions * text.startswith("11") for text in records))
    return path


@pytest.fixture
def annotate(nerblend, tmp_path):
    genes, names = tmp_path / "genes.tsv", tmp_path / "names.tsv"
    genes.write_text("11\twg\n12\tN\n13\thh\n13\tN\n")
    names.write_text("wg\twingless\nwg\tWnt\nN\tNotch\nhh\thedgehog\n")
    return lambda *more: nerblend("annotate", "--genes", genes, "--names", names, *more)


def test_writes_conll_with_each_listed_article_once(annotate, tmp_path):
    texts, output = pubtator(tmp_path / "a.PubTator", TEXTS), tmp_path / "noisy.iob2"
    result = annotate(texts, texts, "-o", output)
    assert "4 repeated articles, 1 with no gene list" in result.err
    noisy = read(output)
    assert noisy.corpus.document_ids == ("11", "12", "13")
    expected = ["Wnt", "wingless", "Notch", "Hedgehog", "Notch"]
    assert noisy.spans.strings(noisy.corpus.words) == expected
    assert "wingless\tB-Gene\n" in annotate(texts).out


def test_no_gold_annotation_reaches_the_corpus(annotate, tmp_path):
    mentions = "11\t41\t46\tNotch\tGene\n11\t0\t11\tWnt signals\tGene\n"
    annotated = pubtator(tmp_path / "a.PubTator", TEXTS, mentions)
    assert len(read(annotated).spans) == 2
    assert annotate(annotated).out == annotate(pubtator(tmp_path / "b.PubTator", TEXTS)).out != ""


def test_no_test_article_reaches_the_corpus_under_any_id(annotate, tmp_path):
    texts, output = pubtator(tmp_path / "a.PubTator", TEXTS), tmp_path / "noisy.iob2"
    same_text = pubtator(tmp_path / "gold.PubTator", ["12"], rename="9")
    same_id = tmp_path / "13.txt"
    same_id.write_text("The full paper, which is worded quite differently.")
    annotate(texts, "--exclude", same_text, "--exclude", same_id, "-o", output)
    assert read(output).corpus.document_ids == ("11",)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("genes.tsv", "PMC77\twg\n", 'matches no article: it has ids such as "PMC77", and the'),
        ("genes.tsv", "11\tother\n99\twg\n", "no listed gene has a name: the list has genes such"),
        ("names.tsv", "wg\tfrizzled\n", "no name of a listed gene occurs in its article"),
        ("gold.PubTator", "11|t|a\n11|a|b\n\n12|t|a\n12|a|b\n", "every article with a gene list"),
    ],
)
def test_lists_that_label_nothing_are_refused(annotate, tmp_path, file, content, cause):
    texts, output = pubtator(tmp_path / "a.PubTator", ["11", "12"]), tmp_path / "noisy.iob2"
    gold = pubtator(tmp_path / "gold.PubTator", ["14"])
    (tmp_path / file).write_text(content)
    result = annotate(texts, "--exclude", gold, "-o", output)
    assert result.code == 1 and cause in result.err and not output.exists()


def test_an_input_is_not_overwritten(annotate, tmp_path):
    texts = pubtator(tmp_path / "a.PubTator", TEXTS)
    assert "also an input" in annotate(texts, "-o", tmp_path / "names.tsv").err


def test_only_a_bootstrap_model_is_joined(annotate, nerblend, tmp_path):
    texts, noisy, model = pubtator(tmp_path / "a.PubTator", TEXTS), tmp_path / "n", tmp_path / "m"
    annotate(texts, "-o", noisy)
    nerblend("train", noisy, "--tagger", "dictionary", "-o", model)
    assert "not a bootstrap model" in annotate(texts, "--model", model).err
