"""The workflow's configuration: a user's keys laid over the defaults, then checked."""

import copy
import difflib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from nerblend.bundle import ROOT
from nerblend.errors import InputError
from nerblend.launch.inputs import SOURCE_FILES, SOURCE_FOLDERS
from nerblend.sources.table import SourceSettings

Config = dict[str, Any]

MANUAL = "config/README.md describes every key"


def resolve(given: Mapping[str, Any]) -> Config:
    """The whole configuration of a run, with only the studies that it includes."""
    defaults = _read("config/config.yaml") | _read("config/taggers.yaml")
    config = _overlay(defaults, given)
    schema = _read("workflow/schemas/config.schema.yaml")
    _refuse(_schema_problems(config, schema))
    _fill(config, schema)
    _refuse(_unknown("only", config.get("only", []), config["studies"], "study"))
    if only := config.pop("only", None):
        config["studies"] = {name: config["studies"][name] for name in only}
    _refuse(_settings_problems("sources", SourceSettings.parse, config["sources"]))
    for name, study in config["studies"].items():
        _refuse(_file_problems(f"studies.{name}", study))
        _refuse(_study_problems(f"studies.{name}", study, config["taggers"]))
    for name, settings in config["taggers"].items():
        if settings != defaults["taggers"].get(name):
            _refuse(_settings_problems(f"taggers.{name}", _check_tagger, settings))
    return config


def named(entries: list[str]) -> dict[str, str]:
    """Files by name. An entry is `NAME=FILE`, or a file that is named after its stem."""
    return dict(map(_name_and_file, entries))


def _name_and_file(entry: str) -> tuple[str, str]:
    if explicit := re.fullmatch(r"([^/=]+)=(.+)", entry):
        return explicit[1], explicit[2]
    return Path(re.sub(r"^(source|sample):|\.gz$", "", entry)).stem, entry


def _read(name: str) -> Config:
    return yaml.load((ROOT / name).read_bytes(), yaml.CSafeLoader)


def _overlay(base: Mapping[str, Any], given: Mapping[str, Any]) -> Config:
    """Mappings merge, anything else replaces, and null removes."""
    merged = dict(base)
    for key, value in given.items():
        key = str(key)  # YAML reads a name such as 2004 as a number
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, Mapping):
            below = base.get(key)
            merged[key] = _overlay(below if isinstance(below, Mapping) else {}, value)
        else:
            merged[key] = value
    return merged


def _fill(value: Any, schema: Any) -> None:
    """Add the schema's defaults to a valid value."""
    if not isinstance(value, dict) or not isinstance(schema, dict):
        return
    for branch in schema.get("allOf", []):
        if jsonschema.Draft202012Validator(branch["if"]).is_valid(value):
            _fill(value, branch["then"])
    properties = schema.get("properties", {})
    for key, inner in properties.items():
        if "default" in inner:
            value.setdefault(key, copy.deepcopy(inner["default"]))
    for key, inner in value.items():
        _fill(inner, properties.get(key, schema.get("additionalProperties")))


def _schema_problems(config: Config, schema: Config) -> Iterator[str]:
    for error in jsonschema.Draft202012Validator(schema).iter_errors(config):
        place = [str(part) for part in error.absolute_path]
        if error.validator == "additionalProperties":
            known = error.schema["properties"]
            for key in error.instance:
                if key not in known:
                    yield f"{'.'.join([*place, key])}: unknown key{_suggestion(key, known)}"
        else:
            explained = error.schema.get("errors", {}).get(error.validator)
            message = explained.format(error.instance) if explained else error.message
            yield f"{'.'.join(place) or 'top level'}: {message}"


def _study_problems(place: str, study: Config, taggers: Config) -> Iterator[str]:
    if study["kind"] == "genes":
        yield from _unknown(f"{place}.taggers", study["taggers"], taggers, "tagger")
        yield from _unknown(f"{place}.curve.taggers", study["curve"]["taggers"], taggers, "tagger")
        if study["bootstrap"]:
            settings = study["bootstrap"] | {"kind": "bootstrap"}
            yield from _settings_problems(f"{place}.bootstrap", _check_tagger, settings)
        return
    for name in study.get("combiners", []):
        yield from _settings_problems(f"{place}.combiners", _check_combiner, name)
    for name, pool in study["pools"].items():
        here = f"{place}.pools.{name}"
        yield from _unknown(f"{here}.taggers", pool["taggers"], taggers, "tagger")
        if pool["taggers"] and "training" not in study:
            yield f"{here}: taggers need a corpus to learn from; set {place}.training"
        systems = [_name_and_file(entry)[0] for entry in pool["outputs"]] + pool["taggers"]
        for system in sorted({system for system in systems if systems.count(system) > 1}):
            yield f"{here}: two systems are named {system!r}; write one as NAME=FILE"
        if not systems:
            yield f"{here}: no systems; list outputs or taggers"
    if not combined_pools(study):
        yield f"{place}.pools: no pool has two systems to combine"


def combined_pools(study: Config) -> list[str]:
    """The pools that have something to combine; a pool of one system is only scored."""
    pools = study["pools"].items()
    return [name for name, pool in pools if len(pool["outputs"]) + len(pool["taggers"]) > 1]


def _unknown(place: str, names: list[str], known: Collection[str], kind: str) -> Iterator[str]:
    for name in names:
        if name not in known:
            yield f"{place}: there is no {kind} {name!r}{_suggestion(name, known)}"


def _suggestion(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"; did you mean {close[0]!r}?" if close else f"; choose from {', '.join(known)}"


def _settings_problems(place: str, check: Callable[[Any], object], of: Any) -> Iterator[str]:
    try:
        check(of)
    except InputError as error:
        yield f"{place}: {error}"


# The registries are slow to import, and only settings that a user has changed need them.
def _check_tagger(settings: Config) -> None:
    from nerblend.taggers.registry import create

    create(settings)


def _check_combiner(name: str) -> None:
    from nerblend.combiners.registry import create

    create(name)


def _file_problems(place: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _file_problems(f"{place}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _file_problems(place, inner)
    elif isinstance(value, str) and (file := _name_and_file(value)[1]).startswith("source:"):
        names = [file.removeprefix("source:")]
        yield from _unknown(place, names, SOURCE_FILES + SOURCE_FOLDERS, "source")


def _refuse(problems: Iterator[str]) -> None:
    if lines := "".join(f"\n  {problem}" for problem in problems):
        raise InputError(f"The configuration cannot be used ({MANUAL}):{lines}")
