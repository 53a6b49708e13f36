"""What an output format cannot hold. It is counted, or refused if entities would change."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from nerblend.corpus import Corpus, Spans
from nerblend.errors import InputError
from nerblend.formats.bioc import NOT_XML
from nerblend.formats.conll import NOT_IDS, parse_tokens
from nerblend.formats.conll_writer import plain_cell
from nerblend.formats.documents import Document, one_line
from nerblend.formats.labelled import Note, has_words
from nerblend.formats.limits import quoted
from nerblend.formats.options import Format, ReadOptions

_WAY_OUT = "Write JSON Lines instead, with --to jsonl."
_MAY_BE_MARKUP = re.compile(r'#.|-DOCSTART-|".|sep=')


def check_columns(text: str, corpus: Corpus, form: Format, path: Path) -> None:
    """Where a token looks like a comment, a document mark or a quoted cell, read the text back."""
    words = corpus.words
    if not has_words(corpus) or not any(
        _MAY_BE_MARKUP.match(word.strip()) for word in words.values
    ):
        return
    written = words.map(plain_cell).strings()
    try:
        found = parse_tokens(text, path, ReadOptions(format=form, token_column=1)).words.strings()
    except InputError:
        found = []
    if found != written:
        pairs = enumerate(zip(written, [*found, None], strict=False))
        place = next((i for i, (one, other) in pairs if one != other), len(written) - 1)
        cause = f"the token {quoted(written[place])} would not be read back as a token."
        raise InputError(f"{cause} {_WAY_OUT}", path)


def check_conllu(spans: Spans, path: Path) -> None:
    for name in spans.types:
        if "|" in name:
            cause = f'CoNLL-U cannot hold the "|" in the type {quoted(name)}.'
            raise InputError(f"{cause} Rename it with --map. {_WAY_OUT}", path)


def cell_changes(
    corpus: Corpus, spans: Spans, path: Path, cell: Callable[[str], str] = plain_cell
) -> list[Note]:
    """For formats with a token on each line, which `cell` writes."""
    words = corpus.words
    changed = np.array([cell(word) != word for word in words.values])[words.ids]
    kind = "tokens that are blank or hold a tab or line end, written with _ or a space"
    notes = [Note(kind, quoted(word), path) for word in words.take(changed).strings()]
    kind = "document ids that a file of tokens cannot hold, changed"
    ids = (
        name
        for name in corpus.document_ids
        if cell(name) != name or (cell is plain_cell and name in NOT_IDS)
    )
    return notes + [Note(kind, quoted(name), path) for name in ids] + _odd_types(spans.types, path)


def lost_concepts(documents: Sequence[Document]) -> list[Note]:
    kind = "concept ids, which a file of tokens has no place for, left out"
    mentions = (mention for document in documents for mention in document.mentions)
    return [Note(kind, quoted(m.identifier), m.path, m.line) for m in mentions if m.identifier]


def pubtator_changes(documents: Sequence[Document], path: Path) -> list[Note]:
    notes = []
    for document in documents:
        name = document.id
        if name.lstrip().startswith("#"):
            raise InputError(f"the id {quoted(name)} would be read as a comment. {_WAY_OUT}", path)
        if "|" in name or one_line(name) != name:
            kind = 'ids with a "|", a tab or a line end, written with _ or a space'
            notes.append(Note(kind, quoted(name), path))
        if one_line(text := document.text.rstrip("\n").replace("\n", " ", 1)) != text:
            kind = "texts with tabs or further line ends, written with spaces"
            notes.append(Note(kind, f"document {quoted(name)}", path))
    return notes + _odd_types(sorted({m.type for d in documents for m in d.mentions}), path)


def bioc_changes(documents: Sequence[Document], path: Path) -> list[Note]:
    kind = "documents with control characters, which XML cannot hold, written with spaces"
    changed = (d for d in documents if NOT_XML.search(d.text) or NOT_XML.search(d.id))
    return [Note(kind, quoted(document.id), path) for document in changed]


def _odd_types(types: Sequence[str], path: Path) -> list[Note]:
    kind = "types with a tab or a line end, written with a space"
    return [Note(kind, quoted(name), path) for name in types if one_line(name) != name]
