"""Gene databases and users' own lists, read into two tables: article → genes, gene → names."""

import lzma
import re
import warnings
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from nerblend.errors import InputError
from nerblend.noisy.databases.layouts import (
    ENTITY_PUBLICATION,
    FB_SYNONYM,
    GAF,
    GENE2PUBMED,
    GENE_INFO,
    PLAIN,
    R_DATA,
    Layout,
    recognise,
    rows,
)
from nerblend.noisy.databases.plain import identifier, read_pairs

Pairs = Iterable[tuple[str, str]]

ARTICLE_GENES = ["article", "gene"]
GENE_NAMES = ["gene", "name"]
# What NCBI writes where a gene has no name.
NOT_NAMES = {"-", "NEWENTRY", "hypothetical protein", "ncRNA", "pseudo", "uncharacterized protein"}
GREEK_CODES = "a b g d e z ee th i k l m n x o p r s t u ph kh ps oh"
GREEK = dict(zip(GREEK_CODES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK |= {code.title(): letter.upper() for code, letter in GREEK.items()}
GREEK |= {code.upper(): letter.upper() for code, letter in GREEK.items()}


def read_gene_tables(
    lists: Sequence[Path], names: Sequence[Path]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both tables from any number of files, with the same gene ids in each."""
    taxa = {
        cells[0]
        for path in names
        if recognise(path) == GENE_INFO
        for cells in _with_ids(path, GENE_INFO, (0, 1))
    }
    article_genes = _merge([read_article_genes(path, taxa) for path in lists])
    listed = set(article_genes["gene"].unique())
    gene_names = _merge([read_gene_names(path, listed) for path in names])
    if listed.isdisjoint(gene_names["gene"]):
        raise InputError(
            f'none of its genes (such as "{article_genes["gene"].iloc[0]}") has a name in '
            f'{names[0]} (which has "{gene_names["gene"].iloc[0]}"). '
            "Use files for the same organism, with the same kind of gene id.",
            lists[0],
        )
    return article_genes, gene_names


def read_article_genes(path: Path, taxa: Collection[str] = ()) -> pd.DataFrame:
    """The genes recorded for each article. `taxa` picks organisms out of NCBI's `gene2pubmed`."""
    layout = recognise(path)
    if layout == R_DATA:
        return _read_rda(path)
    data = (cells for _, cells in rows(path, layout))
    pairs: Pairs
    if layout == GAF:
        pairs = ((pmid, cells[1]) for cells in data for pmid in re.findall(r"PMID:(\d+)", cells[5]))
    elif layout == GENE2PUBMED:
        pairs = (
            (cells[2], cells[1])
            for cells in _with_ids(path, layout, (0, 1, 2))
            if not taxa or cells[0] in taxa
        )
    elif layout == ENTITY_PUBLICATION:
        pairs = (
            (cells[3], cells[0])
            for cells in _with_ids(path, layout, (3,))
            if cells[0].startswith("FBgn")
        )
    elif layout.name == PLAIN.name:
        pairs = read_pairs(path, layout, ARTICLE_GENES)
    else:
        raise InputError(f"this {layout.name} file holds gene names, not articles' genes.", path)
    return _table(pairs, ARTICLE_GENES, path)


def read_gene_names(path: Path, listed: Collection[str] = ()) -> pd.DataFrame:
    """Every name and synonym of each gene.

    NCBI's `gene_info` also gives other databases' ids. Its genes take the kind of id that most of
    the `listed` genes have, which joins it to FlyBase's or another organism's lists.
    """
    layout = recognise(path)
    data = (cells for _, cells in rows(path, layout))
    pairs: Pairs
    if layout == GAF:
        genes = dict.fromkeys((cells[1], "|".join((cells[2], *cells[9:11]))) for cells in data)
        pairs = _split(genes)
    elif layout == GENE_INFO:
        pairs = _split(_gene_info(path, _best_database(path, set(listed))))
    elif layout == FB_SYNONYM:
        pairs = _split(
            (cells[0], re.sub(r"[\[\]]", "", "|".join(cells[2:6])))
            for cells in data
            if cells[0].startswith("FBgn") and cells[1] == "Dmel"
        )
    elif layout.name == PLAIN.name:
        pairs = read_pairs(path, layout, GENE_NAMES)
    else:
        raise InputError(f"this {layout.name} file holds articles' genes, not gene names.", path)
    return _table(pairs, GENE_NAMES, path)


def _with_ids(path: Path, layout: Layout, columns: Sequence[int]) -> Iterator[list[str]]:
    """The rows of a file, with the numbers in these columns as plain digits."""
    for line, cells in rows(path, layout):
        for column in columns:
            if not cells[column].isalnum():
                cells[column] = identifier(cells[column].strip('"'), path, line)
        yield cells


def _table(pairs: Pairs, columns: list[str], path: Path) -> pd.DataFrame:
    stripped = ((left.strip(), right.strip()) for left, right in pairs)
    table = pd.DataFrame([pair for pair in stripped if all(pair)], columns=columns, dtype=str)
    if table.empty:
        raise InputError(
            f"found no rows with both {columns[0]} and {columns[1]}; "
            "is the file empty, or for another organism?",
            path,
        )
    return table.drop_duplicates(ignore_index=True)


def _merge(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return tables[0] if len(tables) == 1 else pd.concat(tables).drop_duplicates(ignore_index=True)


def _split(genes: Pairs) -> Pairs:
    """One pair for each name in a `|` list, with FlyBase's `&agr;` as a Greek letter."""
    for gene, names in genes:
        names = re.sub(r"&([A-Za-z]{1,2})gr;?", lambda code: GREEK.get(code[1], code[0]), names)
        yield from ((gene, name) for name in names.split("|") if name not in NOT_NAMES)


def _other_ids(cells: list[str]) -> Iterator[tuple[str, str]]:
    """The databases and ids in a `gene_info` row's dbXrefs."""
    for reference in cells[5].split("|"):
        database, _, gene = reference.partition(":")
        yield database, gene


def _best_database(path: Path, listed: set[str]) -> str:
    known: dict[str, set[str]] = defaultdict(set, GeneID=set())
    for cells in _with_ids(path, GENE_INFO, (0, 1)):
        for database, gene in (("GeneID", cells[1]), *_other_ids(cells)):
            if gene in listed:
                known[database].add(gene)
    return max(known, key=lambda database: len(known[database]))


def _gene_info(path: Path, database: str) -> Pairs:
    for cells in _with_ids(path, GENE_INFO, (0, 1)):
        if cells[2] == "NEWENTRY" or cells[1] == "GeneID":
            continue
        names = "|".join(cells[column] for column in (2, 3, 4, 8, 10, 11, 13))
        if database == "GeneID":
            yield cells[1], names
        else:
            genes = [gene for other, gene in _other_ids(cells) if other == database]
            yield from ((gene, names) for gene in genes or [f"GeneID:{cells[1]}"])


def _read_rda(path: Path) -> pd.DataFrame:
    """An R data frame with the three columns of `gene2pubmed`."""
    import rdata

    try:
        with warnings.catch_warnings(action="ignore"):  # a data.table is read as a data.frame
            objects = rdata.read_rda(path)
    except (
        EOFError,
        IndexError,
        lzma.LZMAError,
        NotImplementedError,
        ValueError,
        zlib.error,
    ) as error:
        raise InputError("not a whole R data file; download it again.", path) from error
    for frame in objects.values():
        if isinstance(frame, pd.DataFrame) and {"PubMed_ID", "GeneID"} <= set(frame.columns):
            ids = frame[["PubMed_ID", "GeneID"]].dropna().astype("int64")
            return (
                ids.drop_duplicates(ignore_index=True).astype(str).set_axis(ARTICLE_GENES, axis=1)
            )
    raise InputError("missing columns: no data frame here has PubMed_ID and GeneID.", path)
