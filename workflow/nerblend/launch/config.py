"""The workflow's configuration: a user's keys laid over the defaults, then checked."""

import difflib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Union, get_args

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from nerblend.bundle import ROOT
from nerblend.errors import InputError
from nerblend.launch.inputs import SOURCE_FILES, SOURCE_FOLDERS, parts
from nerblend.launch.taggers import outside_taggers
from nerblend.overlay import overlay, read_config
from nerblend.sources.table import SourceSettings
from nerblend.studies.config import Distinct, Name, Resampling, Section, StudyConfig
from nerblend.studies.figures import FigureSettings
from nerblend.studies.genes.config import BOOTSTRAP, COMBINED
from nerblend.studies.kinds import KINDS
from nerblend.taggers.defaults import bundled_taggers

if TYPE_CHECKING:
    from nerblend.taggers.text import TextTagger

MANUAL = "config/README.md describes every key"
OTHER_FOLDERS = (
    "benchmarks",
    "biobert",
    "demo",
    "inputs",
    "origins",
    "paper-scale",
    "redrawn",
    "reference",
    "summary",
)


def _not_among(taken: Collection[str], cause: str) -> AfterValidator:
    def check(name: str) -> str:
        if name in taken:
            raise ValueError(f"{cause.format(name)}; choose another name")
        return name

    return AfterValidator(check)


StudyName = Annotated[Name, _not_among(OTHER_FOLDERS, "results/{} has another use")]
TaggerName = Annotated[Name, _not_among((BOOTSTRAP, *COMBINED), "{!r} is a method of gene studies")]
AnyStudy: Any = Union[tuple(kind.config for kind in KINDS.values())]  # noqa: UP007


class Config(Section):
    """The configuration of the nerblend workflow. config/README.md explains each key."""

    studies: dict[StudyName, Annotated[AnyStudy, Field(discriminator="kind")]] = Field(min_length=1)
    only: Distinct[str] = ()
    taggers: dict[TaggerName, dict[str, Any]]
    mirrors: tuple[str, ...] = ()
    sources: SourceSettings = SourceSettings()
    evidence: Resampling = Resampling()
    figures: FigureSettings = FigureSettings()
    sample: bool = False
    ablations: bool = False
    pathvars: dict[str, str] = {}

    def outside_taggers(self) -> "dict[str, TextTagger]":
        return outside_taggers(self.studies.values(), self.taggers, bundled_taggers())


def resolve(given: Mapping[str, Any]) -> Config:
    """The whole configuration of a run, with only the studies that it includes."""
    defaults = read_config(ROOT / "config/config.yaml") | {"taggers": bundled_taggers()}
    try:
        config = Config.model_validate(overlay(defaults, given))
    except ValidationError as error:
        raise _refusal(map(_explained, error.errors())) from None
    problems = list(_unknown("only", config.only, config.studies, "study"))
    problems += _unknown("figures.studies", config.figures.studies, config.studies, "study")
    chosen = {n: config.studies[n] for n in config.only or config.studies if n in config.studies}
    for name, study in chosen.items():
        problems += _study_problems(f"studies.{name}", study, config.taggers)
        if study.paper and study.paper != defaults["studies"].get(name, {}).get("paper"):
            problems += _failures(f"studies.{name}.paper", _check_paper, study)
    for name, settings in config.taggers.items():
        if settings != defaults["taggers"].get(name):
            problems += _failures(f"taggers.{name}", _check_tagger, settings)
    config = config.model_copy(update={"studies": chosen})
    if problems := problems or list(_use_problems(config)):
        raise _refusal(problems)
    return config


def _explained(problem: Mapping[str, Any]) -> str:
    """One of pydantic's errors, with its place as the user writes it."""
    place = [str(part) for part in problem["loc"] if part != "[key]"]
    model, inside = Config, place
    if place[:1] == ["studies"] and len(place) > 2:
        model, inside = KINDS[place.pop(2)].config, place[2:]  # type: ignore[assignment]
    match problem["type"]:
        case "extra_forbidden":
            cause = "unknown key" + _suggestion(place[-1], _keys(model, inside[:-1]))
        case "union_tag_not_found" | "union_tag_invalid":
            cause = f"a study needs a `kind`, one of {', '.join(KINDS)}"
        case "missing":
            cause = "this is required"
        case "tuple_type":
            cause = "expected a list, such as [a, b]"
        case _:
            cause = problem["msg"].removeprefix("Value error, ")
    return f"{'.'.join(place) or 'top level'}: {cause}"


def _keys(model: type[BaseModel], place: list[str]) -> list[str]:
    """The keys that are allowed at a place under `model`."""
    for part in place:
        inner = [model.model_fields[part].annotation] if part in model.model_fields else []
        for each in inner:
            inner += get_args(each)
            model = each if isinstance(each, type) and issubclass(each, BaseModel) else model
    return list(model.model_fields)


def _study_problems(place: str, study: StudyConfig, taggers: Collection[str]) -> Iterator[str]:
    files = [
        *(f for e in study.files() for f in parts(e)),
        study.parser.model,
        *study.parser.parses,
    ]
    sources = [file.removeprefix("source:") for file in files if file.startswith("source:")]
    yield from _unknown(place, sources, SOURCE_FILES + SOURCE_FOLDERS, "source")
    for key, names in study.tagger_lists().items():
        yield from _unknown(f"{place}.{key}", names, taggers, "tagger")
    for key, settings in study.tagger_settings().items():
        yield from _failures(f"{place}.{key}", _check_tagger, settings)
    given = study.model_dump(exclude_unset=True)
    if "saved_combiner" in given:
        yield from _failures(f"{place}.saved_combiner", _check_combiner, given["saved_combiner"])
    for name in given.get("combiners", ()):
        yield from _failures(f"{place}.combiners", _check_combiner, name)


def _use_problems(config: Config) -> Iterator[str]:
    """What the studies' taggers lack: a corpus to learn from, or a file of their own."""
    outside = config.outside_taggers()
    for name, tagger in outside.items():
        for path in (path for path in tagger.files() if not path.exists()):
            yield f"taggers.{name}: there is no file, folder or installed package {path}"
    for place, study in config.studies.items():
        if study.corpora().get("training-only") == []:
            for key, names in study.tagger_lists().items():
                for name in (n for n in names if n not in outside or outside[n].learns):
                    cause = f"{name} needs a corpus to learn from; set `training`"
                    yield f"studies.{place}.{key}: {cause}"


def _unknown(place: str, names: Iterable[str], known: Collection[str], kind: str) -> Iterator[str]:
    for name in names:
        if name not in known:
            yield f"{place}: there is no {kind} {name!r}{_suggestion(name, known)}"


def _suggestion(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"; did you mean {close[0]!r}?" if close else f"; choose from {', '.join(known)}"


def _failures(place: str, check: Callable[[Any], object], of: Any) -> Iterator[str]:
    try:
        check(of)
    except InputError as error:
        yield f"{place}: {error}"


# The registries are slow to import, and only settings that a user has changed need them.
def _check_tagger(settings: dict[str, Any]) -> None:
    from nerblend.taggers.registry import create

    create(settings)


def _check_combiner(name: str) -> None:
    from nerblend.combiners.registry import create

    create(name)


def _check_paper(study: StudyConfig) -> None:
    from nerblend.papers import publication

    publication(str(study.paper), study.kind)


def _refusal(problems: Iterable[str]) -> InputError:
    lines = "".join(f"\n  {problem}" for problem in problems)
    return InputError(f"The configuration cannot be used ({MANUAL}):{lines}")
