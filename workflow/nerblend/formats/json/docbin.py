"""spaCy's DocBin, turned into plain records of a text, its tokens and its spans."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nerblend.errors import InputError
from nerblend.files import MAX_BYTES
from nerblend.formats.json.records import Fields, Record

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token


def is_docbin(content: bytes) -> bool:
    """A DocBin is a packed MessagePack map whose first key is `version`."""
    try:
        return zlib.decompressobj().decompress(content[:4096], 9)[1:] == b"\xa7version"
    except zlib.error:
        return False


def docbin_records(content: bytes, path: Path) -> list[Record]:
    """In messages, a document's number stands for a line."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        if _unpacked_size(content) <= MAX_BYTES:
            documents = DocBin(store_user_data=True).from_bytes(content).get_docs(Vocab())
            return [Record(_fields(doc), path, number) for number, doc in enumerate(documents, 1)]
    except (zlib.error, ValueError, LookupError, TypeError, AssertionError) as error:
        raise InputError("not a whole spaCy DocBin; save it again with to_disk.", path) from error
    raise InputError(f"larger than the limit of {MAX_BYTES >> 20:,} MiB, unpacked; split it.", path)


def _unpacked_size(content: bytes) -> int:
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(content), 1 << 14):
        size += len(unpacker.decompress(content[start : start + (1 << 14)]))
        if size > MAX_BYTES:
            break
    return size


def _fields(doc: "Doc") -> Fields:
    groups = {"ents": doc.ents} | {
        f"spans.{key}".lower(): group for key, group in doc.spans.items()
    }
    fields: Fields = {
        key: [
            {"start": s.start_char, "end": s.end_char, "label": s.label_, "identifier": s.kb_id_}
            for s in spans
        ]
        for key, spans in groups.items()
    }
    tokens: list[Token] = []
    sentences, is_new = [], True
    for token in doc:
        is_new = is_new or bool(token.is_sent_start)
        if not token.text.isspace():
            if is_new:
                sentences.append(len(tokens))
            tokens.append(token)
            is_new = False
    data: dict[Any, Any] = doc.user_data  # an extension, doc._.id, is kept under a tuple
    return fields | {
        "id": data.get("id", data.get(("._.", "id", None, None))),
        "text": doc.text,
        "token_starts": [token.idx for token in tokens],
        "token_ends": [token.idx + len(token) for token in tokens],
        "sentence_starts": sentences,
    }
