"""Read a file in any format, which is recognised from its content."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from nerblend.corpus import Corpus
from nerblend.corpus.tokenise import Style, tokenise
from nerblend.errors import InputError
from nerblend.files import read_text
from nerblend.formats.biocreative import sentences_beside
from nerblend.formats.brat import files_of
from nerblend.formats.documents import Collection, Document, to_documents, to_labelled
from nerblend.formats.garbage import collection_paused
from nerblend.formats.labelled import Labelled, log, report
from nerblend.formats.limits import quoted
from nerblend.formats.options import DEFAULTS, ReadOptions
from nerblend.formats.parse import Content, File, file_in, is_brat
from nerblend.formats.source import Given, Source
from nerblend.formats.standoff import Standoff
from nerblend.formats.tags import respelt

Loaded = Labelled | Collection

_NEARLY_ALL = (
    0.98  # of the gold's mentions are still whole once a tool has cut its text into tokens
)


def read(source: Given, options: ReadOptions = DEFAULTS) -> Labelled:
    """The tokens and entities of a file or a brat folder. Oddities are logged as warnings."""
    labelled = read_quietly(source, options)
    report(labelled.all_notes)
    if absent := set(labelled.options.types or ()) - set(labelled.spans.types):
        names = " or ".join(map(quoted, sorted(absent)))
        log.warning("%s: no entity has the type %s.", labelled.path, names)
    return labelled


@collection_paused()
def read_quietly(
    source: Given, options: ReadOptions = DEFAULTS, gold: Labelled | None = None
) -> Labelled:
    """Like `read`, but it leaves the notes to the caller.

    `gold` lends its text to mentions that have none, and shows up a column that only copies it.
    """
    return as_labelled(load(source, options, gold), source, options)


@collection_paused()
def read_all(
    sources: Mapping[str, Given | Content],
    options: ReadOptions = DEFAULTS,
    gold: Labelled | None = None,
) -> dict[str, Labelled]:
    """Each system's prediction. With no `gold`, one that lacks the text takes another's."""
    options = options.as_role("prediction")
    files: dict[str, Labelled] = {}
    waiting = []
    for name, source in sources.items():
        if isinstance(source, Content):
            content, path, own = source, Path(name), options
        else:
            path, own = _resolved(source, options)
            content = _parsed(path, own, gold)
        if isinstance(content, Standoff):
            waiting.append((name, content, path, own))
        else:
            files[name] = finished(content, path, own)
    lenders = sorted(
        files.values(), key=lambda file: (not file.has_words, file.corpus.texts is None)
    )
    lender = gold if gold is not None and gold.has_words else next(iter(lenders), None)
    files |= {name: finished(c, path, own, lender) for name, c, path, own in waiting}
    return {name: files[name] for name in sources}


def read_pair(source: Given, options: ReadOptions = DEFAULTS) -> tuple[Labelled, Labelled]:
    """The gold and the prediction of a file that holds both."""
    path, options = _resolved(source, options)
    if options.label_column is not None:
        both = f"{path}::label-column=GOLD {path}::label-column=PREDICTED"
        raise InputError(f"two sets of labels need two columns. Give the file twice: {both}", path)
    file = File(path, options)
    gold = finished(file.labels(options.as_role("gold of a pair")), path, options)
    return gold, finished(file.labels(options.as_role("prediction")), path, options, gold)


def finished(
    content: Content, path: Path, options: ReadOptions, lender: Labelled | None = None
) -> Labelled:
    """From what a parser gives, with the text of `lender` if that has none."""
    return as_labelled(_completed(content, options, lender), Source(path), options)


def as_labelled(content: Loaded, source: Given, options: ReadOptions) -> Labelled:
    if isinstance(content, Labelled):
        return content
    path, options = _resolved(source, options)
    labelled = to_labelled(content.documents, options.types, path, content.corpus)
    return replace(labelled, notes=[*content.notes, *labelled.notes], options=options)


def load(source: Given, options: ReadOptions = DEFAULTS, gold: Labelled | None = None) -> Loaded:
    """A file as it is: tokens with labels, or texts with mentions. Types are mapped and chosen."""
    path, options = _resolved(source, options)
    return _completed(_parsed(path, options, gold), options, gold)


def _resolved(source: Given, options: ReadOptions) -> tuple[Path, ReadOptions]:
    source = Source.of(source)
    return source.path, source.options(options)


def _parsed(path: Path, options: ReadOptions, gold: Labelled | None) -> Content:
    return File(path, options).labels(options, None if gold is None else partial(_equals, gold))


def _equals(gold: Labelled, found: Labelled) -> bool:
    """By place where both have the same tokens, and otherwise by the entities' letters."""
    if len(gold.corpus) == len(found.corpus):
        spans = respelt(found.spans, gold.spans.types)
        return len(spans) == len(gold.spans) and bool(spans.found_in(gold.spans).all())
    one, other = _entity_names(found), _entity_names(gold)
    return (one & other).total() >= _NEARLY_ALL * max(one.total(), other.total())


def _entity_names(file: Labelled) -> Counter[tuple[str, str]]:
    pairs = zip(file.spans.strings(file.corpus.words), file.spans.triples(), strict=True)
    return Counter(
        ("".join(text.casefold().split()), name.casefold()) for text, (_, _, name) in pairs
    )


def _completed(content: Content, options: ReadOptions, lender: Labelled | None) -> Loaded:
    """With a text, if it had none, and with the types that the options ask for."""
    if isinstance(content, Standoff):
        can_lend = options.text is None and lender is not None and lender.has_words
        text = lender.corpus if lender is not None and can_lend else _text_of(content, options)
        if isinstance(text, Corpus):
            content = content.on(to_documents(text), from_tokens=text.texts is None)
        else:
            content = content.on(text.documents)
    return _chosen(content, options) if isinstance(content, Collection) else content


def _text_of(mentions: Standoff, options: ReadOptions) -> Corpus | Collection:
    path = sentences_beside(mentions.path) if options.text is None else Path(options.text)
    if path is None:
        cause = (
            f"these mentions have no text. Name the file that has it: {mentions.path}::text=FILE"
        )
        raise InputError(cause, mentions.path)
    own = replace(
        DEFAULTS,
        format=None if mentions.counts_blanks or ".in" not in path.suffixes else "biocreative",
    )
    text = File(path, own).unlabelled(own)
    if isinstance(text, Standoff):
        raise InputError("this file has mentions but no text; name another.", path)
    return text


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
    files: list[Path | None] = []
    for source in sources:
        path, options = _resolved(source, DEFAULTS)
        files.append(path := file_in(path))
        if is_brat(path, options):
            files += (file for pair in files_of(path) for file in pair)
        files += [sentences_beside(path)] if options.text is None else input_files([options.text])
        if options.rule is not None:
            files.append(path.with_name("meta.json"))
        if options.label_names is not None and len(options.label_names) == 1:
            files.append(Path(options.label_names[0]))
    return [file for file in files if file is not None]


def _unlabelled(path: Path, options: ReadOptions) -> Corpus | Collection:
    content = File(path, options).unlabelled(options)
    return _text_of(content, options) if isinstance(content, Standoff) else content
