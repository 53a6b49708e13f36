"""PubTator: `id|t|title`, `id|a|abstract`, then a tab-separated line for each mention."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from nerblend.errors import InputError
from nerblend.formats.documents import (
    Collection,
    Collector,
    Document,
    Mention,
    is_respelt,
    one_line,
)
from nerblend.formats.labelled import Note
from nerblend.formats.limits import MAX_DOCUMENT_LINE, quoted, split_lines
from nerblend.formats.standoff import Row, Standoff

PASSAGE = re.compile(r"([^|\t\n]+)\|([ta])\|")

MENTION = re.compile(r"[^\t]+\t *[0-9]+ *\t *[0-9]+ *\t([^\t]*\t)? *\S")

_NUMBER = re.compile(r"-?[0-9]{1,12}")
_TITLE_END = (re.compile(r"\n"), re.compile(r"(?<=[.?!]) "))


@dataclass
class _Article:
    name: str
    line: int
    passages: dict[str, str] = field(default_factory=dict)
    mentions: list[tuple[Mention, str | None, int | None]] = field(default_factory=list)

    @property
    def text(self) -> str:
        """Blanks after the title count, unless the offsets show that they were added later."""
        title, abstract = self.passages.get("t", ""), self.passages.get("a", "")
        if not abstract:
            return title
        texts = [f"{form}\n{abstract}" for form in dict.fromkeys([title, title.rstrip()])]
        return texts[0] if len(texts) == 1 else max(texts, key=self._agreeing)

    def _agreeing(self, text: str) -> tuple[int, int]:
        """How many quotes fit the text exactly, and how many as another spelling of it."""
        quotes = [(q, m) for m, q, _ in self.mentions if q and 0 <= m.start < m.end <= len(text)]
        exact = sum(mention.quote(text) == quote for quote, mention in quotes)
        return exact, sum(is_respelt(quote, mention, text) for quote, mention in quotes)


def parse_pubtator(text: str, path: Path, annotations: bool = True) -> Collection | Standoff:
    """A document's text is its title, a line end and its abstract. A file may have no text."""
    lines = split_lines(text, path, MAX_DOCUMENT_LINE)
    if not any(map(PASSAGE.match, lines)):
        return _mentions_alone(lines, path)
    articles: list[_Article] = []
    latest: dict[str, _Article] = {}
    for number, line in enumerate(lines, 1):
        if passage := PASSAGE.match(line):
            name, part = passage[1].strip(), passage[2]
            if part == "t" or name not in latest or "a" in latest[name].passages:
                latest[name] = _Article(name, number)
                articles.append(latest[name])
            latest[name].passages[part] = line[passage.end() :]
        elif line.strip():
            cells = [cell.strip() for cell in line.split("\t")]
            if cells[0].startswith("#") and cells[0] not in latest:
                continue
            if cells[0] not in latest or len(cells) < 2:
                raise InputError(
                    f"{quoted(line)} is not a title, an abstract or a tab-separated annotation "
                    "of a document above it. Correct the line, or delete it.",
                    path,
                    number,
                )
            if annotations and not _is_relation(cells):
                article = latest[cells[0]]
                cells = _with_whole_quote(cells, line, article)
                article.mentions.append((_mention(cells, path, number), cells[3], number))
    collector = Collector(path)
    for article in articles:
        collector.add(article.name, article.text, article.line, article.mentions)
    return collector.finish()


def _with_whole_quote(cells: list[str], line: str, article: _Article) -> list[str]:
    """A mention that holds tabs is quoted with them, and so fills several cells."""
    has_tabs = any("\t" in passage for passage in article.passages.values())
    if not (has_tabs and len(cells) > 5 and all(map(_NUMBER.fullmatch, cells[1:3]))):
        return cells
    quote = article.text[int(cells[1]) : int(cells[2])]
    if not line.split("\t", 3)[3].startswith(f"{quote}\t"):
        return cells
    return [*cells[:3], quote, *cells[4 + quote.count("\t") :]]


def _mentions_alone(lines: list[str], path: Path) -> Standoff:
    """Lines of only four cells leave out the quoted text."""
    rows = []
    is_short = not any(line.rstrip().count("\t") > 3 for line in lines)
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in line.rstrip().split("\t")]
        is_comment = line.startswith("#") and not MENTION.match(line)
        if any(cells) and not is_comment and not (len(cells) > 1 and _is_relation(cells)):
            cells[3:3] = [""] if is_short else []
            mention = _mention(cells, path, number)
            rows.append(Row(cells[0], mention, cells[3] or None, number))
    return Standoff(path, rows)


def _is_relation(cells: list[str]) -> bool:
    """`id, kind, concept, concept`, perhaps with a word for its novelty."""
    return cells[1][:1].isalpha() and len(cells) in (3, 4, 5)


def _mention(cells: list[str], path: Path, line: int) -> Mention:
    if len(cells) < 5 or not all(map(_NUMBER.fullmatch, cells[1:3])):
        cause = "a mention needs an id, start and end offsets, its text and a type, between tabs."
        raise InputError(cause, path, line)
    return Mention.of([(int(cells[1]), int(cells[2]))], cells[4], "".join(cells[5:6]))


def format_pubtator(documents: Iterable[Document]) -> tuple[str, list[Note]]:
    """The title is a text's first line, or else its first sentence."""
    lines, notes = [], []
    for document in documents:
        name = one_line(document.id).replace("|", "_").strip()
        text = one_line(document.text)
        ends = (match.start() for end in _TITLE_END if (match := end.search(document.text)))
        cut = next(ends, len(text))
        lines += [f"{name}|t|{text[:cut]}", f"{name}|a|{text[cut + 1 :]}"]
        for mention in document.mentions:
            if mention.gaps:
                notes.append(mention.note("discontinuous mentions, written with their gaps", text))
            cells = [name, mention.start, mention.end, text[mention.start : mention.end]]
            cells += map(one_line, filter(None, [mention.type, mention.identifier]))
            lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "".join(f"{line}\n" for line in lines), notes
