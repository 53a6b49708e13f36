"""BioCreative II: an id and a sentence on each line of NAME.in, and mentions in GENE.eval."""

import re
from collections.abc import Sequence
from pathlib import Path

from nerblend.errors import InputError
from nerblend.formats.documents import Collection, Document, Mention
from nerblend.formats.limits import MAX_DOCUMENT_LINE, quoted, split_lines
from nerblend.formats.standoff import Row, Standoff

MENTION = re.compile(r"\s*([^|\s]+)\|([0-9]{1,12}) +([0-9]{1,12}) *(?:\|(.*)|$)")

_TYPE = "Gene"
_OFFICIAL_ID = re.compile(r"BC2GM[0-9]+|P[0-9]{8}[AT][0-9]{4}")
_ID = re.compile(r"\w*[0-9]{2}\w*|[A-Za-z]*[0-9]")


def holds_sentences(lines: Sequence[str], path: Path) -> bool:
    """Whether each of these lines starts with a sentence's id."""
    rows = [line.split(maxsplit=1) for line in lines]
    pattern = _ID if ".in" in path.suffixes else _OFFICIAL_ID
    return bool(rows) and all(len(row) == 2 and pattern.fullmatch(row[0]) for row in rows)


def sentences_beside(path: Path) -> Path | None:
    """The file of sentences in the folder of an .eval file, if there is just one."""
    found = list(path.parent.glob("*.in")) if ".eval" in path.suffixes else []
    return found[0] if len(found) == 1 else None


def parse_sentences(text: str, path: Path) -> Collection:
    documents = []
    for number, line in enumerate(split_lines(text, path, MAX_DOCUMENT_LINE), 1):
        if len(cells := line.split(maxsplit=1)) == 2:
            documents.append(Document(cells[0], cells[1].rstrip(), line=number))
        elif cells:
            raise InputError(f"the id {quoted(line)} has no sentence after it.", path, number)
    return Collection(documents)


def parse_mentions(text: str, path: Path) -> Standoff:
    """`id|first last|text`. Both offsets are inclusive, and skip blanks."""
    rows = []
    for number, line in enumerate(split_lines(text, path, MAX_DOCUMENT_LINE), 1):
        if match := MENTION.match(line):
            mention = Mention(int(match[2]), int(match[3]) + 1, _TYPE)
            quote = (match[4] or "").strip() or None
            rows.append(Row(match[1], mention, quote, number))
        elif line.strip() and not line.startswith("#"):
            cause = (
                f'{quoted(line)} is not a mention like "S1|0 3|IL-2". Correct or delete the line.'
            )
            raise InputError(cause, path, number)
    return Standoff(path, rows, counts_blanks=False)
