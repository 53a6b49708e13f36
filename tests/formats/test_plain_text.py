"""What `tag` reads: all of a running text, a document for each row of a table, or tokens."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nerblend.errors import InputError
from nerblend.formats.read import read_corpus
from tests.formats.small import save

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    "text",
    [
        "Snail represses E-cadherin.\nSlug represses E-cadherin.\nTwist induces B-Raf\n",
        "Loss of S-phase\n",
        "Blood group O\n",
        "IL-2/IL-4.",
        "IL-2\np53\nMDM2\nBRCA1\nTP63\nT cells\n",
        "Background\tWe studied p53.\nMethods\tWe used mice.\n",
        "\tAn indented paragraph.\n\tAnd another one.\n",
        "# A heading\n\nSome text, at last.\n",
        "Abstract\nWe studied p53, at length.\n",
        "蓝河大学位于雾港。\n盐厂迁往石桥。\n",
        "1 mg was given.\n2 mg was not.\n",
        "[1] Smith et al.\n",
        '["sic"] he wrote.\n',
    ],
)
def test_running_text_stays_whole(text):
    assert read_corpus(save(Path("a.txt"), text)).texts == (text,)


WORDS = st.sampled_from(["p53", "binds", "E-cadherin.", "B", "I", "U-shaped", "1", "a,", "#2", "S"])


@given(st.lists(st.lists(WORDS, min_size=2, max_size=6).map(" ".join), min_size=1, max_size=5))
def test_no_word_of_any_text_is_lost(tmp_path_factory, lines):
    text = "\n".join(lines)
    corpus = read_corpus(save(tmp_path_factory.mktemp("text") / "a.txt", text))
    assert "".join(corpus.words.strings()) == "".join(text.split())


TEXTS = ['IL-2 binds, "as ever".', "A line.\nAnd another O"]
FRAME = pd.DataFrame({"PMID": [11, 12], "Text": TEXTS})
TABLES = {
    "a.csv": FRAME.to_csv(index=False),
    "index.csv": FRAME.assign(year=2001, group="O").to_csv(),
    "excel.csv": "\ufeffsep=;\r\n" + FRAME.to_csv(index=False, sep=";", lineterminator="\r\n"),
    "title.csv": "My abstracts,\n,\n" + FRAME.to_csv(index=False),
    "lists.csv": FRAME.rename(columns={"Text": "abstract"}).assign(mesh="['a']").to_csv(),
    "piped": FRAME.to_csv(index=False),
    "a.tsv": FRAME.to_csv(index=False, sep="\t"),
    "bare.tsv": FRAME.to_csv(index=False, sep="\t", header=False),
    "commented.tsv": "# Exported today\n" + FRAME.to_csv(index=False, sep="\t", header=False),
    "bare::from=table": FRAME.to_csv(index=False, header=False),
    "bare.csv": FRAME.to_csv(index=False, header=False),
    "other-name.csv": FRAME.rename(columns={"Text": "findings"}).to_csv(index=False),
    "chosen.csv::token-column=findings": FRAME.assign(findings=TEXTS, Text="no no").to_csv(),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_has_a_document_in_each_row(name):
    save(Path(name.partition("::")[0]), TABLES[name])
    corpus = read_corpus(name)
    assert (corpus.document_ids, list(corpus.texts)) == (("11", "12"), TEXTS)


@pytest.mark.parametrize("header", ["", "pmid\ttitle\tabstract\n"])
def test_titles_and_abstracts_are_joined_as_in_pubtator(header):
    content = f'{header}1\t"Odd" title.\tA 5" text.\n2\t"Open title\tMore.\n'
    texts = read_corpus(save(Path("a.tsv"), content)).texts
    assert texts == ('"Odd" title.\nA 5" text.', '"Open title\nMore.')


def test_a_row_with_an_unquoted_comma_is_refused():
    with pytest.raises(InputError, match=r"a\.csv:3: 3 cells"):
        read_corpus(save(Path("a.csv"), "id,text\n1,Fine text.\n2,First, and then.\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a", "O\tIL-2\nB-x\tbinds\n"),
        ("a", "IL-2 NN B-x\nbinds VB I-x\n"),
        ("a", "IL-2 x O\nbinds O B-x\n"),
        ("a.csv", "sentence_id,word\n1,IL-2\n1,binds\n"),
        ("a.csv", "doc_id,text,label\n1,IL-2,B-x\n1,binds,O\n"),
        ("a::from=conll", "IL-2 NN\nbinds VB\n"),
    ],
)
def test_tokens_stay_tokens(name, content):
    save(Path(name.partition("::")[0]), content)
    assert read_corpus(name).sentences() == [["IL-2", "binds"]]
