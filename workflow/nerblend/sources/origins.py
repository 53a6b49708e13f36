"""Checksums, and the record of where an input came from."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from nerblend.files import read_text, write_text


@dataclass(frozen=True)
class Origin:
    name: str
    sha256: str
    origin: str  # "mirror" or an address; never a path on this machine
    pinned: str | None = None  # the table's checksum, which stands for every accepted form


def files_in(path: Path) -> list[Path]:
    """The file itself, or the files under a folder in a fixed order, bar hidden ones."""
    if not path.is_dir():
        return [path]
    return sorted((file for file in path.rglob("[!.]*") if file.is_file()), key=Path.as_posix)


def checksum(path: Path) -> str:
    """A file's SHA-256. A folder's is that of the listing that `sha256sum` gives from beside it."""
    if path.is_dir():
        listing = "".join(
            f"{checksum(file)}  {file.relative_to(path.parent).as_posix()}\n"
            for file in files_in(path)
        )
        return hashlib.sha256(listing.encode()).hexdigest()
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_origins(path: Path, origins: Iterable[Origin]) -> None:
    write_text(path, json.dumps([asdict(origin) for origin in origins], indent=1) + "\n")


def read_origins(path: Path) -> list[Origin]:
    return [Origin(**record) for record in json.loads(read_text(path))]
