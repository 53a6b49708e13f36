"""The files that a config names: `source:NAME`, `sample:NAME`, or a path."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from nerblend.bundle import ROOT
from nerblend.formats.source import Source
from nerblend.sources.table import TABLE, SourceSettings, read_sources, select

SOURCE_FILES = [source.name for source in read_sources(TABLE, SourceSettings())]
SOURCE_FOLDERS = sorted(
    {str(folder) for name in SOURCE_FILES for folder in PurePosixPath(name).parents[:-1]}
    | {name for name in SOURCE_FILES if name.startswith("models/")}
)


def parts(entry: str) -> list[str]:
    """A file without its reading options, and the other files that they need."""
    source = Source.of(entry)
    files = [source.path, source.own.get("text")]
    files += [source.path.with_name("meta.json")] if "rule" in source.own else []
    return [str(file) for file in files if file]


def argument(entry: str, results: str) -> str:
    """A file with its reading options, as a command takes it."""
    source = Source.of(entry)

    def on_disk(file: object) -> Path:
        return Path(locate(str(file)).replace("<results>", results))

    own = {key: on_disk(value) if key == "text" else value for key, value in source.own.items()}
    return str(Source(on_disk(source.path), own))


def locate(entry: str) -> str:
    """The path that a rule takes as input."""
    kind, _, name = entry.partition(":")
    if kind == "source":
        return f"<results>/inputs/{name}"
    if kind == "sample":
        return bundled(f"resources/sample/{name}")
    path = Path(entry).expanduser()
    return str(path.absolute() if str(path).startswith("-") else path)


def bundled(name: str) -> str:
    """A file of the project, by a relative path when the workflow runs in the project."""
    return name if Path.cwd() == ROOT else str(ROOT / name)


def source_version(name: str, settings: SourceSettings) -> list[str]:
    """What fixes a source's content: checksums, or the addresses of a file that has none."""
    sources = select(read_sources(TABLE, settings), name)
    return [source.sha256 or " ".join(one.url for one in source.addresses) for source in sources]


def companions(paths: Iterable[str]) -> list[str]:
    """Files that are read without being named: a folder's content, or the text beside a file."""
    found: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            found += sorted(inner for inner in path.rglob("[!.]*") if inner.is_file())
        elif path.is_file():
            from nerblend.formats.read import input_files

            found += input_files([path])[1:]
    return list(map(str, found))
