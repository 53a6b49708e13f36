"""Read a file in any format, which is recognised from its content."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from nerblend.corpus import Corpus
from nerblend.corpus.tokenise import Style, tokenise
from nerblend.errors import InputError
from nerblend.files import read_text
from nerblend.formats.brat import files_of, read_brat
from nerblend.formats.conll import looks_like_columns, parse_conll, parse_tokens
from nerblend.formats.conllu import parse_conllu
from nerblend.formats.documents import Collection, Document, to_documents, to_labelled
from nerblend.formats.jsonl import parse_jsonl
from nerblend.formats.labelled import DEFAULTS, Labelled, ReadOptions, log, report
from nerblend.formats.limits import quoted
from nerblend.formats.pubtator import PASSAGE, parse_pubtator
from nerblend.formats.source import Given, Source, stem

_HEAD_CHARACTERS = 100_000
_COMMENTS = re.compile(r"(?:\s*#.*\n)*\s*")
_XML = re.compile(r"<(\?xml|!DOCTYPE|!--|collection\b|document>\s*<|html\b)", re.IGNORECASE)
_JSON = re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:')
_CONLLU = re.compile(r"1(-\d+)?(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}$", re.MULTILINE)


def read(source: Given, options: ReadOptions = DEFAULTS) -> Labelled:
    """The tokens and entities of a file or a brat folder. Oddities are logged as warnings."""
    labelled = read_quietly(source, options)
    report(labelled.all_notes)
    if absent := set(labelled.options.types or ()) - set(labelled.spans.types):
        names = " or ".join(map(quoted, sorted(absent)))
        log.warning("%s: no entity has the type %s.", labelled.path, names)
    return labelled


def read_quietly(source: Given, options: ReadOptions = DEFAULTS) -> Labelled:
    """Like `read`, but it leaves the notes to the caller."""
    return as_labelled(load(source, options), source, options)


def as_labelled(content: Labelled | Collection, source: Given, options: ReadOptions) -> Labelled:
    if isinstance(content, Labelled):
        return content
    path, options = _resolved(source, options)
    labelled = to_labelled(content.documents, options.types, path, content.corpus)
    return replace(labelled, notes=[*content.notes, *labelled.notes], options=options)


def load(source: Given, options: ReadOptions = DEFAULTS) -> Labelled | Collection:
    """A file as it is: tokens with labels, or texts with mentions. Types are mapped and chosen."""
    path, options = _resolved(source, options)
    if options.format == "text":
        raise InputError("plain text has no labels; name another format with --from.", path)
    if _is_brat(path, options):
        return _chosen(read_brat(path), options)
    text = _text(path)
    content = _structured(text, path, options, annotations=True)
    if content is None:
        return parse_conll(text, path, options)
    return _chosen(content, options) if isinstance(content, Collection) else content


def _resolved(source: Given, options: ReadOptions) -> tuple[Path, ReadOptions]:
    source = Source.of(source)
    return source.path, source.options(options)


def _chosen(content: Collection, options: ReadOptions) -> Collection:
    """With types renamed by the options' `map`, and then only those among their `types`."""
    documents = content.documents
    if options.map:
        old = list({mention.type for d in documents for mention in d.mentions})
        new = dict(zip(old, options.renamed(old), strict=True))
        documents = [
            replace(d, mentions=tuple(replace(m, type=new[m.type]) for m in d.mentions))
            for d in documents
        ]
    if options.types is not None:
        documents = [replace(d, mentions=d.mentions_of(options.types)) for d in documents]
    return replace(content, documents=documents)


def read_corpus(source: Given, options: ReadOptions = DEFAULTS, style: Style = "fine") -> Corpus:
    """The text of any file, plain text included, without a look at its labels.

    `style` is how to cut text that does not come as tokens.
    """
    content = _unlabelled(*_resolved(source, options))
    if isinstance(content, Corpus):
        return content
    if content.corpus is not None:
        return content.corpus
    return tokenise([d.text for d in content.documents], [d.id for d in content.documents], style)


def read_documents(
    source: Given, annotations: bool = True, options: ReadOptions = DEFAULTS
) -> list[Document]:
    """Texts and mentions, with no tokenising. A file of tokens gets spaces between them."""
    content = load(source, options) if annotations else _unlabelled(*_resolved(source, options))
    if isinstance(content, Corpus):
        return to_documents(content)
    if isinstance(content, Labelled):
        report(content.all_notes)
        return to_documents(content.corpus, content.spans)
    report(content.notes)
    return content.documents


def read_ids(path: Path) -> list[str]:
    """A list of document ids, one on each line."""
    lines = (line.strip() for line in read_text(path).splitlines())
    ids = [line.removeprefix("###MEDLINE:") for line in lines]
    return [name.strip('",;') for name in ids if name and not name.startswith("#")]


def input_files(sources: Iterable[Given]) -> list[Path]:
    """Every file that reading these sources opens."""
    given = [_resolved(source, DEFAULTS) for source in sources]
    pairs = [pair for path, options in given if _is_brat(path, options) for pair in files_of(path)]
    return [*(path for path, _ in given), *(file for pair in pairs for file in pair)]


def _is_brat(path: Path, options: ReadOptions) -> bool:
    if options.format is not None and not path.is_dir():
        return options.format == "brat"
    return path.is_dir() or path.suffix.lower() == ".ann"


def _text(path: Path) -> str:
    text = read_text(path)
    if not text or text.isspace():
        raise InputError("the file is empty.", path, 1)
    return text


def _unlabelled(path: Path, options: ReadOptions) -> Corpus | Collection:
    if _is_brat(path, options):
        return read_brat(path, annotations=False)
    text = _text(path)
    content = _structured(text, path, options, annotations=False)
    if content is not None:
        return content.corpus if isinstance(content, Labelled) else content
    if options.format != "text" and (options.format or looks_like_columns(text, path)):
        return parse_tokens(text, path, options)
    return Collection([Document(stem(path), text)])


def _structured(
    text: str, path: Path, options: ReadOptions, annotations: bool
) -> Labelled | Collection | None:
    """The content, if the format is other than columns or plain text."""
    form = options.format or _recognised(text, path, options)
    if form == "bioc":
        from nerblend.formats.bioc import parse_bioc  # its XML modules are slow to import

        return parse_bioc(text, path, annotations)
    if form == "jsonl":
        return parse_jsonl(text, path, options, annotations)
    if form == "pubtator":
        return parse_pubtator(text, path, annotations)
    if form == "conllu":
        return parse_conllu(text, path, options, annotations)
    return None


def _recognised(text: str, path: Path, options: ReadOptions) -> str | None:
    head = text[:_HEAD_CHARACTERS].replace("\r", "\n")
    comments = _COMMENTS.match(head)
    start = head[comments.end() :] if comments else head
    if _XML.match(start):
        return "bioc"
    if _JSON.match(start) or path.name.lower().endswith((".jsonl", ".jsonl.gz")):
        return "jsonl"
    if PASSAGE.match(start):
        return "pubtator"
    return "conllu" if _CONLLU.match(start) and options.label_column is None else None
