import pytest

from nerblend.formats.conllu import read_conllu
from nerblend.formats.read import read_corpus, read_documents
from nerblend.noisy.databases.read import read_gene_tables
from tests.conftest import ROOT

SAMPLE = ROOT / "resources/sample"
TEXTS = [
    SAMPLE / "jnlpba/train.iob2",
    SAMPLE / "jnlpba/test.iob2",
    *sorted(SAMPLE.glob("*/*.PubTator")),
    SAMPLE / "human/papers",
]


def sentences(corpus):
    return {tuple(sentence) for sentence in corpus.sentences()}


def test_the_parses_are_of_todays_tokens():
    """If this fails, make the parses again as resources/sample/README.md says."""
    wanted = set().union(*(sentences(read_corpus(path)) for path in TEXTS))
    assert sentences(read_conllu(SAMPLE / "parses.conllu.gz")) == wanted


@pytest.mark.parametrize("name", ["human/gold.PubTator", "fly/gold.PubTator", "human/papers"])
def test_the_gold_offsets_are_clean(nerblend, name):
    result = nerblend("score", SAMPLE / name, SAMPLE / name)
    assert (result.code, result.err) == (0, "")


@pytest.mark.parametrize("organism", ["human", "fly"])
def test_every_abstract_has_a_list_of_named_genes(organism):
    folder = SAMPLE / organism
    lists, names = read_gene_tables([folder / "article_genes.tsv"], [folder / "gene_names.tsv"])
    ids = {document.id for path in folder.glob("*.PubTator") for document in read_documents(path)}
    assert set(lists["article"]) == ids
    assert set(lists["gene"]) <= set(names["gene"])
