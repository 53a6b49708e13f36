"""What the configs of all kinds of study share. config/README.md explains each key."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, NonNegativeInt, PositiveInt

from nerblend.formats.options import ReadOptions, parse_options
from nerblend.formats.source import Source, stem
from nerblend.settings import Settings
from nerblend.studies.description import Description

T = TypeVar("T")


def _name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name):
        raise ValueError(f"{name!r} becomes a file name, so use only letters, digits, - and _")
    return name


def _file(file: str) -> str:
    if not re.fullmatch(r"[^{}<>\n]+", file):
        raise ValueError(
            f"{file!r} is empty or holds one of {{ }} < >, which Snakemake would expand; rename it"
        )
    return file


def _with_options(given: Any) -> Any:
    """A file of labels may be a mapping of `path` and reading options."""
    if isinstance(given, Mapping):
        return str(Source.of(given))
    if isinstance(given, str):
        Source.of(given)
    return given


def _reading(given: dict[str, Any]) -> dict[str, Any]:
    ReadOptions.of(**given)
    return given


def _distinct(items: tuple[Any, ...]) -> tuple[Any, ...]:
    for item in items:
        if items.count(item) > 1:
            raise ValueError(f"{item!r} is listed twice")
    return items


Name = Annotated[str, AfterValidator(_name)]
File = Annotated[str, AfterValidator(_file)]
LabelFile = Annotated[File, BeforeValidator(_with_options, json_schema_input_type=str | dict)]
Reading = Annotated[dict[str, Any], AfterValidator(_reading)]
Distinct = Annotated[tuple[T, ...], AfterValidator(_distinct)]


def name_and_file(entry: str) -> tuple[str, str]:
    """An entry is `NAME=FILE`, or a file that is named after its stem."""
    if explicit := re.fullmatch(r"((?:(?!::)[^/=])+)=(.+)", entry):
        return explicit[1], explicit[2]
    return file_name(entry), entry


def file_name(entry: str) -> str:
    return stem(Source.of(re.sub(r"^(source|sample):", "", entry)).path)


def named(entries: tuple[str, ...]) -> dict[str, str]:
    return dict(map(name_and_file, entries))


def with_reading(entry: str, reading: Mapping[str, Any]) -> str:
    """A file with a study's reading options, and its own on top of them."""
    source = Source.of(entry)
    options = source.options(ReadOptions.of(**reading))
    own = {name: getattr(options, name) for name in (*parse_options(reading), *source.own)}
    return str(replace(source, own=own)) if reading else entry


class Section(Settings):
    """Part of a YAML file, in which an id or a name may look like a number."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


class Resampling(Section):
    resamples: int = Field(default=2000, ge=99)
    permutations: int = Field(default=9999, ge=99)
    seed: NonNegativeInt = 0


class Parser(Section):
    model: File = "source:models/en_core_web_sm-3.8.0"
    parses: Distinct[File] = ()
    shards: PositiveInt = 1


class StudyConfig(Section):
    kind: str
    paper: str | None = None
    corpus: str = ""
    featured: Distinct[str] = ()
    parser: Parser = Parser()
    ablate: bool = False

    def files(self) -> list[str]:
        """Every file that the study starts from, but for the parser's, with its options."""
        return []

    def corpora(self) -> dict[str, list[str]]:
        """The files of each corpus that taggers read as it is given."""
        return {}

    def tagger_lists(self) -> dict[str, tuple[str, ...]]:
        """The names of the taggers that it trains, by the key that lists them."""
        return {}

    def tagger_settings(self) -> dict[str, dict[str, Any]]:
        """The settings of taggers that the study itself holds, by key."""
        return {}

    def describe(self, **values: Any) -> Description:
        """Each kind adds its featured methods and comparisons."""
        return Description(kind=self.kind, paper=self.paper, corpus=self.corpus, **values)
