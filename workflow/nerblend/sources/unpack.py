"""Taking one file or folder out of a tar archive."""

import tarfile
from pathlib import Path, PurePosixPath

from nerblend.errors import InputError


def unpack(archive: Path, member: str, target: Path) -> None:
    """Write `member`, from any depth of the archive, as `target`. A folder's name ends in `/`."""
    try:
        with tarfile.open(archive) as tar:
            for entry in tar:
                # With a slash added, a file is found as a folder is, and has nothing after it.
                _, found, rest = f"/{entry.name}/".partition(f"/{member.rstrip('/')}/")
                inner = PurePosixPath(rest)
                if not (found and entry.isfile()) or inner.is_absolute() or ".." in inner.parts:
                    continue
                if stream := tar.extractfile(entry):
                    (target / inner).parent.mkdir(parents=True, exist_ok=True)
                    (target / inner).write_bytes(stream.read())
    except (EOFError, tarfile.TarError) as error:
        raise InputError("not a whole tar archive; delete it and run again.", archive) from error
    if not target.exists():
        raise InputError(f"the archive holds no {member}.", archive)
