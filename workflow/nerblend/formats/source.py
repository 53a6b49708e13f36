"""A file with options of its own, written `[NAME=]PATH[::OPTION=VALUE]...`."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nerblend.errors import InputError
from nerblend.files import STANDARD
from nerblend.formats.limits import quoted
from nerblend.formats.options import DEFAULTS, ReadOptions, field_of, key_of, parse_options

_OPTION = re.compile(r"::-{0,2}([a-z][a-z_-]*)=")


@dataclass(frozen=True)
class Source:
    """`own` has the fields of `ReadOptions` that are set for this file alone.

    `str(source)` is an argument that `Source.of` reads back.
    """

    path: Path
    own: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, given: "Given") -> "Source":
        """From `PATH::OPTION=VALUE`, or a dict of `path` and options. A file's name stays whole."""
        if isinstance(given, Source):
            return given
        if isinstance(given, Mapping):
            if "path" not in given:
                raise InputError('a file with options needs a "path".')
            source = cls.of(given["path"])
            path, options = source.path, {**source.own, **given}
            del options["path"]
        else:
            path, options = _split(os.fspath(given))
        try:
            own = parse_options(options)
            DEFAULTS.updated(own)
        except InputError as error:
            raise InputError(str(error), path) from error
        return cls(path, own)

    def options(self, shared: ReadOptions = DEFAULTS) -> ReadOptions:
        return shared.updated(self.own) if self.own else shared

    def __str__(self) -> str:
        parts = [str(self.path)]
        for name, value in self.own.items():
            if name == "map":
                parts += [f"map={old}={new}" for old, new in value]
            else:
                shown = ",".join(value) if isinstance(value, tuple) else value
                parts.append(f"{key_of(name)}={shown}")
        return "::".join(parts)


Given = Source | str | os.PathLike[str] | Mapping[str, Any]


def _split(argument: str) -> tuple[Path, dict[str, Any]]:
    """The path is the longest beginning that names a file, or else all before the first option."""
    cuts = [*(match.start() for match in _OPTION.finditer(argument)), len(argument)]
    cut = next((cut for cut in reversed(cuts) if _exists(argument[:cut])), cuts[0])
    pieces = _OPTION.split(argument[cut:])[1:]
    options: dict[str, Any] = {}
    for key, value in zip(pieces[::2], pieces[1::2], strict=True):
        options[field_of(key)] = [*options.get("map", ()), value] if key == "map" else value
    return Path(argument[:cut]), options


def _exists(path: str | Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 - Path.exists raises if the name is too long


def stem(path: Path) -> str:
    """A file's name without its extension, or its two if it is packed."""
    if path == STANDARD:
        return "stdin"
    return (
        Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem or path.resolve().name
    )


def named_sources(arguments: Iterable[Given], what: str = "systems") -> dict[str, Source]:
    """From `NAME=PATH`, or from a path, which is named after its file; each may have options."""
    sources: dict[str, Source] = {}
    for argument in arguments:
        source = Source.of(argument)
        name = stem(source.path)
        if isinstance(argument, str | os.PathLike) and not _exists(source.path):
            before, equals, _ = str(source.path).partition("=")
            if equals and before and "/" not in before:
                name, source = before, Source.of(os.fspath(argument).partition("=")[2])
        if name in sources:
            raise InputError(
                f"two {what} are called {quoted(name)}: {sources[name]} and {source}. "
                f"Name them apart, as in other={source}"
            )
        sources[name] = source
    if [source.path for source in sources.values()].count(STANDARD) > 1:
        raise InputError("only one file can come from standard input.")
    return sources


def named_paths(arguments: Iterable[Given], what: str = "files") -> dict[str, Path]:
    """Like `named_sources`, for what takes no options: folders, models and lists of ids."""
    sources = named_sources(arguments, what)
    for source in sources.values():
        if source.own:
            raise InputError("only a file of text or labels takes options.", str(source))
    return {name: source.path for name, source in sources.items()}
