"""Read a file in any format, which is recognised from its content."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nerblend.corpus import Corpus
from nerblend.corpus.tokenise import Style, tokenise
from nerblend.errors import InputError
from nerblend.files import STANDARD, read_text
from nerblend.formats.brat import files_of, read_brat
from nerblend.formats.conll import looks_like_columns, parse_conll, parse_tokens
from nerblend.formats.conllu import parse_conllu
from nerblend.formats.documents import Collection, Document, to_documents, to_labelled
from nerblend.formats.jsonl import parse_jsonl
from nerblend.formats.labelled import DEFAULTS, Labelled, ReadOptions, log, report
from nerblend.formats.limits import quoted
from nerblend.formats.pubtator import PASSAGE, parse_pubtator

_HEAD_CHARACTERS = 100_000
_COMMENTS = re.compile(r"(?:\s*#.*\n)*\s*")
_XML = re.compile(r"<(\?xml|!DOCTYPE|!--|collection\b|document>\s*<|html\b)", re.IGNORECASE)
_JSON = re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:')
_CONLLU = re.compile(r"1(-\d+)?(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}$", re.MULTILINE)


def read(path: Path, options: ReadOptions = DEFAULTS) -> Labelled:
    """The tokens and entities of a file or a brat folder. Oddities are logged as warnings."""
    labelled = read_quietly(path, options)
    report(labelled.all_notes)
    if options.types is not None and (absent := set(options.types) - set(labelled.spans.types)):
        log.warning(
            "%s: no entity has the type %s.", path, " or ".join(map(quoted, sorted(absent)))
        )
    return labelled


def read_quietly(path: Path, options: ReadOptions = DEFAULTS) -> Labelled:
    """Like `read`, but it leaves the notes to the caller."""
    return as_labelled(load(path, options), path, options)


def as_labelled(content: Labelled | Collection, path: Path, options: ReadOptions) -> Labelled:
    if isinstance(content, Labelled):
        return content
    labelled = to_labelled(content.documents, options.types, path, content.corpus)
    return replace(labelled, notes=[*content.notes, *labelled.notes])


def load(path: Path, options: ReadOptions = DEFAULTS) -> Labelled | Collection:
    """A file as it is: tokens with labels, or texts with mentions."""
    if _is_brat(path):
        return read_brat(path)
    text = _text(path)
    content = _structured(text, path, options, annotations=True)
    return parse_conll(text, path, options) if content is None else content


def read_corpus(path: Path, options: ReadOptions = DEFAULTS, style: Style = "fine") -> Corpus:
    """The text of any file, plain text included, without a look at its labels.

    `style` is how to cut text that does not come as tokens.
    """
    content = _unlabelled(path, options)
    if isinstance(content, Corpus):
        return content
    if content.corpus is not None:
        return content.corpus
    return tokenise([d.text for d in content.documents], [d.id for d in content.documents], style)


def read_documents(path: Path, annotations: bool = True) -> list[Document]:
    """Texts and mentions, with no tokenising. A file of tokens gets spaces between them."""
    content = load(path) if annotations else _unlabelled(path, DEFAULTS)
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


def input_files(paths: Sequence[Path]) -> list[Path]:
    """Every file that reading these paths opens."""
    pairs = [pair for path in paths if _is_brat(path) for pair in files_of(path)]
    return [*paths, *(file for pair in pairs for file in pair)]


def stem(path: Path) -> str:
    """A file's name without its extension, or its two if it is packed."""
    if path == STANDARD:
        return "stdin"
    return (
        Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem or path.resolve().name
    )


def _is_brat(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".ann"


def _text(path: Path) -> str:
    text = read_text(path)
    if not text or text.isspace():
        raise InputError("the file is empty.", path, 1)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("not UTF-8 text (it holds a NUL); save the file as UTF-8.", path, line)
    return text


def _unlabelled(path: Path, options: ReadOptions) -> Corpus | Collection:
    if _is_brat(path):
        return read_brat(path, annotations=False)
    text = _text(path)
    content = _structured(text, path, options, annotations=False)
    if content is not None:
        return content.corpus if isinstance(content, Labelled) else content
    if looks_like_columns(text, path):
        return parse_tokens(text, path, options)
    return Collection([Document(stem(path), text)])


def _structured(
    text: str, path: Path, options: ReadOptions, annotations: bool
) -> Labelled | Collection | None:
    """The content, if the text starts like a format other than columns or plain text."""
    head = text[:_HEAD_CHARACTERS].replace("\r", "\n")
    comments = _COMMENTS.match(head)
    start = head[comments.end() :] if comments else head
    if _XML.match(start):
        from nerblend.formats.bioc import parse_bioc  # its XML modules are slow to import

        return parse_bioc(text, path, annotations)
    if _JSON.match(start) or path.name.lower().endswith((".jsonl", ".jsonl.gz")):
        return parse_jsonl(text, path, options, annotations)
    if PASSAGE.match(start):
        return parse_pubtator(text, path, annotations)
    if _CONLLU.match(start) and options.label_column is None:
        return parse_conllu(text, path, options, annotations)
    return None
