"""A hash of the code behind each command, so that editing a module reruns what uses it."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
DATA_SUFFIXES = {".css", ".j2", ".js", ".json", ".mplstyle", ".tsv", ".txt", ".yaml"}


def code_version(command: str) -> str:
    """The hash of everything that `nerblend COMMAND` runs; a step is written `step NAME`."""
    digest = hashlib.sha256()
    for path in sorted(command_files(command)):
        digest.update(path.relative_to(PACKAGE).as_posix().encode())
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def command_files(command: str) -> set[Path]:
    """A command's module, all that it imports from the package, and their data files."""
    name = command.replace("step ", "steps/").replace("-", "_")
    found = set()
    waiting = {PACKAGE / "cli" / f"{name}.py"}
    while waiting:
        found |= waiting
        waiting = {used for path in waiting for used in _uses(path)} - found
    return found


@cache
def _uses(path: Path) -> frozenset[Path]:
    """The modules that `path` imports, and the data files beside it."""
    if path.suffix != ".py":
        return frozenset()
    used: set[Path | None] = {
        file for file in path.parent.iterdir() if file.suffix in DATA_SUFFIXES
    }
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        match node:
            case ast.Import(names):
                used.update(_module(alias.name) for alias in names)
            case ast.ImportFrom(str(module), names):
                used.update(_module(f"{module}.{name.name}") or _module(module) for name in names)
    return frozenset(filter(None, used))


@cache
def _module(name: str) -> Path | None:
    top, *parts = name.split(".")
    if top != PACKAGE.name:
        return None
    stem = PACKAGE.joinpath(*parts)
    # Listing the folder tells the class `Spans` from the module `spans` on any file system.
    if stem.parent.is_dir() and f"{stem.name}.py" in (path.name for path in stem.parent.iterdir()):
        return stem.with_suffix(".py")
    return stem / "__init__.py" if (stem / "__init__.py").is_file() else None
