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
from nerblend.taggers.bootstrap import Bootstrap, BootstrapSettings
from nerblend.taggers.crf import Crf
from nerblend.taggers.dictionary import Dictionary
from nerblend.taggers.ensemble import Ensemble, EnsembleSettings
from nerblend.taggers.hmm import Hmm, HmmSettings
from nerblend.taggers.local import LocalSettings, Memm, Svm

KINDS: dict[str, tuple[Any, type[TaggerSettings]]] = {
    "dictionary": (Dictionary, TaggerSettings),
    "hmm": (Hmm, HmmSettings),
    "memm": (Memm, LocalSettings),
    "svm": (Svm, LocalSettings),
    "crf": (Crf, CrfSettings),
    "ensemble": (Ensemble, EnsembleSettings),
    "bootstrap": (Bootstrap, BootstrapSettings),
}


def configured(name: str, config: Path | None = None) -> dict[str, Any]:
    """The settings of a tagger in config/taggers.yaml, or in the `taggers` of `config`."""
    taggers = _taggers_of(ROOT / "config" / "taggers.yaml")
    for other, changes in _taggers_of(config).items() if config else ():
        taggers[other] = taggers.get(other, {}) | changes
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
    kind = values.pop("kind", None)
    if kind not in KINDS:
        raise InputError(f"a tagger's kind is one of {', '.join(KINDS)}, not {kind}.")
    tagger, checker = KINDS[kind]
    return tagger(checker.parse(values), threads)


def save(path: Path, tagger: Tagger, style: Style = "fine") -> None:
    """`style` is how the training text was cut into tokens; plain text is then cut alike."""
    kind = next(kind for kind, (each, _) in KINDS.items() if type(tagger) is each)
    state = State.nest({"kind": kind, "style": style}, {"tagger": tagger.state()})
    archive.save(path, "tagger", state)


def load_with_style(path: Path) -> tuple[Tagger, Style]:
    with archive.opened(path, "tagger") as state:
        return KINDS[state.values["kind"]][0].restore(state.part("tagger")), state.values["style"]


def load(path: Path) -> Tagger:
    return load_with_style(path)[0]
