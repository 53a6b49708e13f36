"""brat standoff: for each document, its text in NAME.txt and its mentions in NAME.ann.

The BioNLP shared tasks call that file NAME.a1.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from nerblend.errors import InputError
from nerblend.files import read_text, replacing, together, write_text
from nerblend.formats.documents import Collection, Collector, Document, Mention, one_line
from nerblend.formats.labelled import Note
from nerblend.formats.limits import MAX_DOCUMENT_LINE, quoted, split_lines

SUFFIXES = (".ann", ".a1")

_RANGE = r"[0-9]{1,12} +[0-9]{1,12}"
_MENTION = re.compile(rf"(T\S*)\s+(\S+) +({_RANGE}(?: *; *{_RANGE})*)(?:\s(.*))?")
_OTHER = re.compile(r"[REAMNW#*]\S*\s")  # relations, events, attributes, concepts and comments
_CONCEPT = re.compile(r"N\S*\tReference (T\S*) ([^\t]+)")
_REPEAT = re.compile(r"~[0-9]+$")


def files_of(path: Path) -> list[tuple[Path, Path]]:
    """The text and annotation file of each document in a folder, or of one .ann file."""
    if not path.is_dir():
        return [(path.with_suffix(".txt"), path)]
    files = [file for file in path.iterdir() if not file.name.startswith(".")]
    texts, labels, given = (
        {f.stem: f for f in files if f.suffix.lower() == s} for s in (".txt", *SUFFIXES)
    )
    labels = given | labels
    stems = sorted({*texts, *labels}, key=lambda s: (len(s), s) if s.isdecimal() else (1 << 30, s))
    if not stems:
        raise InputError("this folder has no .txt or .ann files. Name a file instead.", path)
    return [(texts.get(s, path / f"{s}.txt"), labels.get(s, path / f"{s}.ann")) for s in stems]


def read_brat(path: Path, annotations: bool = True) -> Collection:
    collector = Collector(path)
    pairs = files_of(path)
    if annotations and path.is_dir() and not any(labels.exists() for _, labels in pairs):
        raise InputError(
            "this folder has no .ann or .a1 files. Name a file of labels instead.", path
        )
    notes = []
    for text, labels in pairs:
        if not text.exists() and labels.exists():
            raise InputError(f"its text is missing; put {text.name} beside it.", labels)
        is_bare = path.is_dir() and not labels.exists()
        if annotations and is_bare:
            notes.append(Note("texts without an .ann file, read as having no mentions", "", text))
        found = list(_mentions(labels)) if annotations and not is_bare else []
        collector.add(unquote(_REPEAT.sub("", text.stem)), read_text(text), None, found, labels)
    collection = collector.finish()
    return Collection(collection.documents, [*collection.notes, *notes])


def _mentions(path: Path) -> Iterator[tuple[Mention, str | None, int]]:
    lines = [line.lstrip() for line in split_lines(read_text(path), path, MAX_DOCUMENT_LINE)]
    concepts = {match[1]: match[2] for match in map(_CONCEPT.match, lines) if match}
    for number, line in enumerate(lines, 1):
        if match := _MENTION.fullmatch(line):
            parts = [(int(a), int(b)) for a, b in map(str.split, match[3].split(";"))]
            yield Mention.of(parts, match[2], concepts.get(match[1], "")), match[4] or None, number
        elif line and not _OTHER.match(line):
            cause = f'{quoted(line)} is not an annotation like "T1<tab>Gene 0 4<tab>IL-2".'
            raise InputError(cause, path, number)


def write_brat(path: Path, documents: Sequence[Document]) -> list[Note]:
    """Write one document to an .ann file and the .txt beside it, or any number to a new folder."""
    if path.suffix.lower() == ".ann":
        _write_pair(path, documents)
    else:
        _write_folder(path, documents)
    return [
        mention.note("mentions with blanks in their type, written with underscores", document.text)
        for document in documents
        for mention in document.mentions
        if len(mention.type.split()) > 1
    ]


def _write_pair(path: Path, documents: Sequence[Document]) -> None:
    if len(documents) != 1:
        cause = f"an .ann file holds one document, not {len(documents):,}."
        raise InputError(f"{cause} Name a folder that ends in .brat instead.", path)
    text = path.with_suffix(".txt")
    if text.exists() and read_text(text) != documents[0].text:
        raise InputError("this file holds another text; choose another output.", text)
    with together():
        if not text.exists():
            write_text(text, documents[0].text)
        write_text(path, _annotations(documents[0]))


def _write_folder(path: Path, documents: Sequence[Document]) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError("brat output needs a new or empty folder.", path)
    seen: Counter[str] = Counter()
    with replacing(path, folder=True) as scratch:
        for document in documents:
            stem = re.sub(r"^\.", "%2E", quote(document.id, safe=" ")).replace("~", "%7E")
            seen[stem.lower()] += 1
            if seen[stem.lower()] > 1:
                stem += f"~{seen[stem.lower()]}"
            (scratch / f"{stem}.txt").write_bytes(document.text.encode())
            (scratch / f"{stem}.ann").write_bytes(_annotations(document).encode())


def _annotations(document: Document) -> str:
    lines = []
    for number, mention in enumerate(document.mentions, 1):
        parts = ";".join(f"{start} {end}" for start, end in mention.parts)
        text = one_line(mention.quote(document.text))
        lines.append(f"T{number}\t{'_'.join(mention.type.split())} {parts}\t{text}")
        if mention.identifier:
            lines.append(f"N{number}\tReference T{number} {one_line(mention.identifier)}\t{text}")
        if mention.confidence is not None:
            lines.append(f"#{number}\tAnnotatorNotes T{number}\tconfidence {mention.confidence}")
    return "".join(f"{line}\n" for line in lines)
