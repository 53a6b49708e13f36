"""PubMed's XML, as efetch returns it."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from nerblend.errors import InputError


@dataclass(frozen=True)
class Article:
    id: str
    title: str
    abstract: str  # empty if it has none


def parse_reply(content: bytes) -> list[Article]:
    """The articles and books in a reply, as plain text. Translated abstracts are left out."""
    try:
        root = fromstring(content)
    except (ParseError, DefusedXmlException) as error:
        raise InputError("the reply is cut off, or is not PubMed's XML.") from error
    if root.tag != "PubmedArticleSet":
        raise InputError("the reply is an error or an HTML page, not PubMed's XML.")
    return [
        Article(
            _text(record, "PMID"),
            _text(record, "Article/ArticleTitle", "ArticleTitle", "Book/BookTitle"),
            _text(record, "Article/Abstract/AbstractText", "Abstract/AbstractText"),
        )
        for record in root.iterfind("*/*")
        if record.tag in ("MedlineCitation", "BookDocument")
    ]


def _text(record: Element, *paths: str) -> str:
    """The text at the first of these paths that has any, on one line and without inline markup."""
    for path in paths:
        words = [
            word for part in record.iterfind(path) for word in "".join(part.itertext()).split()
        ]
        if words:
            return " ".join(words)
    return ""
