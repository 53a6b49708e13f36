"""Make, save and load taggers by the `kind` that their settings name."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from nerblend import archive
from nerblend.archive import State
from nerblend.corpus.tokenise import Style
from nerblend.errors import InputError
from nerblend.formats.limits import quoted
from nerblend.overlay import overlay, read_config
from nerblend.taggers.base import Tagger
from nerblend.taggers.defaults import bundled_taggers
from nerblend.taggers.kinds import TAGGERS
from nerblend.taggers.trained import Trained

Config = str | os.PathLike[str] | Mapping[str, Any] | None  # a YAML file, or what it would hold


def all_configured(config: Config = None) -> dict[str, dict[str, Any]]:
    """The taggers of config/taggers.yaml, with the `taggers` of `config` laid over them."""
    taggers = bundled_taggers()
    return taggers if config is None else overlay(taggers, _taggers_of(config))


def configured(name: str, config: Config = None) -> dict[str, Any]:
    taggers = all_configured(config)
    if name not in taggers:
        raise InputError(f'no tagger is called "{name}"; choose from {", ".join(taggers)}.')
    return taggers[name]


def _taggers_of(config: Config) -> dict[str, Any]:
    place = Path(config) if isinstance(config, str | os.PathLike) else "config"
    content = read_config(place) if isinstance(place, Path) else config
    taggers = content.get("taggers") if isinstance(content, Mapping) else None
    if not isinstance(taggers, Mapping) or not all(
        isinstance(settings, Mapping | None) for settings in taggers.values()
    ):
        raise InputError("expected `taggers:`, with settings under each name.", place)
    return dict(taggers)


def create(settings: Mapping[str, Any], threads: int = 1) -> Tagger:
    values = dict(settings)
    if "kind" not in values:
        raise InputError(f"a tagger needs a `kind`, one of {', '.join(TAGGERS.names())}.")
    return TAGGERS.load(values.pop("kind")).configure(values, threads)


def state_of(trained: Trained) -> State:
    tagger = trained.tagger
    values = {
        "kind": TAGGERS.name_of(type(tagger)),
        "style": trained.style,
        "name": trained.name,
        "parser": trained.parser,
    }
    return State.nest(values, {"tagger": tagger.state()})


def restore(state: State, configured: Mapping[str, Any]) -> Trained:
    """A tagger that runs outside code takes its settings from `configured`, by its name."""
    kind, style = state.values["kind"], state.values["style"]
    name, parser = state.values.get("name", ""), state.values.get("parser")  # not in format 1
    if style not in get_args(Style) or not isinstance(name, str):
        raise ValueError("it has no valid style or name")
    cls = TAGGERS.load(kind)
    if not cls.runs_code:
        return Trained(cls.restore(state.part("tagger")), style, name, parser)
    if configured.get(name, {}).get("kind") != kind:
        raise InputError(
            f"a model file never says what code to run. Give --config with a file in which the "
            f"tagger {quoted(name)} has `kind: {kind}`, such as the one that it was trained with."
        )
    tagger = create(configured[name])
    tagger.resume(state.part("tagger"))
    return Trained(tagger, style, name, parser)


def save_trained(path: Path, trained: Trained) -> None:
    archive.save(path, "tagger", state_of(trained))


def save(path: Path, tagger: Tagger, style: Style = "fine") -> None:
    save_trained(path, Trained(tagger, style))


def load(path: Path, configured: Mapping[str, Any] | None = None) -> Tagger:
    with archive.opened(path, "tagger") as state:
        return restore(state, configured or {}).tagger
