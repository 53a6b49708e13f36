"""A hash of the code behind each command, so that editing a module reruns what uses it."""

import ast
import hashlib
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path

from nerblend.combiners.kinds import COMBINERS
from nerblend.taggers.kinds import TAGGERS

PACKAGE = Path(__file__).parents[1]
DATA_SUFFIXES = {".css", ".j2", ".js", ".json", ".mplstyle", ".tsv", ".txt", ".yaml"}


@cache
def code_version(command: str, kind: str | None = None, unused: str | None = None) -> str:
    """The hash of everything that `nerblend COMMAND` runs; a step is written `step NAME`.

    `kind` says that the command will use only that kind of tagger, and `unused` names a function
    that it will not call.
    """
    files = command_files(command, kind, unused)
    digests = sorted(hashlib.sha256(path.read_bytes()).digest() for path in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def command_files(command: str, kind: str | None = None, unused: str | None = None) -> set[Path]:
    """A command's module, what it imports or takes from a registry, and their data files.

    Imports are followed within a package: ours, or a plug-in's.
    """
    entry = "nerblend.cli." + command.replace("step ", "steps.").replace("-", "_")
    unreached = {"nerblend.combiners.blend"} if kind else set()  # one tagger is no blend
    found: set[str] = set()
    waiting = {entry}
    while waiting:
        found |= waiting
        waiting = {
            used
            for module in waiting
            for used in _imports(module, unused if module == entry else None)
            | _registered(module, kind)
        } - (found | unreached)
    return {path for module in found for path in _files(module)}


def _registered(module: str, kind: str | None) -> set[str]:
    """The modules that `module` imports by name, if it is a registry."""
    targets = []
    if module == "nerblend.taggers.kinds":
        targets = [TAGGERS.target(name) for name in ([kind] if kind else TAGGERS.names())]
    elif module == "nerblend.combiners.kinds":
        targets = [COMBINERS.target(name) for name in COMBINERS.names()]
    return {target.partition(":")[0] for target in targets}


@cache
def _files(module: str) -> frozenset[Path]:
    """A module's file and, inside a package, the data files beside it."""
    path = _path(module)
    if path is None:
        return frozenset()
    beside = path.parent.iterdir() if "." in module or path.name == "__init__.py" else ()
    return frozenset([path, *(file for file in beside if file.suffix in DATA_SUFFIXES)])


@cache
def _imports(module: str, unused: str | None) -> frozenset[str]:
    """The modules of its own package that `module` imports, outside the function `unused`."""
    path = _path(module)
    if path is None or path.suffix != ".py":
        return frozenset()
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]

    def is_own(name: str) -> bool:
        return name.partition(".")[0] == module.partition(".")[0] and _path(name) is not None

    used: set[str] = set()
    nodes: list[ast.AST] = [ast.parse(path.read_bytes(), path)]
    while nodes:
        match node := nodes.pop():
            case ast.FunctionDef(function) if function == unused:
                continue
            case ast.Import(names):
                used.update(alias.name for alias in names)
            case ast.ImportFrom(source, names, level):
                source = resolve_name("." * level + (source or ""), package)
                inner = (f"{source}.{alias.name}" for alias in names)
                used.update(name if is_own(name) else source for name in inner)
        nodes.extend(ast.iter_child_nodes(node))
    return frozenset(filter(is_own, used))


@cache
def _path(module: str) -> Path | None:
    """Where a module is, found without importing anything."""
    top, *parts = module.split(".")
    spec = find_spec(top)
    if spec is None or not parts:
        return Path(spec.origin) if spec and spec.origin else None
    for root in spec.submodule_search_locations or ():
        stem = Path(root, *parts)
        # Listing the folder tells the class `Spans` from the module `spans` on any file system.
        if stem.parent.is_dir() and f"{stem.name}.py" in (f.name for f in stem.parent.iterdir()):
            return stem.with_suffix(".py")
        if (stem / "__init__.py").is_file():
            return stem / "__init__.py"
    return None
