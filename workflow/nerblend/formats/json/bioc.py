"""BioC JSON: a collection, or a document in each record, as PubTator's service gives them."""

from collections.abc import Iterator
from typing import Any

from nerblend.formats.bioc_passages import Annotation, Article, Piece, collect
from nerblend.formats.documents import Collection
from nerblend.formats.json.records import Fields, Record, as_id, whole

_COLLECTIONS = ("documents", "pubtator3")


def is_bioc(record: Record) -> bool:
    return any(isinstance(record.fields.get(key), list) for key in (*_COLLECTIONS, "passages"))


def parse_bioc_json(records: list[Record], size: int, annotations: bool) -> Collection:
    articles = []
    for record in records:
        documents = record.get(_COLLECTIONS)
        try:
            for document in [record.fields] if documents is None else documents:
                articles.append(_article(document, record.line))
        except (TypeError, LookupError, ValueError, AttributeError) as error:
            raise record.error(
                f'document {len(articles) + 1:,} is not BioC. Each passage needs an "offset" and a '
                '"text", and each location an "offset" and a "length", in whole numbers.'
            ) from error
    return collect(articles, records[0].path, size, annotations)


def _article(document: Fields, line: int) -> Article:
    pieces, holders = [], [document]
    for passage in document["passages"]:
        sentences = passage.get("sentences") or []
        holders += [passage, *sentences]
        for piece in [passage] if passage.get("text") else sentences:
            pieces.append(Piece(_count(piece["offset"]), "" + (piece.get("text") or ""), line))
    found = [annotation for holder in holders for annotation in _annotations(holder, line)]
    return Article(as_id(document.get("id")), pieces, found, line)


def _annotations(holder: Fields, line: int) -> Iterator[Annotation]:
    for given in holder.get("annotations") or ():
        parts = [(_count(p["offset"]), _count(p["length"])) for p in given.get("locations") or ()]
        facts = {key: as_id(value) for key, value in (given.get("infons") or {}).items()}
        quote = given.get("text")
        yield Annotation(parts, facts, quote if isinstance(quote, str) else None, line)


def _count(value: Any) -> int:
    if (number := whole(value)) < 0:
        raise ValueError(value)
    return number
