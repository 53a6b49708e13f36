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
from nerblend.taggers.base import CrfSettings, Tagger, TaggerSettings


def _classes(kind: object) -> tuple[Any, type[TaggerSettings]]:
    """A kind's class, whose name in lower case is the kind, and the class of its settings.

    The workflow reads these cases, so that editing one kind's module retrains no other kind.
    """
    match kind:
        case "dictionary":
            from nerblend.taggers.dictionary import Dictionary

            return Dictionary, TaggerSettings
        case "hmm":
            from nerblend.taggers.hmm import Hmm, HmmSettings

            return Hmm, HmmSettings
        case "memm":
            from nerblend.taggers.local import LocalSettings, Memm

            return Memm, LocalSettings
        case "svm":
            from nerblend.taggers.local import LocalSettings, Svm

            return Svm, LocalSettings
        case "crf":
            from nerblend.taggers.crf import Crf

            return Crf, CrfSettings
        case "ensemble":
            from nerblend.taggers.ensemble import Ensemble, EnsembleSettings

            return Ensemble, EnsembleSettings
        case "bootstrap":
            from nerblend.taggers.bootstrap import Bootstrap, BootstrapSettings

            return Bootstrap, BootstrapSettings
    raise InputError(f'there is no tagger of the kind "{kind}"; docs/taggers.md lists the kinds.')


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
    tagger, checker = _classes(values.pop("kind", None))
    return tagger(checker.parse(values), threads)


def save(path: Path, tagger: Tagger, style: Style = "fine") -> None:
    """`style` is how the training text was cut into tokens; plain text is then cut alike."""
    kind = type(tagger).__name__.lower()
    state = State.nest({"kind": kind, "style": style}, {"tagger": tagger.state()})
    archive.save(path, "tagger", state)


def load_with_style(path: Path) -> tuple[Tagger, Style]:
    with archive.opened(path, "tagger") as state:
        kind, _ = _classes(state.values["kind"])
        return kind.restore(state.part("tagger")), state.values["style"]


def load(path: Path) -> Tagger:
    return load_with_style(path)[0]
