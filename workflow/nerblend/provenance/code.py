"""A hash of the code behind each command, so that editing a module reruns what uses it."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
TAGGERS = PACKAGE / "taggers/registry.py"
DATA_SUFFIXES = {".css", ".j2", ".js", ".json", ".mplstyle", ".tsv", ".txt", ".yaml"}


@cache
def code_version(command: str, kind: str | None = None, unused: str | None = None) -> str:
    """The hash of everything that `nerblend COMMAND` runs; a step is written `step NAME`.

    `kind` says that the command will use only that kind of tagger, and `unused` names a function
    that it will not call.
    """
    digest = hashlib.sha256()
    for path in sorted(command_files(command, kind, unused)):
        digest.update(path.relative_to(PACKAGE).as_posix().encode())
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def command_files(command: str, kind: str | None = None, unused: str | None = None) -> set[Path]:
    """A command's module, all that it imports from the package, and their data files."""
    name = command.replace("step ", "steps/").replace("-", "_")
    found = set()
    entry = PACKAGE / "cli" / f"{name}.py"
    waiting = {entry}
    while waiting:
        found |= waiting
        waiting = {
            used
            for path in waiting
            for used in _uses(
                path, kind if path == TAGGERS else None, unused if path == entry else None
            )
        } - found
    return found


@cache
def _uses(path: Path, case: str | None, unused: str | None) -> frozenset[Path]:
    """The modules that `path` imports, and the data files beside it.

    Left out are those in the function `unused`, and under any `case` of a `match` but this one.
    """
    if path.suffix != ".py":
        return frozenset()
    used: set[Path | None] = {
        file for file in path.parent.iterdir() if file.suffix in DATA_SUFFIXES
    }
    nodes: list[ast.AST] = [ast.parse(path.read_bytes(), path)]
    while nodes:
        match node := nodes.pop():
            case ast.match_case(ast.MatchValue(ast.Constant(other))) if case and other != case:
                continue
            case ast.FunctionDef(function) if function == unused:
                continue
            case ast.Import(names):
                used.update(_module(alias.name) for alias in names)
            case ast.ImportFrom(str(module), names):
                used.update(_module(f"{module}.{name.name}") or _module(module) for name in names)
        nodes.extend(ast.iter_child_nodes(node))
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
