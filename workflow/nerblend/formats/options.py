"""How to read labels: the options that hold for all files, or for one."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from nerblend.errors import InputError
from nerblend.files import STANDARD
from nerblend.formats.limits import quoted

Repair = Literal["begin", "drop"]
TagScheme = Literal["iob2", "iob1", "io", "bioes", "bilou", "bioew"]
Format = Literal["conll", "csv", "conllu", "jsonl", "pubtator", "brat", "bioc"]
InputFormat = Literal[Format, "biocreative", "docbin", "labels", "table", "text"]
Role = Literal["gold", "prediction", "gold of a pair", "other"]
TypeMap = tuple[tuple[str, str], ...]

_CHOICES = {"repair": Repair, "scheme": TagScheme, "format": InputFormat}


@dataclass(frozen=True)
class ReadOptions:
    """None means "as the file shows". A column is a number from 1, or a header's or key's name.

    `map` renames types, and then `types` chooses among them; both ignore letter case. `role`
    decides which labels are read from a file that holds both gold and predicted ones.
    `label_names` names numbered classes, `text` is the path of the text that a file of mentions
    lacks, and `rule` chooses one rule's output in a weak-supervision set.
    Unless `strict`, a bad label is noted and read as O, so that all of them can be listed.
    """

    repair: Repair = "begin"
    scheme: TagScheme | None = None
    label_column: int | str | None = None
    token_column: int | str | None = None
    types: tuple[str, ...] | None = None
    map: TypeMap = ()
    format: InputFormat | None = None
    label_names: tuple[str, ...] | None = None
    text: str | None = None
    rule: str | None = None
    role: Role = "other"
    strict: bool = True

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *get_args(choices)):
                known = ", ".join(get_args(choices))
                raise InputError(f"unknown {name} {quoted(str(value))}; choose from {known}.")
        if any(isinstance(n, int) and n < 1 for n in (self.label_column, self.token_column)):
            raise InputError("columns count from 1.")

    @classmethod
    def of(cls, **given: Any) -> "ReadOptions":
        """From values as users give them, such as `types="A,B"` or `map={"MISC": "Gene"}`."""
        return cls().updated(parse_options(given))

    def updated(self, values: Mapping[str, Any]) -> "ReadOptions":
        """With these parsed values in place of ours. Their `map` adds to ours."""
        renamed = {old.casefold() for old, _ in values.get("map", ())}
        kept = tuple(pair for pair in self.map if pair[0].casefold() not in renamed)
        return replace(self, **{**values, "map": (*kept, *values.get("map", ()))})

    def as_role(self, role: Role) -> "ReadOptions":
        return replace(self, role=role)

    def renamed(self, names: Iterable[str]) -> tuple[str, ...]:
        """Each type's name after `map`."""
        new_names = {old.casefold(): new for old, new in self.map}
        return tuple(new_names.get(name.casefold(), name) for name in names)


DEFAULTS = ReadOptions()


def _names(value: Any) -> tuple[str, ...]:
    names = str(value).split(",") if isinstance(value, str | Path) else value
    return tuple(str(name).strip() for name in names)


def _column(value: Any) -> int | str:
    name = str(value).strip()
    return int(name) if name.removeprefix("-").isdecimal() else name


def _type_map(value: Any) -> TypeMap:
    """From a dict, or from `FROM=TO` strings, which may each hold several with commas between."""
    pairs: dict[str, tuple[str, str]] = {}
    items = [value] if isinstance(value, str) else value
    for item in value.items() if isinstance(value, Mapping) else items:
        parts = [item]
        if isinstance(item, str):
            parts = [p.split("=") for p in (item.split(",") if item.count("=") > 1 else [item])]
        for part in parts:
            if len(part) != 2 or not all(names := _names(part)):
                shown = quoted("=".join(map(str, part)))
                raise InputError(f"a map is FROM=TO, as in ORGANISM=Species, not {shown}.")
            old, new = names
            if new == "O":
                raise InputError(
                    f"O is no type. To leave {quoted(old)} out, list the others in --types."
                )
            if (other := pairs.setdefault(old.casefold(), (old, new))[1]) != new:
                cause = f"{quoted(old)} is mapped to both {quoted(other)} and {quoted(new)}"
                raise InputError(f"{cause}; keep one.")
    return tuple(pairs.values())


def _word(value: Any) -> str:
    return str(value).strip().lower()


PARSERS: dict[str, Callable[[Any], Any]] = {
    "format": _word,
    "scheme": _word,
    "repair": _word,
    "label_column": _column,
    "token_column": _column,
    "map": _type_map,
    "types": _names,
    "label_names": _names,
    "text": str,
    "rule": str,
}


def field_of(key: str) -> str:
    """The field of `ReadOptions` that an option's name stands for."""
    return "format" if key == "from" else key.replace("-", "_")


def key_of(field: str) -> str:
    return "from" if field == "format" else field.replace("_", "-")


def advice(path: Path | None, key: str, value: object) -> str:
    """How to give an option for a file, or for labels that are in memory."""
    if path == STANDARD:
        return f"--{key} {value}"
    if path is None or not path.exists():
        return f"{field_of(key)}={value!r}"
    return f"--{key} {value}, or for this file alone {shlex.quote(f'{path}::{key}={value}')}"


def parse_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """Values for `ReadOptions`, from a command line, a config or a call. None is left out."""
    for key in given:
        if field_of(key) not in PARSERS:
            known = ", ".join(map(key_of, PARSERS))
            raise InputError(f"unknown option {quoted(key)}; choose from {known}.")
    return {field_of(k): PARSERS[field_of(k)](v) for k, v in given.items() if v is not None}
