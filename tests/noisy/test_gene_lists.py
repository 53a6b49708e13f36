import gzip

import pandas as pd
import pytest
import rdata

from nerblend.errors import InputError
from nerblend.formats.tables import write_table
from nerblend.noisy.databases.read import (
    read_article_genes,
    read_gene_names,
    read_gene_tables,
)


def table(*rows):
    return "".join(row.replace(" ¦ ", "\t") + "\n" for row in rows)


def gaf(gene, symbol, references, name, synonyms):
    cells = ["FB", gene, symbol, "enables", "GO:1", references, "IDA", "", "F", name, synonyms]
    return "\t".join([*cells, "protein", "taxon:7227", "20250101", "FlyBase", "", ""])


def gene_info(gene, symbol, synonyms, references, description, other="-"):
    cells = ["7227", gene, symbol, "-", synonyms, references, "X", "-", description, "coding"]
    return "\t".join([*cells, symbol, "-", "O", other, "20210101", "-"])


GAF = table(
    "!gaf-version: 2.2",
    gaf("FBgn1", "aa", "FB:FBrf1|PMID:11|PMID:12", "able", 'A-&agr;|5" end'),
    gaf("FBgn1", "aa", "PMID:11", "able", ""),
    gaf("FBgn2", "nan", "GO_REF:1", "", ""),
)
GENE_INFO = table(
    "#tax_id ¦ GeneID ¦ Symbol ¦ LocusTag ¦ Synonyms ¦ dbXrefs ¦ chromosome ¦ map_location ¦ "
    "description ¦ type_of_gene ¦ Symbol_from_nomenclature_authority ¦ "
    "Full_name_from_nomenclature_authority ¦ Nomenclature_status ¦ Other_designations",
    gene_info("1", "aa", "a1|a2", "MIM:2|FLYBASE:FBgn1", "uncharacterized protein", "a protein"),
    gene_info("2", "bb", "-", "-", "baker"),
    gene_info("3", "NEWENTRY", "-", "-", "Record to support submissions"),
)
GENE2PUBMED = table("#tax_id ¦ GeneID ¦ PubMed_ID", "7227 ¦ 1 ¦ 11", "7227 ¦ 2 ¦ 11", "9 ¦ 7 ¦ 12")
FB_SYNONYM = table(
    "",
    "## FlyBase Symbol-Synonym Correspondence Table",
    "##primary_FBid ¦ organism_abbreviation ¦ current_symbol ¦ current_fullname",
    "FBal1 ¦ Dmel ¦ aa[1] ¦  ¦  ¦ ",
    'FBgn1 ¦ Dmel ¦ aa ¦ "able ¦ Able, first|&Dgr;-able ¦ a|I|nan|Ca[2+]|H[[2]]',
    "FBgn2 ¦ Dmel ¦ bb",
    "FBgn3 ¦ Dsim ¦ cc ¦  ¦  ¦ ",
    "## Finished",
)
ENTITY_PUBLICATION = table(
    "## FlyBase Entity Publication Associations report",
    "#entity_id ¦ entity_name ¦ FlyBase_publication_id ¦ PubMed_id",
    "FBal1 ¦ aa[1] ¦ FBrf1 ¦ 13",
    'FBgn1 ¦ "a""\ta" ¦ FBrf1 ¦ 11',
    "FBgn1 ¦ aa ¦ FBrf2 ¦ ",
    "FBgn2 ¦ bb ¦ FBrf3 ¦ 12",
    "## Finished",
)
SAVED = {
    "clean": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "headless": lambda text: "\n".join(
        line for line in text.splitlines() if not line.startswith(("#", "!"))
    ).encode(),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="genes.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def pairs(frame):
    return " ".join(f"{left}:{right}" for left, right in frame.itertuples(index=False))


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (read_article_genes, GAF, "11:FBgn1 12:FBgn1"),
        (read_article_genes, GENE2PUBMED, "11:1 11:2 12:7"),
        (read_article_genes, ENTITY_PUBLICATION, "11:FBgn1 12:FBgn2"),
        (read_gene_names, GAF, 'FBgn1:aa FBgn1:able FBgn1:A-α FBgn1:5" end FBgn2:nan'),
        (read_gene_names, GENE_INFO, "1:aa 1:a1 1:a2 1:a protein 2:bb 2:baker"),
        (
            read_gene_names,
            FB_SYNONYM,
            'FBgn1:aa FBgn1:"able FBgn1:Able, first FBgn1:Δ-able FBgn1:a FBgn1:I FBgn1:nan '
            "FBgn1:Ca2+ FBgn1:H2 FBgn2:bb",
        ),
    ],
)
def test_databases(saved, read, text, expected, form):
    assert pairs(read(saved(SAVED[form](text)))) == expected
    assert pairs(read(saved(gzip.compress(SAVED[form](text)), "genes.gz"))) == expected


@pytest.mark.parametrize(
    "text",
    [
        "FBgn1\tNA\nFBgn2\tsine oculis\n",
        "gene\tname\nFBgn1\tNA\n\n\t\nFBgn2 \t sine oculis\t\nFBgn1\tNA",
        '"Gene ID","Gene name"\n"FBgn1","NA"\nFBgn2,sine oculis\n',
        "# mine\nSymbol;Gene\nNA;FBgn1\nsine oculis;FBgn2\n",
        "FBgn1   NA\nFBgn2   sine oculis\n",
    ],
)
def test_plain_names(saved, text):
    assert pairs(read_gene_names(saved(text))) == "FBgn1:NA FBgn2:sine oculis"


@pytest.mark.parametrize(
    "text",
    ["11\t007\n", "gene_symbol,pmid\n007,PMID:11\n", "My list;;\nnote;PMID;GeneID\nx;11.0;007\n"],
)
def test_plain_lists(saved, text):
    assert pairs(read_article_genes(saved(text))) == "11:007"


@pytest.mark.parametrize("number", ["12,345,678", "12.345.678", "12\xa0345\xa0678", "12345678.00"])
def test_ids_that_a_spreadsheet_formatted(saved, number):
    assert pairs(read_article_genes(saved(f"{number}\tY1.234\n"))) == "12345678:Y1.234"


@pytest.mark.parametrize("gene", ["7.157", "7,157", "7 157", "7'157", "7157,00", "7.157,00"])
def test_a_formatted_gene_id_keeps_its_names(saved, gene):
    assert pairs(read_article_genes(saved(f"11\t{gene}\n"))) == "11:7157"
    assert pairs(read_gene_names(saved(f"{gene}\tTP53\n"))) == "7157:TP53"
    ncbi = f"#tax_id\tGeneID\tPubMed_ID\n9.606\t{gene}\t12.345.678\n"
    assert pairs(read_article_genes(saved(ncbi), {"9606"})) == "12345678:7157"


def test_r_data(tmp_path):
    frame = pd.DataFrame({"#tax_id": [9, 9], "GeneID": [1, 2], "PubMed_ID": [11.0, 30000000.0]})
    path = tmp_path / "lists.rda"
    rdata.write_rda(path, {"lists": frame})
    assert pairs(read_article_genes(path)) == "11:1 30000000:2"
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(InputError, match="not a whole R data file"):
        read_article_genes(path)
    rdata.write_rda(path, {"lists": frame[["GeneID"]]})
    with pytest.raises(InputError, match="missing columns"):
        read_article_genes(path)


def test_gene_info_takes_the_ids_and_picks_the_organism_of_the_lists(saved):
    info = saved(GENE_INFO, "info")
    _, names = read_gene_tables([saved(GAF)], [info])
    assert pairs(names).startswith("FBgn1:aa FBgn1:a1 FBgn1:a2 FBgn1:a protein GeneID:2:bb")
    lists, names = read_gene_tables([saved(GENE2PUBMED)], [info])
    assert (pairs(lists), set(names["gene"])) == ("11:1 11:2", {"1", "2"})
    with pytest.raises(InputError, match=r'such as "HGNC:5".*same organism'):
        read_gene_tables([saved("11\tHGNC:5\n")], [info])


def test_the_step_writes_tables_that_read_back(nerblend, saved, tmp_path):
    lists, names = saved(ENTITY_PUBLICATION, "lists"), saved(FB_SYNONYM, "names")
    command = ["step", "gene-tables", "--lists", lists, "--names", names, "--out-lists"]
    assert nerblend(*command, tmp_path / "a", "--out-names", tmp_path / "b").code == 0
    assert read_article_genes(tmp_path / "a").equals(read_article_genes(lists))
    assert read_gene_names(tmp_path / "b").equals(read_gene_names(names))
    assert "also an input" in nerblend(*command, lists, "--out-names", tmp_path / "b").err


def test_odd_names_survive_writing(tmp_path):
    names = pd.DataFrame({"gene": "g", "name": ["=1+1", "'-a", "#", 'a"b', "null", "a,b", "β"]})
    write_table(tmp_path / "names.tsv", names)
    assert read_gene_names(tmp_path / "names.tsv").equals(names)


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_gene_names, "", "found no rows"),
        (read_gene_names, "\n<!DOCTYPE html>\n<html>a b</html>", ":1: this is an HTML page"),
        (read_gene_names, "a\tb\nc\té\n".encode("latin-1"), ":2: not UTF-8"),
        (read_gene_names, "a\tb\nc\nd\te\n", ":2: missing columns"),
        (read_gene_names, "a\tb\nc\td\te\n", ":2: expected two columns"),
        (read_gene_names, 'a\tb\nc\t"d\ne\tf\n', "not a readable table"),
        (read_gene_names, "pmid\tgene\n11\tg\n", ':1: expected one column "gene" and one "name"'),
        (read_article_genes, "1.23E+07\tg\n", ":1: a spreadsheet rounded"),
        (read_gene_names, GAF + "FB\tFBgn3\tcc\n", ":5: missing columns: GAF"),
        (read_gene_names, "FBgn1\tDmel\taa\n", "missing columns: fb_synonym"),
        (read_gene_names, GENE_INFO.replace("Synonyms\t", ""), "column 5 must be Synonyms"),
        (read_gene_names, GENE2PUBMED, "not gene names"),
        (read_article_genes, GENE_INFO, "not articles' genes"),
        (read_article_genes, "#tax_id\tGeneID\n9\t1\n", ":2: missing columns"),
        (read_article_genes, "FBgn1\taa\tFBrf1\n", "missing columns: entity_publication"),
    ],
)
def test_refusals_name_the_place_and_the_cause(saved, read, content, message):
    path = saved(content)
    with pytest.raises(InputError, match=message) as refusal:
        read(path)
    assert str(refusal.value).startswith(str(path))


@pytest.mark.parametrize("name", ["genes.gz", "genes.rda"])
def test_a_web_page_under_a_data_files_name(saved, name):
    with pytest.raises(InputError, match="HTML page"):
        read_article_genes(saved('<?xml version="1.0"?>\n<!-- filter -->\n<html></html>', name))


def test_a_cut_off_gzip(saved):
    with pytest.raises(InputError, match="cut off"):
        read_article_genes(saved(gzip.compress(GAF.encode())[:-9], "genes.gz"))


def test_flybases_lists_join_ncbis_names(mirror):
    lists, names = read_gene_tables(
        [mirror / "flybase/gene_association.fb.gz"],
        [mirror / "ncbi/Drosophila_melanogaster.gene_info.gz"],
    )
    assert lists["article"].nunique() == 13_171
    assert lists["gene"].isin(names["gene"]).mean() > 0.98  # the two files are four years apart
