"""Hand a file to the reader of its format."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from nerblend.corpus import Corpus
from nerblend.errors import InputError
from nerblend.files import decoded, read_bytes
from nerblend.formats import biocreative, brat
from nerblend.formats.conll import parse_conll, parse_label_lines, parse_tokens
from nerblend.formats.documents import Collection, Document
from nerblend.formats.json.docbin import docbin_records, is_docbin
from nerblend.formats.label_sets import no_pair
from nerblend.formats.labelled import Labelled
from nerblend.formats.options import InputFormat, ReadOptions, advice
from nerblend.formats.pubtator import parse_pubtator
from nerblend.formats.recognise import (
    are_unnamed_mentions,
    holds_bare_tokens,
    holds_labelled_tokens,
    is_prose,
    recognised,
)
from nerblend.formats.source import stem
from nerblend.formats.standoff import Standoff
from nerblend.formats.text_tables import Rows, parse_mention_table, parse_text_table, rows_of_lists

Content = Labelled | Collection | Standoff

_MAY_HOLD_A_PAIR = (None, "conll", "csv", "jsonl", "docbin")


def file_in(path: Path) -> Path:
    """A folder of BioCreative II stands for its GENE.eval."""
    return path / "GENE.eval" if path.is_dir() and (path / "GENE.eval").is_file() else path


def is_brat(path: Path, options: ReadOptions) -> bool:
    if options.format is not None and not path.is_dir():
        return options.format == "brat"
    return path.is_dir() or path.suffix.lower() in brat.SUFFIXES


class File:
    """Read once, since it may be a pipe, and parsed as often as needed."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path = file_in(path)
        self.text, self._packed = "", b""
        self.form: InputFormat | None = options.format
        if is_brat(self.path, options):
            self.form = "brat"
            return
        content = read_bytes(self.path)
        if self.form == "docbin" or is_docbin(content):
            self.form, self._packed = "docbin", content
            return
        self.text = decoded(content, self.path)
        if not self.text or self.text.isspace():
            raise InputError("the file is empty.", self.path, 1)
        self.form = self.form or recognised(self.text, self.path, options)

    def labels(
        self, options: ReadOptions, is_gold: Callable[[Labelled], bool] | None = None
    ) -> Content:
        text, path, form = self.text, self.path, self.form
        if options.role == "gold of a pair" and form not in _MAY_HOLD_A_PAIR:
            raise no_pair(path)
        if form == "text":
            raise InputError("plain text has no labels; name another format with --from.", path)
        if form == "labels":
            return parse_label_lines(text, path, options)
        if form == "biocreative" and not self._has_mentions:
            cause = f"these sentences have no labels. Give the mentions: GENE.eval::text={path}"
            raise InputError(cause, path, 1)
        if (content := self._structured(options, annotations=True)) is not None:
            return content
        if form in (None, "csv", "table") and (mentions := parse_mention_table(text, path)):
            if options.role == "gold of a pair":
                raise no_pair(path)
            return mentions
        if form in (None, "csv", "table") and (table := rows_of_lists(text, path)):
            return _from_lists(*table, path, options, annotations=True)
        is_open = form is None and options.label_column is None and options.scheme is None
        if form == "table" or (is_open and are_unnamed_mentions(text)):
            raise InputError(
                "a table of mentions needs a header: document, start, end and type.", path, 1
            )
        if is_open and is_prose(text):
            raise InputError("this is running text, with no labels. Is it the right file?", path, 1)
        return parse_conll(text, path, options, is_gold)

    def unlabelled(self, options: ReadOptions) -> Corpus | Collection | Standoff:
        """Lines are taken for tokens only where they cannot be running text."""
        text, path, form = self.text, self.path, self.form
        if (content := self._structured(options, annotations=False)) is not None:
            return content.corpus if isinstance(content, Labelled) else content
        if form == "text":
            return Collection([Document(stem(path), text)])
        if (
            form != "conll"
            and options.token_column is None
            and (lists := rows_of_lists(text, path, need_tokens=True))
        ):
            content = _from_lists(*lists, path, options, annotations=False)
            return content.corpus if isinstance(content, Labelled) else content
        if form == "conll" or (form != "table" and holds_labelled_tokens(text, path, options)):
            return parse_tokens(text, path, options)
        if table := parse_mention_table(text, path) or parse_text_table(text, path, options):
            return table
        if form == "table":
            way_out = advice(path, "token-column", "NAME")
            raise InputError(
                f'no column is called "text"; name the one to read with {way_out}.', path, 1
            )
        if form == "csv" or holds_bare_tokens(text, path, options):
            return parse_tokens(text, path, options)
        return Collection([Document(stem(path), text)])

    @cached_property
    def _has_mentions(self) -> bool:
        return any(map(biocreative.MENTION.match, self.text[:100_000].splitlines()))

    def _structured(self, options: ReadOptions, annotations: bool) -> Content | None:
        """The content, unless it is a table or plain text. Each reader is imported when needed."""
        text, path = self.text, self.path
        match self.form:
            case "brat":
                return brat.read_brat(path, annotations)
            case "pubtator":
                return parse_pubtator(text, path, annotations)
            case "biocreative":
                parse = (
                    biocreative.parse_mentions
                    if self._has_mentions
                    else biocreative.parse_sentences
                )
                return parse(text, path)
            case "bioc" if text.lstrip()[:1] not in "{[":
                from nerblend.formats.bioc import parse_bioc

                return parse_bioc(text, path, annotations)
            case "jsonl" | "bioc":
                from nerblend.formats.json.parse import parse_jsonl

                return parse_jsonl(text, path, options, annotations)
            case "conllu":
                from nerblend.formats.conllu import parse_conllu

                return parse_conllu(text, path, options, annotations)
            case "docbin":
                from nerblend.formats.json.parse import from_records

                return from_records(docbin_records(self._packed, path), options, annotations)
        return None


def _from_lists(
    header: list[str], rows: Rows, path: Path, options: ReadOptions, annotations: bool
) -> Content:
    from nerblend.formats.json.parse import from_records
    from nerblend.formats.json.table import table_records

    return from_records(table_records(header, rows, path), options, annotations)
