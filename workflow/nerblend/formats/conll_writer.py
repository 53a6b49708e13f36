"""Write column files: plain, by tabs, or as CSV for a spreadsheet."""

import csv
import io

import numpy as np

from nerblend.corpus import Column, Corpus, Spans
from nerblend.formats.conll import marks_documents
from nerblend.formats.documents import one_line
from nerblend.formats.labelled import NO_WORD, has_words
from nerblend.formats.tables import as_text
from nerblend.formats.tags import iob2_tags


def format_conll(
    corpus: Corpus,
    spans: Spans,
    extra: dict[str, Column] | None = None,
    spreadsheet: bool = False,
) -> str:
    """Each token, any `extra` columns and its IOB2 label. A `spreadsheet` is CSV with a header."""
    columns = {"token": corpus.words, **(extra or {}), "label": iob2_tags(spans, len(corpus))}
    if not (has_words(corpus) or extra):
        del columns["token"]
    separator, cell = (",", _csv_cell) if spreadsheet else ("\t", plain_cell)
    pieces = np.empty((len(corpus), len(columns)), object)
    for number, (name, column) in enumerate(columns.items()):
        end = "\n" if name == "label" else separator
        pieces[:, number] = np.array([cell(v) + end for v in column.values], object)[column.ids]
    pieces[corpus.sentence_starts[1:] - 1, -1] += "\n"
    if marks_documents(corpus):
        marker = "# newdoc id = {}" if spreadsheet else "-DOCSTART-\t{}\tO"
        write = _csv_cell if spreadsheet else str
        lines = [write(marker.format(plain_cell(name))) + "\n\n" for name in corpus.document_ids]
        first = corpus.document_starts[:-1]
        pieces[first, 0] = np.array(lines, object) + pieces[first, 0]
    return (",".join(columns) + "\n" if spreadsheet else "") + "".join(pieces.ravel().tolist())


def plain_cell(value: str) -> str:
    return one_line(value).strip(" \ufeff") or NO_WORD


def _csv_cell(value: str) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([as_text(plain_cell(value))])
    return line.getvalue()
