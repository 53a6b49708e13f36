"""BioC XML: documents made of passages or sentences at given offsets, with annotations."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from nerblend.errors import InputError
from nerblend.formats.bioc_passages import Annotation, Article, Piece, collect
from nerblend.formats.documents import Collection, Document
from nerblend.formats.limits import quoted

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Tree:
    """The parsed file, and the line of each element."""

    def __init__(self, text: str, path: Path) -> None:
        self.path = path
        self.lines: dict[Element, int] = {}
        self._parser = XMLParser(target=TreeBuilder(element_factory=self._element))
        self._expat = self._parser.parser
        body = text.lstrip()
        self._skipped = text.count("\n", 0, len(text) - len(body))
        try:
            self._parser.feed(body)
            self.root = self._parser.close()
        except DefusedXmlException as error:
            cause = (
                "XML entities are not expanded; write out their text and remove the definitions."
            )
            raise InputError(cause, path, self._line()) from error
        except ParseError as error:
            cause = f"not well-formed XML ({ErrorString(error.code)}). Is the file complete?"
            raise InputError(cause, path, error.position[0] + self._skipped) from error

    def _line(self) -> int:
        return self._expat.CurrentLineNumber + self._skipped

    def _element(self, tag: str, attributes: dict[str, str]) -> Element:
        element = Element(tag.rpartition("}")[2], attributes)
        self.lines[element] = self._line()
        return element

    def error(self, element: Element, cause: str) -> InputError:
        return InputError(cause, self.path, self.lines[element])

    def number(self, element: Element, name: str) -> int:
        value = (element.get(name) or element.findtext(name) or "").strip()
        if not (value.isdecimal() and len(value) <= 12):
            cause = f"the {name} of a <{element.tag}> must be a whole number, not {quoted(value)}."
            raise self.error(element, cause)
        return int(value)

    def pieces(self, document: Element) -> Iterator[Piece]:
        for passage in document.iter("passage"):
            for piece in [passage] if _text(passage) else passage.iter("sentence"):
                yield Piece(self.number(piece, "offset"), _text(piece) or "", self.lines[piece])

    def annotation(self, element: Element) -> Annotation:
        places = element.findall("location")
        parts = [(self.number(place, "offset"), self.number(place, "length")) for place in places]
        facts = {infon.get("key", ""): infon.text or "" for infon in element.findall("infon")}
        return Annotation(parts, facts, _text(element), self.lines[element])


def _text(element: Element) -> str | None:
    child = element.find("text")
    return None if child is None else "".join(child.itertext())


def parse_bioc(text: str, path: Path, annotations: bool = True) -> Collection:
    tree = _Tree(text, path)
    if tree.root.tag not in ("collection", "document"):
        cause = f"this is <{tree.root.tag}>, not a BioC <collection>; is it the right file?"
        raise tree.error(tree.root, cause)
    articles = [
        Article(
            (document.findtext("id") or "").strip(),
            list(tree.pieces(document)),
            list(map(tree.annotation, document.iter("annotation"))),
            tree.lines[document],
        )
        for document in tree.root.iter("document")
    ]
    return collect(articles, path, len(text), annotations)


def format_bioc(documents: Iterable[Document]) -> str:
    """One passage for each document."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE collection SYSTEM "BioC.dtd">',
        "<collection><source>nerblend</source><date/><key/>",
    ]
    for document in documents:
        lines.append(f"<document><id>{_escaped(document.id)}</id>")
        lines.append(f"<passage><offset>0</offset><text>{_escaped(document.text)}</text>")
        for number, mention in enumerate(document.mentions, 1):
            facts = {key: getattr(mention, key) for key in ("type", "identifier", "confidence")}
            infons = "".join(
                f'<infon key="{key}">{_escaped(str(value))}</infon>'
                for key, value in facts.items()
                if value not in (None, "")
            )
            places = "".join(f'<location offset="{a}" length="{b - a}"/>' for a, b in mention.parts)
            text = f"<text>{_escaped(mention.quote(document.text))}</text>"
            lines.append(f'<annotation id="{number}">{infons}{places}{text}</annotation>')
        lines.append("</passage></document>")
    return "\n".join([*lines, "</collection>", ""])


def _escaped(text: str) -> str:
    """A parser would drop a bare CR, and XML cannot hold most other control characters."""
    return escape(NOT_XML.sub(" ", text), quote=False).replace("\r", "&#13;")
