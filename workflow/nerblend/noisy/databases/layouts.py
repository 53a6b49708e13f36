"""The rows of a gene database's text file, and which database's layout they have.

Files are streamed, because NCBI's hold every organism and unpack to several gigabytes.
"""

import csv
import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from nerblend.errors import InputError
from nerblend.sources.checks import is_web_page

MAX_LINE = 1 << 20
LINES_TO_RECOGNISE = 500
_ID = r"\d[\d.,]*"


@dataclass(frozen=True)
class Layout:
    name: str
    signature: str  # matches a line that only this layout has
    columns: int  # how many are read
    optional: int = 0  # how many of those a row may leave off, as editors strip trailing tabs
    quoted: bool = False
    separator: str = "\t"


GAF = Layout("GAF", r"!gaf-version|([^\t]*\t){4}GO:\d", 11)
GENE_INFO = Layout("gene_info", rf"#?tax_id\tGeneID\tSymbol|{_ID}\t{_ID}(\t[^\t]+){{12}}", 14)
GENE2PUBMED = Layout("gene2pubmed", rf"#?tax_id\tGeneID|{_ID}\t{_ID}\t{_ID}\s*$", 3)
ENTITY_PUBLICATION = Layout(
    "entity_publication", r'#*entity_id\t|"?FB\w+"?\t[^\t]*\t"?FBrf\d', 4, 1, quoted=True
)
FB_SYNONYM = Layout("fb_synonym", r"#*primary_FBid\t|FB\w+\t[A-Z][a-z]{3}\t\S", 6, 3)
R_DATA = Layout("R data", "", 3)
PLAIN = Layout("two-column", "", 2, quoted=True)

GENE_INFO_HEADER = (
    "tax_id GeneID Symbol LocusTag Synonyms dbXrefs chromosome map_location description "
    "type_of_gene Symbol_from_nomenclature_authority Full_name_from_nomenclature_authority "
    "Nomenclature_status Other_designations"
)


def _lines(path: Path) -> Iterator[str]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE), ""), 1):
                if not line.isascii() and re.search("[\udc80-\udcff]", line):
                    raise InputError("not UTF-8 text; save the file as UTF-8.", path, number)
                if len(line) == MAX_LINE:
                    raise InputError(f"a line of over {MAX_LINE:,} characters.", path, number)
                yield line
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            f"the gzip data is cut off or damaged ({error}); download the file again.", path
        ) from error


def _is_comment(line: str) -> bool:
    return line.startswith(("#", "!"))


def recognise(path: Path) -> Layout:
    """The layout of a file, judged by its first lines."""
    with path.open("rb") as stream:
        if is_web_page(stream.read(512)):
            raise InputError("this is an HTML page, not gene data; download it again.", path, 1)
    if path.suffix.lower() in (".rda", ".rdata"):
        return R_DATA
    lines = [line.strip() for line in islice(_lines(path), LINES_TO_RECOGNISE) if line.strip()]
    data = [line for line in lines if not _is_comment(line)]
    header = [line for line in lines if _is_comment(line)]
    for layout in (GAF, GENE_INFO, GENE2PUBMED, ENTITY_PUBLICATION, FB_SYNONYM):
        if any(re.match(layout.signature, line) for line in header + data[:1]):
            if layout == GENE_INFO:
                _check_gene_info(lines[0], path)
            return layout
    usual = (mark for mark in "\t;," if 2 * sum(mark in line for line in data) > len(data))
    return replace(PLAIN, separator=next(usual, " "))


def _check_gene_info(first_line: str, path: Path) -> None:
    """The file has spare columns, so counting them would not show that one is missing."""
    found = first_line.removeprefix("#").split("\t")
    if found[0] == "tax_id":
        for position, name in enumerate(GENE_INFO_HEADER.split()):
            if found[position : position + 1] != [name]:
                raise InputError(f"missing columns: column {position + 1} must be {name}.", path, 1)


def rows(path: Path, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Each data row's line number and cells, of which there are at least `layout.columns`."""
    reader = csv.reader(
        ("" if _is_comment(line) else line for line in _lines(path)),
        delimiter=layout.separator,
        quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )

    def too_few(found: int) -> InputError:
        return InputError(
            f"missing columns: {layout.name} rows have {layout.columns}, but found {found}.",
            path,
            reader.line_num,
        )

    widest = 0
    try:
        for cells in reader:
            if not any(map(str.strip, cells)):
                continue
            widest = max(widest, len(cells))
            if len(cells) < layout.columns - layout.optional:
                raise too_few(len(cells))
            yield reader.line_num, cells + [""] * (layout.columns - len(cells))
    except csv.Error as error:
        raise InputError(f"not a readable table ({error}).", path, reader.line_num) from error
    if 0 < widest < layout.columns:
        raise too_few(widest)
