"""Taking one file or folder out of a tar or zip archive."""

import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from nerblend.errors import InputError


def unpack(archive: Path, member: str, target: Path) -> None:
    """Write `member`, from any depth of the archive, as `target`. A folder's name ends in `/`."""
    try:
        for name, opened in _files(archive):
            # With a slash added, a file is found as a folder is, and has nothing after it.
            _, found, rest = f"/{name}/".partition(f"/{member.rstrip('/')}/")
            inner = PurePosixPath(rest)
            if (
                found
                and not inner.is_absolute()
                and ".." not in inner.parts
                and (stream := opened())
            ):
                (target / inner).parent.mkdir(parents=True, exist_ok=True)
                (target / inner).write_bytes(stream.read())
    except (EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError("not a whole archive; delete it and run again.", archive) from error
    if not target.exists():
        raise InputError(f"the archive holds no {member}.", archive)


def _files(archive: Path) -> Iterator[tuple[str, Callable[[], IO[bytes] | None]]]:
    """The name of each regular file, and a function that opens it."""
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as packed:
            files = (entry for entry in packed.infolist() if not entry.is_dir())
            yield from ((entry.filename, partial(packed.open, entry)) for entry in files)
    else:
        with tarfile.open(archive) as tar:
            yield from (
                (each.name, partial(tar.extractfile, each)) for each in tar if each.isfile()
            )
