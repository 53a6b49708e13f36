"""Make, save and load taggers by the `kind` that their settings name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from nerblend import archive
from nerblend.archive import State
from nerblend.bundle import ROOT
from nerblend.corpus.tokenise import Style
from nerblend.errors import InputError
from nerblend.files import read_text
from nerblend.registry import Registry
from nerblend.taggers.base import Tagger

TAGGERS: Registry[Tagger] = Registry(
    "kind of tagger",
    Tagger,  # type: ignore[type-abstract]
    "nerblend.taggers",
    {
        "dictionary": "nerblend.taggers.dictionary:Dictionary",
        "hmm": "nerblend.taggers.hmm:Hmm",
        "memm": "nerblend.taggers.local:Memm",
        "svm": "nerblend.taggers.local:Svm",
        "crf": "nerblend.taggers.crf:Crf",
        "ensemble": "nerblend.taggers.ensemble:Ensemble",
        "document": "nerblend.taggers.document.tagger:DocumentTagger",
        "bootstrap": "nerblend.taggers.bootstrap:Bootstrap",
    },
)


def configured(name: str, config: Path | None = None) -> dict[str, Any]:
    """The settings of a tagger in config/taggers.yaml, or in the `taggers` of `config`."""
    taggers = _taggers_of(ROOT / "config" / "taggers.yaml")
    for other, changes in _taggers_of(config).items() if config else ():
        merged = taggers.get(other, {}) | changes
        taggers[other] = {key: value for key, value in merged.items() if value is not None}
    if name not in taggers:
        raise InputError(f'no tagger is called "{name}"; choose from {", ".join(taggers)}.')
    return taggers[name]


def _taggers_of(path: Path) -> dict[str, dict[str, Any]]:
    try:
        return {
            str(name): dict(each)
            for name, each in yaml.safe_load(read_text(path))["taggers"].items()
        }
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"not valid YAML: {error.problem}.", path, line) from error
    except InputError:
        raise
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError("expected `taggers:`, with settings under each name.", path) from error


def create(settings: Mapping[str, Any], threads: int = 1) -> Tagger:
    values = dict(settings)
    return TAGGERS.load(values.pop("kind", None)).configure(values, threads)


def save(path: Path, tagger: Tagger, style: Style = "fine") -> None:
    """`style` is how the training text was cut into tokens; plain text is then cut alike."""
    values = {"kind": TAGGERS.name_of(type(tagger)), "style": style}
    archive.save(path, "tagger", State.nest(values, {"tagger": tagger.state()}))


def load_with_style(path: Path) -> tuple[Tagger, Style]:
    with archive.opened(path, "tagger") as state:
        tagger = TAGGERS.load(state.values["kind"]).restore(state.part("tagger"))
        return tagger, state.values["style"]


def load(path: Path) -> Tagger:
    return load_with_style(path)[0]
