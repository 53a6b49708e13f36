"""Write entities in the format that a file's name asks for."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from nerblend.corpus import Column, Corpus, Spans
from nerblend.errors import InputError
from nerblend.files import STANDARD, write_text
from nerblend.formats.bioc import format_bioc
from nerblend.formats.brat import write_brat
from nerblend.formats.conll_writer import format_conll
from nerblend.formats.conllu import format_conllu
from nerblend.formats.documents import Document, one_line, to_documents
from nerblend.formats.json.write import format_sentences, format_texts
from nerblend.formats.labelled import NO_WORD, Format, log, report
from nerblend.formats.losses import (
    bioc_changes,
    cell_changes,
    check_columns,
    check_conllu,
    pubtator_changes,
)
from nerblend.formats.pubtator import format_pubtator

OFFSET_FORMATS = ("jsonl", "pubtator", "brat", "bioc")
_EXTENSIONS: dict[str, Format] = {
    ".csv": "csv",
    ".conllu": "conllu",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".pubtator": "pubtator",
    ".ann": "brat",
    ".brat": "brat",
    ".xml": "bioc",
    ".bioc": "bioc",
}


def format_of(path: Path) -> Format:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return "brat" if path.is_dir() else _EXTENSIONS.get(suffix, "conll")


def write(
    path: Path,
    corpus: Corpus,
    spans: Spans,
    confidence: ArrayLike | None = None,
    form: Format | None = None,
    offsets: bool = False,
) -> None:
    """`confidence` has a number for each span, and `form` overrides the extension.

    With `offsets`, a column file also gives each token's characters, where they are known.
    """
    form = form or format_of(path)
    sure = None if confidence is None else np.asarray(confidence, float).round(4).tolist()
    if sure is not None and form in ("pubtator", "conllu"):
        log.warning("%s: this format has no place for confidences; try .jsonl or .iob2.", path)
    if form in ("conll", "csv"):
        extra = {}
        if offsets and corpus.offsets is not None:
            for name, edges in zip(("start", "end"), corpus.offsets.T, strict=True):
                values, ids = np.unique(edges, return_inverse=True)
                extra[name] = Column(tuple(map(str, values.tolist())), ids)
        if sure is not None:
            extra["confidence"] = Column((*map(str, sure), NO_WORD), spans.owners(len(corpus)))
        text = format_conll(corpus, spans, extra, spreadsheet=form == "csv")
        check_columns(text, corpus, form, path)
        write_text(path, text)
        report(cell_changes(corpus, spans, path))
    elif form == "conllu":
        check_conllu(spans, path)
        write_text(path, format_conllu(corpus, spans))
        report(cell_changes(corpus, spans, path, one_line))
    elif form == "jsonl" and corpus.texts is None:
        each = None if sure is None else np.array([*sure, None])[spans.owners(len(corpus))].tolist()
        write_text(path, format_sentences(corpus, spans, each))
    else:
        write_documents(path, to_documents(corpus, spans, sure), form, corpus)


def write_documents(
    path: Path,
    documents: Sequence[Document],
    form: Format | None = None,
    corpus: Corpus | None = None,
) -> None:
    """Write in one of `OFFSET_FORMATS`. JSON Lines also keeps the tokens of `corpus`."""
    form = form or format_of(path)
    if form == "brat":
        if path == STANDARD:
            raise InputError("brat has two files for each document; name a folder as the output.")
        report(write_brat(path, documents))
    elif form == "bioc":
        write_text(path, format_bioc(documents))
        report(bioc_changes(documents, path))
    elif form == "jsonl":
        write_text(path, format_texts(documents, corpus))
    else:
        text, notes = format_pubtator(documents)
        notes += pubtator_changes(documents, path)
        write_text(path, text)
        report(notes)
