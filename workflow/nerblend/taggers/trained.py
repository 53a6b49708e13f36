"""A trained tagger with what it needs to know of its training text."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from nerblend.corpus import Corpus
from nerblend.corpus.tokenise import Style
from nerblend.errors import InputError
from nerblend.taggers.base import Tagged, Tagger

DEFAULT_PARSER = "en_core_web_sm"


@dataclass(frozen=True)
class Parsing:
    """Where a parse comes from: CoNLL-U `files`, or a spaCy `model`."""

    files: Sequence[Path] = ()
    model: str | None = None

    def __post_init__(self) -> None:
        if self.files and self.model:
            raise InputError("give either --parse, with finished parses, or --parser.")

    def of(self, corpus: Corpus) -> Corpus:
        """`corpus` with its parse, by the default parser if there is no other way."""
        if self.files:
            from nerblend.formats.conllu import with_parse

            return with_parse(corpus, self.files)
        if corpus.syntax is not None and not self.model:
            return corpus
        if not self.model and not find_spec(DEFAULT_PARSER):
            raise InputError(
                "this tagger needs a dependency parse. Install a parser with `python -m spacy "
                f"download {DEFAULT_PARSER}`, name another spaCy model with --parser, or give "
                "the parse as CoNLL-U with --parse."
            )
        from nerblend.features.parsing import parse

        return parse(corpus, self.model or DEFAULT_PARSER)


@dataclass(frozen=True, eq=False)
class Trained:
    """`style` is how the training text was cut into tokens; plain text is then cut alike.

    `name` is the tagger's in the config. `parser` is the spaCy model that parsed the training
    text, if one did. It is only ever shown or compared: a file does not choose what is imported.
    """

    tagger: Tagger
    style: Style = "fine"
    name: str = ""
    parser: str | None = None

    def parsed(self, corpus: Corpus, parsing: Parsing) -> Corpus:
        if not self.tagger.settings.syntax and not parsing.files:
            return corpus
        is_given = parsing.files or parsing.model or corpus.syntax is not None
        if not is_given and self.parser != DEFAULT_PARSER:
            raise InputError(
                "this tagger needs a dependency parse like the one that it was trained on. Name "
                f"the same spaCy model with --parser{f' {self.parser}' if self.parser else ''}, "
                "or give the parse as CoNLL-U with --parse."
            )
        return parsing.of(corpus)

    def tag(self, corpus: Corpus, parsing: Parsing, confidence: bool = True) -> Tagged:
        return self.tagger.tag(self.parsed(corpus, parsing), confidence)
